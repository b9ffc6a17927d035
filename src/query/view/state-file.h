/* The states that are remembered: a file for each trace, in the user's state folder. */
#pragma once

#include "base/job.h"
#include "query/view/state.h"

/* The file for the trace that was read from these paths. A shared file that is sent again with other notes gets
 * another. */
char *sl_state_file_for (const SlTrace *trace, const char *const *paths);

/* NULL with no error if there is no such file. One that is damaged or newer fails with a message that names it. */
SlState *sl_state_load (const char *file, GError **error);

/* What is remembered of a trace, or else what it was shared with, or else NULL with no error. `file` may be NULL. */
SlState *sl_state_find (const SlTrace *trace, const char *file, GError **error);

typedef struct
{
  char *file;
  GStrv paths;
  SlState *state;
  GArray *known;       /* its marks as they were when it was last read or saved */
  gboolean only_marks; /* the rest of what is remembered is to stay */
} SlStateSaving;

/* Other windows save to the same file, so of the marks it writes only what has changed. It leaves a file alone that
 * is damaged or newer, and does nothing once the job is cancelled. Any thread may call it. */
gboolean sl_state_save (const SlStateSaving *saving, const SlTrace *trace, SlJob *job, GError **error);

/* Deletes a file of states, or with NULL all of them. */
gboolean sl_state_forget (const char *file, GError **error);
