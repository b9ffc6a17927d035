/* Makes one trace of several files. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/json/writer.h"
#include "base/parallel.h"
#include "import/loaded-file.h"
#include "import/samples/move.h"
#include "model/steps.h"

/* What is added to a file's indexes and times as it moves into the whole. */
typedef struct
{
  SlLoadedFile *loaded;
  SlTrace *whole;
  int64_t time;
  uint32_t *names;
  uint32_t args, file, track, row, counter;
} Move;

static SlLoadedFile *
file_at (const GPtrArray *files, uint64_t index)
{
  return g_ptr_array_index (files, index);
}

static gboolean
check_files (const GPtrArray *files, GError **error)
{
  const SlTrace *first = file_at (files, 0)->trace;
  uint64_t rows = 0, arg_sets = 0;

  for (uint32_t i = 0; i < files->len; i++)
    {
      const SlTrace *trace = file_at (files, i)->trace;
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
common_epoch (const GPtrArray *files)
{
  const int64_t year_2001 = INT64_C (1000000000000000000);
  int64_t epoch = SL_MAX_TIME;

  for (uint32_t i = 0; i < files->len; i++)
    {
      const SlLoadedFile *loaded = file_at (files, i);
      if (loaded->date != SL_NO_TIME)
        epoch = MIN (epoch, loaded->date);
      else if (loaded->trace->origin > year_2001)
        epoch = 0;
    }
  return epoch;
}

static int64_t
start_of (const SlLoadedFile *loaded, int64_t epoch)
{
  return loaded->trace->origin + (loaded->date == SL_NO_TIME ? 0 : loaded->date - epoch);
}

static int64_t
shift_to_start (const GPtrArray *files, int64_t epoch)
{
  int64_t starts[] = { SL_MAX_TIME, SL_MAX_TIME }; /* without samples, and with */

  for (uint32_t i = 0; i < files->len; i++)
    {
      int64_t *start = &starts[file_at (files, i)->trace->profile.lists.len > 0];
      *start = MIN (*start, start_of (file_at (files, i), epoch));
    }
  return MAX (starts[0], starts[1]) < SL_MAX_TIME ? starts[0] - starts[1] : 0;
}

static gboolean
line_up (const GPtrArray *files, int64_t shift, Move *moves, SlTrace *whole, GError **error)
{
  int64_t epoch = common_epoch (files), start = SL_MAX_TIME, end = -SL_MAX_TIME;

  shift = shift == SL_SHIFT_TO_START ? shift_to_start (files, epoch) : shift;
  for (uint32_t i = 0; i < files->len; i++)
    {
      SlLoadedFile *loaded = moves[i].loaded = file_at (files, i);
      moves[i].time = CLAMP (sl_time_add (start_of (loaded, epoch), loaded->trace->profile.lists.len > 0 ? shift : 0),
                             -SL_MAX_TIME, SL_MAX_TIME);
      start = MIN (start, moves[i].time);
      end = MAX (end, moves[i].time + loaded->trace->duration);
      if (end >= SL_MAX_TIME || start <= -SL_MAX_TIME)
        {
          g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("%s: its date is more than 146 years from the others"),
                       loaded->trace->files.items[0].name);
          return FALSE;
        }
    }
  for (uint32_t i = 0; i < files->len; i++)
    moves[i].time -= start;
  whole->origin = start;
  whole->duration = end - start;
  return TRUE;
}

static const char *
keep (SlTrace *whole, const char *text)
{
  return sl_trace_keep (whole, sl_text (text));
}

static uint32_t
moved_track (const Move *move, uint32_t track)
{
  return track == SL_NONE ? SL_NONE : track + move->track;
}

static void
move_texts (Move *move, SlTrace *whole, SlInterner *name_index)
{
  SlTrace *trace = move->loaded->trace;

  move->names = sl_new (uint32_t, trace->names.len);
  for (uint64_t i = 0; i < trace->names.len; i++)
    move->names[i] = sl_trace_add_name (whole, name_index, sl_text (trace->names.items[i].name),
                                        sl_text (trace->names.items[i].cat), trace->names.items[i].cname,
                                        sl_interner_get (trace->texts, trace->names.items[i].place_text));
  move->args = (uint32_t) whole->arg_sets.len;
  for (uint64_t i = 0; i < trace->arg_sets.len; i++)
    *sl_array_add (&whole->arg_sets) = trace->arg_sets.items[i];
  for (uint32_t i = 0; i < trace->arg_stores->len; i++)
    g_ptr_array_add (whole->arg_stores, g_bytes_ref (g_ptr_array_index (trace->arg_stores, i)));
}

static void
move_tracks (Move *move, SlTrace *whole)
{
  const SlTrace *trace = move->loaded->trace;

  move->whole = whole;
  move->file = (uint32_t) whole->files.len;
  move->track = (uint32_t) whole->tracks.len;
  move->row = (uint32_t) whole->rows.len;
  move->counter = (uint32_t) whole->counters.len;
  *sl_array_add (&whole->files)
      = (SlFile){ keep (whole, trace->files.items[0].name), trace->producer,
                  trace->files.items[0].path ? keep (whole, trace->files.items[0].path) : NULL,
                  trace->files.items[0].is_protobuf };
  for (uint64_t i = 0; i < trace->runs.len; i++)
    *sl_array_add (&whole->runs) = trace->runs.items[i];
  whole->run = MAX (whole->run, trace->run);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      SlTrack track = trace->tracks.items[i];
      track.name = keep (whole, track.name);
      track.id = keep (whole, track.id);
      track.labels = keep (whole, track.labels);
      track.unit = keep (whole, track.unit);
      track.file = move->file;
      track.parent = moved_track (move, track.parent);
      track.after += move->track;
      track.process = moved_track (move, track.process);
      track.thread = moved_track (move, track.thread);
      track.counter += track.counter == SL_NONE ? 0 : move->counter;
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
  SlTrace *trace = move->loaded->trace;

  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      SlCounter counter = trace->counters.items[i];
      counter.track += move->track;
      for (uint64_t sample = 0; sample < counter.n_samples; sample++)
        counter.times[sample] += move->time;
      *sl_array_add (&whole->counters) = counter;
    }
  trace->counters.len = 0;
  for (const SlEdge *edge = trace->edges.items; edge != NULL && edge < trace->edges.items + trace->edges.len; edge++)
    *sl_array_add (&whole->edges)
        = (SlEdge){ edge->from + sl_span_ref (move->row, 0), edge->to + sl_span_ref (move->row, 0),
                    edge->from_time + move->time, edge->to_time + move->time, move->names[edge->name] };
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];
      *sl_array_add (&whole->tallies)
          = (SlTally){ move->names[tally->name], tally->process + move->track, tally->value };
    }
}

