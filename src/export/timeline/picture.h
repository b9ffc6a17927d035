/* Writes the timeline of a view as a picture: the ruler and every track, as the window draws them. */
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

typedef struct
{
  SlPictureFormat format;
  int32_t width;    /* in pixels or points, between the limits above; 0 is 1600 */
  int64_t from, to; /* the times at the edges; if they are equal, the view's range or else the first view */
  gboolean dark;
} SlPictureOptions;

/* By the ending of the name, in any letter case. Fails with SL_ERROR_USAGE. */
gboolean sl_picture_format_from_path (const char *path, SlPictureFormat *format, GError **error);

/* Runs on any thread. The caller commits the output. */
gboolean sl_picture_write (const SlTrace *trace, const SlView *view, const SlPictureOptions *options, SlOutput *output,
                           SlJob *job, GError **error);
