/* Derives a trace's spans of kind `sample` from its profile, by a metric and some transforms. */
#pragma once

#include "import/loaded-file.h"
#include "model/transform.h"

/* For a trace that is being loaded. What the sampling leaves out or reorders is counted among the file's repairs. */
gboolean sl_loaded_file_derive_samples (SlLoadedFile *file, SlSampling sampling, SlJob *job, GError **error);

/* Fails with SL_ERROR_USAGE if a transform names what neither trace has a sample of. `other` may be NULL. */
gboolean sl_transforms_check (const GPtrArray *transforms, const SlTrace *trace, const SlTrace *other, GError **error);

gboolean sl_trace_is_sampled_by (const SlTrace *trace, SlSampling sampling);

/* A sibling of the trace, or a new reference to it if it is that already. */
SlTrace *sl_trace_resample (const SlTrace *trace, SlSampling sampling, SlJob *job, GError **error);

/* The same by another metric, with the trace's own transforms. */
SlTrace *sl_trace_by_metric (const SlTrace *trace, const char *metric, SlJob *job, GError **error);

/* For a run that is compared with one of the metric `other`, or NULL: it takes that unless another is asked for. */
SlSampling sl_sampling_beside (SlSampling sampling, const char *other);