static void
move_repairs (const Move *move, SlLoadedFile *whole)
{
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    {
      SlRepair repair = move->loaded->repairs[code];
      if (whole->repairs[code].count > 0 || repair.count == 0)
        {
          whole->repairs[code].count += repair.count;
          continue;
        }
      repair.first.time += repair.first.time == SL_NO_TIME ? 0 : move->time;
      repair.first.track = moved_track (move, repair.first.track);
      repair.cause = g_strdup (repair.cause);
      repair.file = repair.file == SL_NONE ? SL_NONE : move->file;
      whole->repairs[code] = repair;
    }
  for (uint32_t kind = 0; kind < move->loaded->unsupported_counts.len; kind++)
    sl_loaded_file_count_unsupported (whole, sl_interner_get (move->loaded->unsupported_kinds, kind),
                                      move->loaded->unsupported_counts.items[kind]);
}

static void
rewrite_row (const Move *move, SlRow *row)
{
  SlBlocks blocks = { 0 };
  SlSpan read[SL_BLOCK_SPANS];
  SlPackedSpan moved[SL_BLOCK_SPANS];

  for (uint64_t first = 0, n; (n = MIN (row->n_spans - first, SL_BLOCK_SPANS)) > 0; first += n)
    {
      sl_row_read (row, first, n, read);
      for (uint64_t i = 0; i < n; i++)
        moved[i]
            = sl_span_pack ((SlSpan){ read[i].start + move->time, read[i].end + move->time, move->names[read[i].name],
                                      read[i].args ? read[i].args + move->args : 0, read[i].unfinished });
      sl_blocks_append (&blocks, moved, n);
    }
  sl_blocks_shrink (&blocks);
  sl_blocks_clear (&row->blocks);
  row->blocks = blocks;
  for (uint64_t i = 0; row->threads && i < row->n_spans; i++)
    row->threads[i] = moved_track (move, row->threads[i]);
}

/* The whole already owns the rows; the file gives them up here. */
static void
rewrite_spans (uint64_t task, uint32_t worker, gpointer data)
{
  const Move *move = (const Move *) data + task;
  SlTrace *trace = move->loaded->trace;

  for (uint64_t r = 0; r < trace->rows.len; r++)
    rewrite_row (move, &move->whole->rows.items[move->row + r]);
  trace->rows.len = 0;
  sl_free (move->names);
}

static void
link_to_step (const Move *move, const Move *log, uint32_t name)
{
  const SlTrace *trace = move->loaded->trace;
  uint32_t thread = sl_trace_busiest_thread (trace, 0, (uint32_t) trace->tracks.len);

  if (!move->loaded->has_step || thread == SL_NONE)
    return;

  SlSpanRef first = sl_span_ref (trace->tracks.items[thread].first_row, 0);
  *sl_array_add (&move->whole->edges)
      = (SlEdge){ move->loaded->step + sl_span_ref (log->row, 0), first + sl_span_ref (move->row, 0),
                  sl_trace_span (log->loaded->trace, move->loaded->step).start + log->time,
                  sl_trace_span (trace, first).start + move->time, name };
}

