/* Derives a trace's spans of kind `sample` from its profile, by a metric and some transforms. */
#pragma once

#include "model/trace.h"
#include "model/transform.h"

/* For a trace that is being loaded. `n_regrouped` counts the tracks whose samples are not drawn in order of time. */
gboolean sl_trace_derive_samples (SlTrace *trace, SlSampling sampling, uint64_t *n_regrouped, SlJob *job,
                                  GError **error);

gboolean sl_trace_is_sampled_by (const SlTrace *trace, SlSampling sampling);

/* A sibling of the trace, or a new reference to it if it is that already. */
SlTrace *sl_trace_resample (const SlTrace *trace, SlSampling sampling, SlJob *job, GError **error);

/* For a run that is compared with one of the metric `other`, or NULL: it takes that unless another is asked for. */
SlSampling sl_sampling_beside (SlSampling sampling, const char *other);
