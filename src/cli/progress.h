/* Shows a job's progress on stderr, if that is a terminal and the job is not soon done. */
#pragma once

#include "base/job.h"

typedef struct SlProgressLine SlProgressLine;

/* NULL if stderr is not a terminal. `label` must outlive it. */
SlProgressLine *sl_progress_line_start (SlJob *job, const char *label);

/* Erases the line. Takes NULL. */
void sl_progress_line_stop (SlProgressLine *progress);