static void
link_steps (const Move *moves, uint32_t n_moves)
{
  for (const Move *log = moves; log < moves + n_moves; log++)
    for (uint32_t name = 0; name < log->loaded->trace->names.len && log->loaded->trace->span_counts[SL_KIND_STEP] > 0;
         name++)
      for (uint32_t i = 0; g_str_equal (log->loaded->trace->names.items[name].name, SL_EDGE_TRACED) && i < n_moves; i++)
        link_to_step (&moves[i], log, log->names[name]);
}

static void
note_other_clocks (const Move *moves, uint32_t n_moves, SlLoadedFile *whole)
{
  SlRange traced = { INT64_MAX, INT64_MIN };

  for (const Move *move = moves; move < moves + n_moves; move++)
    if (move->loaded->trace->profile.lists.len == 0)
      traced = (SlRange){ MIN (traced.from, move->time), MAX (traced.to, move->time + move->loaded->trace->duration) };
  for (uint32_t i = 0; i < n_moves && traced.from <= traced.to; i++)
    if (moves[i].time > traced.to || moves[i].time + moves[i].loaded->trace->duration < traced.from)
      sl_repair_count (&whole->repairs[SL_NOTE_OTHER_CLOCK], i, NULL);
}

/* A build is that of its compiler, whatever ran it. */
static const SlProducer *
common_producer (const GPtrArray *files)
{
  const SlProducer *common = NULL;

  for (uint32_t i = 0; i < files->len; i++)
    {
      const SlProducer *producer = file_at (files, i)->trace->producer;

      if (file_at (files, i)->trace->span_counts[SL_KIND_STEP] > 0 && (common || i + 1 < files->len))
        continue;
      if (!common || common->helps == producer)
        common = producer;
      else if (producer != common && producer->helps != common)
        return &sl_producer_other;
    }
  return common;
}

static void
describe_whole (const GPtrArray *files, SlTrace *whole)
{
  const SlTrace *first = file_at (files, 0)->trace;
  GString *metadata = g_string_new ("{");

  whole->producer = common_producer (files);
  whole->unit = keep (whole, first->unit);
  for (uint64_t i = 0; i < first->scales.len; i++)
    *sl_array_add (&whole->scales)
        = (SlScale){ keep (whole, first->scales.items[i].name), first->scales.items[i].factor };
  for (uint32_t i = 0; i < files->len; i++)
    {
      const SlTrace *trace = file_at (files, i)->trace;
      if (strcmp (trace->metadata, "{}") != 0)
        sl_json_add_raw (metadata, trace->files.items[0].name, sl_text (trace->metadata));
    }
  sl_json_close (metadata, '}');
  whole->metadata = g_string_free (metadata, FALSE);
}

static uint64_t
bytes_to_combine (const GPtrArray *files)
{
  uint64_t bytes = 0;

  for (uint32_t i = 0; i < files->len; i++)
    {
      const SlTrace *trace = file_at (files, i)->trace;
      bytes += trace->arg_sets.len * sizeof (char *) + trace->rows.len * sizeof (SlRow)
               + trace->tracks.len * sizeof (SlTrack) + trace->edges.len * sizeof (SlEdge)
               + trace->names.len * sizeof (SlName);
    }
  return bytes * 2;
}

/* Files with a date are in the order in which they ran, after the others. */
static int
compare_starts (gconstpointer one, gconstpointer other)
{
  const SlLoadedFile *a = *(SlLoadedFile *const *) one, *b = *(SlLoadedFile *const *) other;

  if (a->date == SL_NO_TIME || b->date == SL_NO_TIME)
    return (a->date != SL_NO_TIME) - (b->date != SL_NO_TIME);
  return (a->date > b->date) - (a->date < b->date);
}

gboolean
sl_loaded_files_combine (GPtrArray *files, int64_t shift, SlJob *job, GError **error)
{
  if (files->len == 1)
    return TRUE;

  g_autofree Move *moves = g_new0 (Move, files->len);
  g_autoptr (SlInterner) name_index = sl_interner_new ();
  g_autoptr (SlLoadedFile) whole = sl_loaded_file_new ();

  g_ptr_array_sort (files, compare_starts);
  if (!check_files (files, error) || !line_up (files, shift, moves, whole->trace, error)
      || !sl_job_reserve (job, bytes_to_combine (files), error))
    return FALSE;
  describe_whole (files, whole->trace);
  note_other_clocks (moves, files->len, whole);
  for (uint32_t i = 0; i < files->len; i++)
    {
      move_texts (&moves[i], whole->trace, name_index);
      move_tracks (&moves[i], whole->trace);
      move_extras (&moves[i], whole->trace);
      move_repairs (&moves[i], whole);
      sl_profile_move (&moves[i].loaded->trace->profile,
                       (SlProfileMove){ moves[i].time, moves[i].track, moves[i].args, moves[i].names }, whole->trace);
    }
  link_steps (moves, files->len);
  sl_parallel_for (files->len, rewrite_spans, moves);
  if (!sl_edges_index (&whole->trace->edges, job, error))
    return FALSE;
  g_ptr_array_set_size (files, 0);
  g_ptr_array_add (files, g_steal_pointer (&whole));
  return TRUE;
}
