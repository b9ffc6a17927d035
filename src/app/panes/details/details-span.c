/* The details of one span. */
#include <glib/gi18n-lib.h>

#include "app/panes/details/details.h"
#include "app/panes/details/source-location.h"
#include "model/format.h"
#include "model/full-names.h"
#include "query/keys/key.h"

enum
{
  MAX_ARGUMENTS = 2000,
  MAX_NESTING = 8, /* deeper values are shown as JSON */
};

static SlDetail *
add_key (GArray *column, const SlTrace *trace, SlSpanRef ref, SlKeyType type)
{
  g_autoptr (SlKey) key = sl_key_parse (sl_key_type_name (type), NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree char *title = sl_key_title (key->text);
  SlText text = sl_key_text (key, trace, ref, scratch);
  SlDetail *detail
      = sl_details_add (column, SL_DETAIL_VALUE, title, g_strndup (text.bytes ? text.bytes : "", text.length));

  detail->key = g_strdup (key->text);
  return detail;
}

static char *
filter_at_least (const SlTrace *trace, const char *field, int64_t time)
{
  g_autofree char *option = sl_format_time_option (trace, time);

  return g_strconcat (field, ">=", option, NULL);
}

/* `time`, and then its share of `whole`. */
static char *
format_share (const SlTrace *trace, int64_t time, int64_t whole)
{
  g_autofree char *text = sl_details_format_exact (trace, time);
  g_autofree char *percent = whole > 0 ? sl_format_percent (100.0 * (double) time / (double) whole) : NULL;

  return percent ? g_strdup_printf ("%s  (%s)", text, percent) : g_steal_pointer (&text);
}

static void
add_times (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);
  SlSpan span = sl_trace_span (trace, ref);
  int64_t duration = span.end - span.start;
  int64_t self = sl_trace_self_time (trace, ref);
  int64_t cpu = sl_row_cpu (row, sl_span_ref_index (ref));

  sl_details_add (column, SL_DETAIL_VALUE, _ ("Start"), sl_details_format_exact (trace, span.start));
  if (row->kind == SL_KIND_INSTANT)
    return;
  sl_details_add (column, SL_DETAIL_VALUE, _ ("Duration"), sl_details_format_exact (trace, duration))->at_least
      = filter_at_least (trace, "dur", duration);
  if (span.unfinished)
    sl_details_add (column, SL_DETAIL_VALUE, _ ("Unfinished"), g_strdup (_ ("The trace has no end for it")));
  sl_details_add (column, SL_DETAIL_VALUE, _ ("Self time"), format_share (trace, self, duration))->at_least
      = filter_at_least (trace, "self", self);
  if (cpu >= 0)
    sl_details_add (column, SL_DETAIL_VALUE, _ ("CPU time"), format_share (trace, cpu, duration));
}

/* A frame's length is not what it weighs. */
static void
add_weight (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  sl_details_add (column, SL_DETAIL_VALUE, _ ("Weight"),
                  sl_format_time (sl_trace_units (trace, SL_KIND_SAMPLE), sl_span_weight (trace, ref, SL_ALL_TIME)));
}

