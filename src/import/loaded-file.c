#include "import/loaded-file.h"

#include <glib/gi18n-lib.h>

#include "base/bounds.h"
#include "base/error.h"
#include "base/json/number.h"
#include "base/json/text.h"
#include "base/parallel.h"

void
sl_loaded_file_free (SlLoadedFile *part)
{
  if (part)
    sl_trace_unref (part->trace);
  g_free (part);
}

void
sl_trace_keep_sets (SlTrace *trace, SlInterner *sets)
{
  sl_interner_seal (sets);
  g_ptr_array_add (trace->arg_stores, g_bytes_new_with_free_func ("", 0, (GDestroyNotify) sl_interner_free, sets));
}

uint32_t
sl_trace_add_name (SlTrace *trace, SlInterner *index, SlText name, SlText cat)
{
  const uint32_t ids[] = { sl_interner_add (trace->texts, name), sl_interner_add (trace->texts, cat) };
  uint32_t id = sl_interner_add (index, (SlText){ (const char *) ids, sizeof ids }) - 1;

  if (id == trace->names.len)
    *sl_array_add (&trace->names) = (SlName){ sl_interner_get (trace->texts, ids[0]).bytes,
                                              sl_interner_get (trace->texts, ids[1]).bytes, ids[0], ids[1] };
  return id;
}

/* What is added to a part's indexes and times as it moves into the whole. */
typedef struct
{
  SlLoadedFile *part;
  int64_t time;
  uint32_t *names;
  uint32_t args, file, process, thread, track, row;
} Move;

static SlLoadedFile *
part_at (const GPtrArray *parts, uint64_t index)
{
  return g_ptr_array_index (parts, index);
}

static gboolean
check_parts (const GPtrArray *parts, GError **error)
{
  const SlTrace *first = part_at (parts, 0)->trace;
  uint64_t rows = 0, arg_sets = 0;

  for (uint32_t i = 0; i < parts->len; i++)
    {
      const SlTrace *trace = part_at (parts, i)->trace;
      rows += trace->rows.len;
      arg_sets += trace->arg_sets.len;
      if (strcmp (trace->unit, first->unit) != 0)
        {
          g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("%s counts in %s and %s in %s, so they cannot be one trace"),
                       first->files.items[0].name, first->unit, trace->files.items[0].name, trace->unit);
          return FALSE;
        }
    }
  if (rows > SL_MAX_ROWS || arg_sets >= UINT32_MAX)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_LIMIT, _ ("together the files have more rows than the limit"));
  return rows <= SL_MAX_ROWS && arg_sets < UINT32_MAX;
}

/* The date that time 0 of the whole stands for. Files with a date start near 0, beside those without one, unless
 * such a file's own clock counts from 1970 too. */
static int64_t
common_epoch (const GPtrArray *parts)
{
  const int64_t year_2001 = INT64_C (1000000000000000000);
  int64_t epoch = SL_MAX_TIME;

  for (uint32_t i = 0; i < parts->len; i++)
    {
      const SlLoadedFile *part = part_at (parts, i);
      if (part->wall_clock != SL_NO_TIME)
        epoch = MIN (epoch, part->wall_clock);
      else if (part->trace->origin > year_2001)
        epoch = 0;
    }
  return epoch;
}

static gboolean
line_up (const GPtrArray *parts, Move *moves, SlTrace *whole, GError **error)
{
  int64_t epoch = common_epoch (parts), start = SL_MAX_TIME, end = -SL_MAX_TIME;

  for (uint32_t i = 0; i < parts->len; i++)
    {
      SlLoadedFile *part = moves[i].part = part_at (parts, i);
      moves[i].time = part->trace->origin + (part->wall_clock == SL_NO_TIME ? 0 : part->wall_clock - epoch);
      start = MIN (start, moves[i].time);
      end = MAX (end, moves[i].time + part->trace->duration);
      if (end >= SL_MAX_TIME)
        {
          g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("%s: its date is more than 146 years from the others"),
                       part->trace->files.items[0].name);
          return FALSE;
        }
    }
  for (uint32_t i = 0; i < parts->len; i++)
    moves[i].time -= start;
  whole->origin = start;
  whole->duration = end - start;
  return TRUE;
}

static const char *
keep (SlTrace *whole, const char *text)
{
  return text ? sl_trace_keep (whole, sl_text (text)) : NULL;
}

static uint32_t
moved_thread (const Move *move, uint32_t thread)
{
  return thread == SL_NONE ? SL_NONE : thread + move->thread;
}

