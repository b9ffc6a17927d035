/* Turns files, folders, archives and pipes into one trace. */
#pragma once

#include "base/job.h"
#include "model/trace.h"
#include "model/transform.h"

/* `paths` ends with NULL, and "-" is standard input. An error's message names the file and the cause. If the job is
 * stopped, the trace has what was read until then, and with no events by then the error is G_IO_ERROR_CANCELLED. */
SlTrace *sl_load (const char *const *paths, SlJob *job, GError **error);

typedef struct
{
  SlExcerpt excerpt;
  gboolean range_is_hint;  /* nothing outside it will be looked at, so it is left out only where that saves work */
  gboolean infers_steps;   /* a build with no log gets them from the dates of its traces */
  gboolean draws_activity; /* each thread with samples gets a counter of how busy it is */
  SlSampling sampling;
} SlLoadOptions;

/* The same for an excerpt. */
SlTrace *sl_load_less (const char *const *paths, SlLoadOptions options, SlJob *job, GError **error);

/* Called on a thread of its own. Reference the trace to keep it. */
typedef void (*SlPreviewFunc) (SlTrace *preview, gpointer data);

/* The same, and if that takes a while, it shows ever more of the trace's start meanwhile. `job` is not NULL. */
SlTrace *sl_load_with_previews (const char *const *paths, SlLoadOptions options, SlPreviewFunc on_preview,
                                gpointer data, SlJob *job, GError **error);

/* The same for one file that is already in memory. */
SlTrace *sl_load_bytes (GBytes *bytes, const char *name, SlJob *job, GError **error);