static void
add_facts (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  const SlName *name = sl_trace_name (trace, sl_trace_span (trace, ref));
  SlKind kind = sl_trace_row (trace, ref)->kind;
  SlTrackType type = sl_trace_track (trace, sl_trace_row (trace, ref)->track)->type;

  sl_details_add (column, SL_DETAIL_HEADING,
                  kind == SL_KIND_INSTANT  ? _ ("Instant")
                  : kind == SL_KIND_STEP   ? _ ("Step")
                  : kind == SL_KIND_SAMPLE ? _ ("Frame")
                                           : _ ("Span"),
                  NULL);
  add_key (column, trace, ref, sl_trace_has_asides (trace) ? SL_KEY_FULL_NAME : SL_KEY_NAME)->location
      = sl_location_from_text (sl_text (name->name));
  if (trace->producer->item_of && *add_key (column, trace, ref, SL_KEY_ITEM)->value == '\0')
    g_array_set_size (column, column->len - 1);
  if (*name->cat)
    add_key (column, trace, ref, SL_KEY_CAT);
  if (!trace->profile.lacks_times)
    add_times (column, trace, ref);
  if (kind == SL_KIND_SAMPLE)
    add_weight (column, trace, ref);
  if (trace->profile.lacks_times && trace->profile.lists.len == 1)
    return;
  if (sl_trace_span_thread (trace, ref) != SL_NONE)
    add_key (column, trace, ref, trace->producer->thread_works ? SL_KEY_FULL_THREAD : SL_KEY_THREAD);
  if (*sl_trace_track (trace, sl_trace_span_thread (trace, ref))->id)
    add_key (column, trace, ref, SL_KEY_TID);
  if (sl_span_process (trace, ref) != SL_NONE && sl_trace_count_tracks (trace, SL_TRACK_PROCESS) > 1)
    add_key (column, trace, ref,
             sl_trace_has_namesakes (trace, SL_TRACK_PROCESS) ? SL_KEY_FULL_PROCESS : SL_KEY_PROCESS);
  if (type == SL_TRACK_OWN || type == SL_TRACK_CPU)
    add_key (column, trace, ref, SL_KEY_TRACK_PATH);
  if (trace->files.len > 1)
    add_key (column, trace, ref, SL_KEY_FILE);
  if (kind != SL_KIND_THREAD)
    add_key (column, trace, ref, SL_KEY_KIND);
}

static char *
copy_text (const SlValue *value)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlText text = sl_value_text (value, scratch);

  return g_strndup (text.length ? text.bytes : "", text.length);
}

/* `path` has the argument's own name last, at `depth`. */
static void
add_argument (GArray *column, const GPtrArray *path, uint32_t depth, const SlValue *value)
{
  SlDetail *detail = sl_details_add (column, SL_DETAIL_VALUE, path->pdata[depth], copy_text (value));

  if (depth > 0)
    detail[-1].has_members = detail[-1].depth < depth;
  detail->depth = depth;
  detail->key = sl_key_for_argument ((const char *const *) path->pdata);
  if (value->type == SL_VALUE_STRING)
    detail->location = sl_location_from_text (sl_text (detail->value));
}

static void
add_arguments (GArray *column, const SlTrace *trace, uint32_t args)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new_null_terminated (MAX_NESTING, g_free, TRUE);
  SlArgsIter iters[MAX_NESTING];
  int depth = 0;

  sl_args_iter_init (&iters[0], trace, args);
  while (depth >= 0 && column->len < MAX_ARGUMENTS)
    {
      SlValue key;
      SlValue value;

      if (!sl_args_iter_next (&iters[depth], &key, &value))
        {
          depth--;
          continue;
        }
      g_ptr_array_set_size (path, depth);
      g_ptr_array_add (path, copy_text (&key));
      add_argument (column, path, depth, &value);
      if (depth + 1 < MAX_NESTING)
        sl_args_iter_init_value (&iters[++depth], &value);
    }
  if (depth >= 0)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("The rest are left out here. The Spans pane exports them all."), NULL);
}

static void
add_argument_column (GArray *column, const SlTrace *trace, uint32_t args)
{
  char *location = sl_location_from_arguments (trace, args);

  sl_details_add (column, SL_DETAIL_HEADING, _ ("Arguments"), NULL);
  if (location)
    sl_details_add (column, SL_DETAIL_VALUE, _ ("Source"), g_strdup (location))->location = location;
  add_arguments (column, trace, args);
  if (column->len == 1)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("No arguments"), NULL);
}

void
sl_details_describe_span (SlDetails *details, const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);

  add_facts (details->columns[0], trace, ref);
  add_argument_column (details->columns[1], trace, span.args);
  if (span.end > span.start)
    sl_details_add_counters (details->columns[1], trace, (SlRange){ span.start, span.end });
  sl_details_add_relations (details->columns[2], trace, ref);
}