static void
move_texts (Move *move, SlTrace *whole, SlInterner *name_index)
{
  SlTrace *trace = move->part->trace;

  move->names = sl_new (uint32_t, trace->names.len);
  for (uint64_t i = 0; i < trace->names.len; i++)
    move->names[i] = sl_trace_add_name (whole, name_index, sl_text (trace->names.items[i].name),
                                        sl_text (trace->names.items[i].cat));
  move->args = (uint32_t) whole->arg_sets.len;
  for (uint64_t i = 0; i < trace->arg_sets.len; i++)
    *sl_array_add (&whole->arg_sets) = trace->arg_sets.items[i];
  for (uint32_t i = 0; i < trace->arg_stores->len; i++)
    g_ptr_array_add (whole->arg_stores, g_bytes_ref (g_ptr_array_index (trace->arg_stores, i)));
}

static void
move_owners (Move *move, SlTrace *whole)
{
  const SlTrace *trace = move->part->trace;

  move->file = (uint32_t) whole->files.len;
  move->process = (uint32_t) whole->processes.len;
  move->thread = (uint32_t) whole->threads.len;
  *sl_array_add (&whole->files) = (SlFile){ keep (whole, trace->files.items[0].name), trace->producer };
  for (uint64_t i = 0; i < trace->processes.len; i++)
    {
      SlProcess process = trace->processes.items[i];
      process.pid = keep (whole, process.pid);
      process.name = keep (whole, process.name);
      process.labels = keep (whole, process.labels);
      process.file = move->file;
      *sl_array_add (&whole->processes) = process;
    }
  for (uint64_t i = 0; i < trace->threads.len; i++)
    {
      SlThread thread = trace->threads.items[i];
      thread.tid = keep (whole, thread.tid);
      thread.name = keep (whole, thread.name);
      thread.process += move->process;
      *sl_array_add (&whole->threads) = thread;
    }
}

static void
move_tracks (Move *move, SlTrace *whole)
{
  const SlTrace *trace = move->part->trace;

  move->track = (uint32_t) whole->tracks.len;
  move->row = (uint32_t) whole->rows.len;
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      SlTrack track = trace->tracks.items[i];
      track.name = keep (whole, track.name);
      track.process += move->process;
      track.thread = moved_thread (move, track.thread);
      track.first_row += move->row;
      track.start += move->time;
      track.end += move->time;
      *sl_array_add (&whole->tracks) = track;
    }
  for (uint64_t i = 0; i < trace->rows.len; i++)
    {
      *sl_array_add (&whole->rows) = trace->rows.items[i];
      sl_array_last (&whole->rows)->track += move->track;
    }
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    whole->span_counts[kind] += trace->span_counts[kind];
}

static void
move_extras (const Move *move, SlTrace *whole)
{
  SlTrace *trace = move->part->trace;

  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      SlCounter counter = trace->counters.items[i];
      counter.name = keep (whole, counter.name);
      counter.id = keep (whole, counter.id);
      counter.series = keep (whole, counter.series);
      counter.process += move->process;
      for (uint64_t sample = 0; sample < counter.n_samples; sample++)
        counter.times[sample] += move->time;
      *sl_array_add (&whole->counters) = counter;
    }
  trace->counters.len = 0;
  for (const SlFlow *flow = trace->flows.items; flow != NULL && flow < trace->flows.items + trace->flows.len; flow++)
    *sl_array_add (&whole->flows)
        = (SlFlow){ flow->from + sl_span_ref (move->row, 0), flow->to + sl_span_ref (move->row, 0),
                    flow->from_time + move->time, flow->to_time + move->time, move->names[flow->name] };
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];
      *sl_array_add (&whole->tallies)
          = (SlTally){ move->names[tally->name], tally->process + move->process, tally->value };
    }
}

static void
move_repairs (const Move *move, SlLoadedFile *whole)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      SlRepair repair = move->part->repairs[code];
      if (whole->repairs[code].count > 0 || repair.count == 0)
        {
          whole->repairs[code].count += repair.count;
          continue;
        }
      repair.first.time += repair.first.time == SL_NO_TIME ? 0 : move->time;
      repair.first.thread = moved_thread (move, repair.first.thread);
      repair.cause = keep (whole->trace, repair.cause);
      repair.file = move->file;
      whole->repairs[code] = repair;
    }
  for (size_t phase = 0; phase < G_N_ELEMENTS (whole->unsupported); phase++)
    whole->unsupported[phase] += move->part->unsupported[phase];
}

/* The whole already owns the spans; the part gives them up here. */
static void
rewrite_spans (uint64_t task, uint32_t worker, gpointer data)
{
  const Move *move = (const Move *) data + task;
  SlTrace *trace = move->part->trace;

  for (uint64_t r = 0; r < trace->rows.len; r++)
    for (uint64_t i = 0; i < trace->rows.items[r].n_spans; i++)
      {
        SlPackedSpan *span = &trace->rows.items[r].spans[i];
        *span = (SlPackedSpan){ span->start + move->time, span->end + move->time, move->names[span->name],
                                span->unfinished, span->args ? span->args + move->args : 0 };
        if (trace->rows.items[r].threads)
          trace->rows.items[r].threads[i] = moved_thread (move, trace->rows.items[r].threads[i]);
      }
  trace->rows.len = 0;
  g_free (move->names);
}

