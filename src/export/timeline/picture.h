/* Writes the timeline of a view as a picture: the ruler and the tracks, as the window draws them. If the view has
 * selected tracks, it has only those. */
#pragma once

#include "base/job.h"
#include "base/output.h"
#include "model/trace.h"
#include "query/view/view.h"

typedef enum
{
  SL_PICTURE_PNG,
  SL_PICTURE_SVG,
  SL_PICTURE_PDF,
} SlPictureFormat;

enum
{
  SL_PICTURE_MIN_WIDTH = 320,
  SL_PICTURE_MAX_WIDTH = 16000,
};

/* The part of the tracks that a window has in sight. With no height, it is all of them. */
typedef struct
{
  float height, header_width;
  int64_t pinned_scroll, scroll;
  const char *search; /* for tracks, or NULL */
} SlScreen;

typedef struct
{
  SlPictureFormat format;
  int32_t width;    /* in pixels or points, between the limits above; 0 is 1600 */
  int64_t from, to; /* the times at the edges; if they are equal, the view's range or else the first view */
  gboolean dark;

  /* All of these may be 0. */
  const char *title;
  const SlSpanRef *selection;
  const GArray *marks; /* of SlBookmark; their notes are listed below the tracks */
  SlScreen screen;
  const SlTrace *base; /* an earlier run to draw beneath */
  int64_t base_offset; /* the time of that which lines up with this one's 0 */
  SlScreen base_screen;
} SlPictureOptions;

/* By the ending of the name, in any letter case. Fails with SL_ERROR_USAGE. */
gboolean sl_picture_format_from_path (const char *path, SlPictureFormat *format, GError **error);

/* Runs on any thread. The caller commits the output. */
gboolean sl_picture_write (const SlTrace *trace, const SlView *view, const SlPictureOptions *options, SlOutput *output,
                           SlJob *job, GError **error);
