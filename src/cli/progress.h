/* Shows a job's progress on stderr, if that is a terminal and the job is not soon done. */
#pragma once

#include "base/job.h"

typedef struct SlProgress SlProgress;

/* NULL if stderr is not a terminal. `label` must outlive it. */
SlProgress *sl_progress_start (SlJob *job, const char *label);

/* Erases the line. Takes NULL. */
void sl_progress_stop (SlProgress *progress);