static void
describe_whole (const GPtrArray *parts, SlTrace *whole)
{
  const SlTrace *first = part_at (parts, 0)->trace;
  GString *metadata = g_string_new ("{");

  whole->producer = first->producer;
  for (uint32_t i = 0; i < parts->len; i++)
    if (part_at (parts, i)->trace->producer == SL_PRODUCER_CLANG)
      whole->producer = SL_PRODUCER_CLANG;
  whole->unit = keep (whole, first->unit);
  for (uint64_t i = 0; i < first->scales.len; i++)
    *sl_array_add (&whole->scales)
        = (SlScale){ keep (whole, first->scales.items[i].name), first->scales.items[i].factor };
  for (uint32_t i = 0; i < parts->len; i++)
    {
      const SlTrace *trace = part_at (parts, i)->trace;
      if (trace->producer != whole->producer
          && !(part_at (parts, i)->joins_clang && whole->producer == SL_PRODUCER_CLANG))
        whole->producer = SL_PRODUCER_OTHER;
      if (strcmp (trace->metadata, "{}") == 0)
        continue;
      g_string_append (metadata, metadata->len > 1 ? "," : "");
      sl_json_append_string (metadata, sl_text (trace->files.items[0].name));
      g_string_append (g_string_append_c (metadata, ':'), trace->metadata);
    }
  whole->metadata = g_string_free (g_string_append_c (metadata, '}'), FALSE);
}

static uint64_t
bytes_to_combine (const GPtrArray *parts)
{
  uint64_t bytes = 0;

  for (uint32_t i = 0; i < parts->len; i++)
    {
      const SlTrace *trace = part_at (parts, i)->trace;
      bytes += trace->arg_sets.len * sizeof (char *) + trace->rows.len * sizeof (SlRow)
               + trace->flows.len * sizeof (SlFlow) + trace->names.len * sizeof (SlName);
    }
  return bytes * 2;
}

/* Files with a date are in the order in which they ran, after the others. */
static int
compare_starts (gconstpointer one, gconstpointer other)
{
  const SlLoadedFile *a = *(SlLoadedFile *const *) one, *b = *(SlLoadedFile *const *) other;

  if (a->wall_clock == SL_NO_TIME || b->wall_clock == SL_NO_TIME)
    return (a->wall_clock != SL_NO_TIME) - (b->wall_clock != SL_NO_TIME);
  return (a->wall_clock > b->wall_clock) - (a->wall_clock < b->wall_clock);
}

gboolean
sl_loaded_files_combine (GPtrArray *parts, SlJob *job, GError **error)
{
  if (parts->len == 1)
    return TRUE;

  g_autofree Move *moves = g_new0 (Move, parts->len);
  g_autoptr (SlInterner) name_index = sl_interner_new ();
  g_autoptr (SlLoadedFile) whole = g_new0 (SlLoadedFile, 1);

  whole->trace = sl_trace_new ();
  g_ptr_array_sort (parts, compare_starts);
  if (!check_parts (parts, error) || !line_up (parts, moves, whole->trace, error)
      || !sl_job_reserve (job, bytes_to_combine (parts), error))
    return FALSE;
  describe_whole (parts, whole->trace);
  for (uint32_t i = 0; i < parts->len; i++)
    {
      move_texts (&moves[i], whole->trace, name_index);
      move_owners (&moves[i], whole->trace);
      move_tracks (&moves[i], whole->trace);
      move_extras (&moves[i], whole->trace);
      move_repairs (&moves[i], whole);
    }
  sl_parallel_for (parts->len, rewrite_spans, moves);
  g_ptr_array_set_size (parts, 0);
  g_ptr_array_add (parts, g_steal_pointer (&whole));
  return TRUE;
}

void
sl_json_read_scales (SlTrace *trace, const SlValue *pairs)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue key, pair, name, number;
  SlArgsIter iter;
  int64_t factor;

  for (sl_args_iter_init_value (&iter, pairs); sl_args_iter_next (&iter, &key, &pair);)
    if (sl_value_member (&pair, "0", &name) && sl_value_member (&pair, "1", &number)
        && sl_decimal_parse (number.raw, 0, &factor)
        && (trace->scales.len > 0 ? factor > sl_array_last (&trace->scales)->factor : factor == 1))
      *sl_array_add (&trace->scales) = (SlScale){ sl_trace_keep (trace, sl_value_text (&name, scratch)), factor };
}
