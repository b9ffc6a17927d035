/* Shows a build as its slots: each has its steps, and beneath them the main threads of their traces. */
#pragma once

#include "timeline/layout/outline-builder.h"

/* Whether the trace is a build that is not too large for that. */
gboolean sl_shows_job_slots (const SlTrace *trace);

/* Adds an entry for each slot to the open one. */
gboolean sl_outline_add_job_slots (SlOutlineBuilder *builder, SlJob *job, GError **error);
