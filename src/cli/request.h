/* One run of a command: its options as a view, its inputs and its output. */
#pragma once

#include "cli/progress.h"
#include "export/table/table-export.h"
#include "query/scope/scope.h"
#include "query/view/state.h"

typedef struct SlRequest SlRequest;

typedef enum
{
  SL_TAKES_TRACE, /* any number of files and folders, as one trace */
  SL_TAKES_QUERY, /* and then a trace */
  SL_TAKES_TWO_TRACES,
  SL_TAKES_NOTHING,
} SlOperands;

typedef struct
{
  const char *name;
  const char *summary; /* marked with N_() */
  SlOperands operands;
  const char *formats;         /* such as "svg|folded", the default first; NULL for a table, which has more options */
  const GOptionEntry *options; /* its own, or NULL */
  /* Checks its own options and puts them in the request, before anything is read or written. May be NULL. */
  gboolean (*prepare) (SlRequest *request, GError **error);
  gboolean (*run) (SlRequest *request, GError **error);
  gboolean wants_steps;    /* also where they must be inferred */
  gboolean draws;          /* the timeline, now or later */
  gboolean compares;       /* it takes --measure, --shares and --only */
  gboolean stays_in_range; /* nothing outside --from and --to has any part in its result */
} SlCommand;

/* Options are read as file names, which GLib leaves as bytes: they are UTF-8 whatever the locale says. */
#define SL_OPTION_TEXT G_OPTION_ARG_FILENAME

struct SlRequest
{
  const SlCommand *command;
  GStrv paths;
  char *query;
  char *view_path;       /* the file that --view reads, or NULL */
  const char *base_path; /* a further file that an argument names, or NULL */
  SlView *view;
  int64_t shortest; /* of the spans to load */
  uint32_t run;     /* from 1, or 0 for the last */
  gboolean only_that_run;
  gboolean wants_steps;     /* though its command does not always */
  int64_t shift;            /* as in an excerpt */
  gboolean needs_metric;    /* an option names it, so a trace must have it */
  const char *first_metric; /* of the first profile that was loaded */
  char *format;             /* one of the command's */
  char *output_path;
  SlOutput *output;
  SlTableStyle style;
  char *sort;
  gboolean reverse;
  gboolean wants_all_rows; /* unless there is a --limit */
  gboolean shows_notes;    /* the result has the notes, on the terminal where they would be printed */
  SlProgressLine *progress;
  SlJob *job;        /* of the step in progress */
  char *explanation; /* lines to print after an error's message, or NULL */
  gboolean exceeded; /* a limit that the user set */
};

/* `arguments` starts with the command's name. With --help, it prints the help and exits. */
gboolean sl_request_parse (SlRequest *request, const SlCommand *command, GStrv arguments, GError **error);

/* Opens the output, runs the command and commits the output. */
gboolean sl_request_run (SlRequest *request, GError **error);

void sl_request_clear (SlRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlRequest, sl_request_clear)

/* These load a trace and print its notes. The last two apply the view, to the command's files or to one path. */
SlTrace *sl_request_load (SlRequest *request, const char *const *paths, GError **error);
SlScope *sl_request_scope (SlRequest *request, GError **error);
SlScope *sl_request_scope_of (SlRequest *request, const char *path, GError **error);

/* What the window remembers of the command's files, or what they were shared with, fitted to the trace; else a state
 * with the request's view. */
SlState *sl_request_state (SlRequest *request, const SlTrace *trace, GError **error);

/* The rows of the view's kind, if it has one. It takes `table`, which may be NULL. */
SlTable *sl_request_keep_kind (const SlRequest *request, SlTable *table);

/* Writes a table, sorted and cut as the options say. It does nothing but fail if `table` is NULL. */
gboolean sl_request_write_table (SlRequest *request, const SlTable *table, GError **error);

/* The column that `--sort` names in a table, or SL_NONE. */
uint32_t sl_request_sort_column (const SlRequest *request, const SlTable *table);

/* Prints a line on stderr, without its control characters. */
void sl_request_say (SlRequest *request, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Has the error's message followed by the line of `text` that has a mistake, and one that points at it. */
void sl_request_point_at (SlRequest *request, const char *text, SlText mistake);

/* Sets an SL_ERROR_USAGE and gives FALSE. */
gboolean sl_usage_error (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* An option's text, which may be NULL for 0. */
gboolean sl_parse_count (const char *option, const char *text, uint32_t *count, GError **error);
