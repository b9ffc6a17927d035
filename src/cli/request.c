#include "cli/request.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/sort.h"
#include "import/load.h"
#include "import/samples/sampling.h"
#include "model/format.h"
#include "query/filter/filter.h"
#include "query/view/state-file.h"

enum
{
  LONGEST_MESSAGE = 2000,
  AROUND_MISTAKE = 36,
};

gboolean
sl_usage_error (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (SL_ERROR, SL_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

void
sl_request_point_at (SlRequest *request, const char *text, SlText mistake)
{
  const char *line_end = memrchr (text, '\n', (size_t) (mistake.bytes - text)), *line = line_end ? line_end + 1 : text;
  size_t n_left = strcspn (mistake.bytes, "\r\n");
  g_autofree char *before = sl_format_line ((SlText){ line, (size_t) (mistake.bytes - line) }, SIZE_MAX);
  g_autofree char *wrong = sl_format_line ((SlText){ mistake.bytes, MIN (mistake.length, n_left) }, AROUND_MISTAKE);
  g_autofree char *rest = sl_format_line ((SlText){ mistake.bytes, n_left }, AROUND_MISTAKE);
  glong n_cut = MAX (g_utf8_strlen (before, -1) - AROUND_MISTAKE, 0);
  g_autofree char *lead = g_strconcat (n_cut > 0 ? "  …" : "  ", g_utf8_offset_to_pointer (before, n_cut), NULL);
  g_autofree char *marks = g_strnfill (MAX (sl_text_cells (wrong), 1), '^');

  request->explanation = g_strdup_printf ("%s%s\n%*s%s\n", lead, rest, (int) sl_text_cells (lead), "", marks);
}

static void
hide_progress (SlRequest *request)
{
  g_clear_pointer (&request->progress, sl_progress_line_stop);
}

void
sl_request_say (SlRequest *request, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *line = sl_format_line (sl_text (message), LONGEST_MESSAGE);
  hide_progress (request);
  fprintf (stderr, "spanlane-cli: %s\n", line);
}

static void
begin_step (SlRequest *request, const char *label)
{
  hide_progress (request);
  sl_job_unref (request->job);
  request->job = sl_job_new (NULL);
  request->progress = label ? sl_progress_line_start (request->job, label) : NULL;
}

static void
print_notes (SlRequest *request, const SlTrace *trace, const char *path)
{
  for (uint64_t i = 0; i < trace->notes.len; i++)
    sl_request_say (request, _ ("%s%snote: %s [%s]"), path ? path : "", path ? ": " : "", trace->notes.items[i].message,
                    sl_note_code_name (trace->notes.items[i].code));
}

static gboolean
refuse_to_overwrite (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("%s: this is an input, and is not overwritten"), name);
  return FALSE;
}

static const char *
output_name (const SlRequest *request)
{
  return request->output_path ? request->output_path : "/dev/stdout";
}

/* A file that the shell has emptied has nothing to lose, as in `summary *.json > summary.json`. */
static gboolean
output_can_harm (const SlRequest *request, struct stat *output)
{
  return stat (output_name (request), output) == 0 && S_ISREG (output->st_mode)
         && (request->output_path || output->st_size > 0);
}

static gboolean
spares_trace (const SlRequest *request, const SlTrace *trace, GError **error)
{
  struct stat output;

  return !output_can_harm (request, &output) || !sl_trace_was_read_from (trace, output_name (request))
         || refuse_to_overwrite (output_name (request), error);
}

static gboolean
names_file (const char *path, const struct stat *file)
{
  struct stat named;

  return path && stat (g_str_equal (path, "-") ? "/dev/stdin" : path, &named) == 0 && named.st_dev == file->st_dev
         && named.st_ino == file->st_ino;
}

/* These count whether or not they turn out to be traces. Those inside a folder are known only after loading. */
static gboolean
spares_named_inputs (const SlRequest *request, GError **error)
{
  struct stat output;

  if (!output_can_harm (request, &output))
    return TRUE;

  gboolean is_input = names_file (request->view_path, &output) || names_file (request->base_path, &output);
  for (GStrv path = request->paths; path && *path && !is_input; path++)
    is_input = names_file (*path, &output);
  return !is_input || refuse_to_overwrite (output_name (request), error);
}

static gboolean
suits_samples (const SlRequest *request, const SlTrace *trace, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  if (trace->profile.lacks_times && !sl_range_is_all (request->view->range))
    return sl_usage_error (error, _ ("%s has no times, so it has no range"), trace->files.items[0].name);
  if (!trace->metric.name && (request->needs_metric || request->view->transforms->len > 0))
    return sl_usage_error (error, _ ("%s has no samples, so it takes no metric and no transform"),
                           trace->files.items[0].name);
  if (!request->needs_metric || g_strcmp0 (request->view->metric, trace->metric.name) == 0)
    return TRUE;
  for (uint64_t i = 0; i < trace->profile.metrics.len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", trace->profile.metrics.items[i].name);
  if (sl_profile_find_metric (&trace->profile, SL_METRIC_SAMPLES) == SL_NONE)
    g_string_append (names, ", " SL_METRIC_SAMPLES);
  return sl_usage_error (error, _ ("%s has no such metric. It has: %s"), trace->files.items[0].name, names->str);
}

SlTrace *
sl_request_load (SlRequest *request, const char *const *paths, GError **error)
{
  begin_step (request, _ ("Loading…"));

  /* With a minimum, the range would move the stand-ins at its edges. */
  SlExcerpt excerpt = { request->command->stays_in_range && request->shortest == 0 ? request->view->range : SL_ALL_TIME,
                        request->shortest, request->run, request->only_that_run, request->shift };
  g_autoptr (SlFilter) filter = sl_filter_parse (request->view->filter, NULL, NULL);
  gboolean infers_steps
      = request->wants_steps || request->command->wants_steps || (filter && filter->wanted_kinds >> SL_KIND_STEP & 1);
  SlTrace *trace
      = sl_load_less (paths,
                      (SlLoadOptions){ excerpt, .range_is_hint = TRUE, infers_steps, request->command->draws,
                                       sl_sampling_beside (sl_view_sampling (request->view), request->first_metric) },
                      request->job, error);
  if (trace && (!spares_trace (request, trace, error) || !suits_samples (request, trace, error)))
    g_clear_pointer (&trace, sl_trace_unref);
  if (trace && !request->first_metric)
    request->first_metric = g_intern_string (trace->metric.name);
  if (trace && !request->shows_notes)
    print_notes (request, trace, paths[1] ? NULL : paths[0]);
  /* Only a table says when it starts to write, so other results could run into the progress line. */
  begin_step (request, trace && !(request->style.to_terminal && request->command->formats) ? _ ("Working…") : NULL);
  return trace;
}

static SlScope *
load_scope (SlRequest *request, const char *const *paths, GError **error)
{
  g_autoptr (SlTrace) trace = sl_request_load (request, paths, error);

  return trace ? sl_scope_new_for_view (trace, request->view, request->job, error) : NULL;
}

SlScope *
sl_request_scope (SlRequest *request, GError **error)
{
  return load_scope (request, (const char *const *) request->paths, error);
}

SlScope *
sl_request_scope_of (SlRequest *request, const char *path, GError **error)
{
  return load_scope (request, (const char *const[]){ path, NULL }, error);
}

SlState *
sl_request_state (SlRequest *request, const SlTrace *trace, GError **error)
{
  g_autofree char *file = sl_state_file_for (trace, (const char *const *) request->paths);
  GError *cause = NULL;
  SlState *state = sl_state_find (trace, file, &cause);

  if (cause)
    g_propagate_error (error, cause);
  else if (state)
    sl_state_fit (state, trace);
  else
    state = sl_state_new (trace, request->view);
  return state;
}

SlTable *
sl_request_keep_kind (const SlRequest *request, SlTable *table)
{
  g_autoptr (SlTable) all = table;

  return all && request->view->kind ? sl_table_where (all, "kind", request->view->kind) : g_steal_pointer (&all);
}

uint32_t
sl_request_sort_column (const SlRequest *request, const SlTable *table)
{
  g_autofree char *with_unit = g_strconcat (request->sort, "_ns", NULL);
  uint32_t column = sl_table_find_column (table, request->sort);

  return column != SL_NONE ? column : sl_table_find_column (table, with_unit);
}

static void
refuse_column (const SlRequest *request, const SlTable *table, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    g_string_append_printf (ids, "%s%s", i > 0 ? ", " : "", sl_table_column (table, i)->id);
  sl_usage_error (error, _ ("there is no column “%s” to sort by; the columns are %s"), request->sort, ids->str);
}

static SlTable *
reversed (const SlTable *table, SlJob *job, GError **error)
{
  uint64_t n_rows = sl_table_n_rows (table);
  uint32_t *rows = sl_order_new (n_rows, job, error);

  for (uint64_t i = 0; rows && i < n_rows; i++)
    rows[i] = (uint32_t) (n_rows - 1 - i);
  return rows ? sl_table_select (table, rows, n_rows) : NULL;
}

static SlTable *
in_order (const SlRequest *request, const SlTable *table, SlTableStyle *style, GError **error)
{
  if (!request->sort)
    return request->reverse ? reversed (table, request->job, error) : sl_table_ref (table);

  uint32_t column = sl_request_sort_column (request, table);
  if (column == SL_NONE)
    {
      refuse_column (request, table, error);
      return NULL;
    }
  style->kept_column = sl_table_column (table, column)->id;
  return sl_table_sorted (table, column,
                          sl_column_sorts_descending (sl_table_column (table, column)) != request->reverse,
                          request->job, error);
}

gboolean
sl_request_write_table (SlRequest *request, const SlTable *table, GError **error)
{
  SlTableStyle style = request->style;
  g_autoptr (SlTable) ordered = table ? in_order (request, table, &style, error) : NULL;

  begin_step (request, ordered && request->output_path && !style.to_terminal ? _ ("Writing…") : NULL);
  return ordered && sl_table_write (ordered, &style, request->output, request->job, error);
}

gboolean
sl_request_run (SlRequest *request, GError **error)
{
  if (!spares_named_inputs (request, error) || !(request->output = sl_output_open (request->output_path, error)))
    return FALSE;
  request->style.to_terminal = sl_output_is_terminal (request->output);
  if (!request->command->run (request, error))
    return FALSE;
  hide_progress (request);
  return sl_output_commit (request->output, error);
}

void
sl_request_clear (SlRequest *request)
{
  hide_progress (request);
  sl_job_unref (request->job);
  sl_output_free (request->output);
  sl_view_free (request->view);
  g_free (request->view_path);
  g_strfreev (request->paths);
  g_free (request->query);
  g_free (request->format);
  g_free (request->output_path);
  g_free (request->sort);
  g_free (request->explanation);
}
