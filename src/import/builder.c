#include "import/builder.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/json/text.h"
#include "model/args.h"

SlBuilder *
sl_builder_new (SlJob *job)
{
  SlBuilder *builder = g_new0 (SlBuilder, 1);

  builder->part = g_new0 (SlLoadedFile, 1);
  builder->part->wall_clock = SL_NO_TIME;
  builder->trace = builder->part->trace = sl_trace_new ();
  builder->job = job;
  builder->start = SL_MAX_TIME;
  builder->end = -SL_MAX_TIME;
  builder->metadata = g_string_new (NULL);
  builder->scratch = g_string_new (NULL);
  builder->args = sl_interner_new ();
  builder->name_index = sl_interner_new ();
  builder->process_index = sl_interner_new ();
  builder->thread_index = sl_interner_new ();
  builder->counter_index = sl_interner_new ();
  builder->arg_keys = sl_interner_new ();
  pthread_mutex_init (&builder->lock, NULL);
  *sl_array_add (&builder->trace->arg_sets) = SL_ARGS_EMPTY;
  return builder;
}

static void
clear_owners (SlBuilder *builder)
{
  for (uint64_t i = 0; i < builder->threads.len; i++)
    {
      SlDraftThread *thread = &builder->threads.items[i];
      sl_draft_row_clear (&thread->spans);
      sl_draft_row_clear (&thread->sample_spans);
      sl_draft_row_clear (&thread->instants);
      sl_array_clear (&thread->marks);
      sl_array_clear (&thread->mark_cpu);
      sl_array_clear (&thread->samples);
      sl_stacks_clear (&thread->stacks);
      sl_stacks_clear (&thread->sample_stacks);
    }
  for (uint64_t i = 0; i < builder->processes.len; i++)
    {
      sl_draft_row_clear (&builder->processes.items[i].instants);
      sl_draft_row_clear (&builder->processes.items[i].global_instants);
      sl_stacks_clear (&builder->processes.items[i].totals);
    }
  for (uint64_t i = 0; i < builder->lanes.len; i++)
    {
      sl_stacks_clear (&builder->lanes.items[i].stacks);
      sl_draft_row_clear (&builder->lanes.items[i].instants);
    }
  for (uint64_t i = 0; i < builder->counters.len; i++)
    sl_array_clear (&builder->counters.items[i].readings);
}

void
sl_builder_free (SlBuilder *builder)
{
  clear_owners (builder);
  sl_array_clear (&builder->threads);
  sl_array_clear (&builder->processes);
  sl_array_clear (&builder->lanes);
  sl_array_clear (&builder->counters);
  sl_array_clear (&builder->async);
  g_free (builder->async_lanes);
  sl_array_clear (&builder->flow_points);
  sl_array_clear (&builder->frames);
  sl_array_clear (&builder->key_stamps);
  sl_interner_free (builder->args);
  sl_interner_free (builder->name_index);
  sl_interner_free (builder->process_index);
  sl_interner_free (builder->thread_index);
  sl_interner_free (builder->counter_index);
  sl_interner_free (builder->arg_keys);
  g_string_free (builder->metadata, TRUE);
  g_string_free (builder->scratch, TRUE);
  pthread_mutex_destroy (&builder->lock);
  g_clear_error (&builder->error);
  sl_loaded_file_free (builder->part);
  g_free (builder);
}

uint32_t
sl_builder_name (SlBuilder *builder, SlText name, SlText cat)
{
  return sl_trace_add_name (builder->trace, builder->name_index, name, cat);
}

static uint32_t
index_of (SlInterner *index, const uint32_t *numbers, size_t n)
{
  return sl_interner_add (index, (SlText){ (const char *) numbers, n * sizeof *numbers }) - 1;
}

uint32_t
sl_builder_process (SlBuilder *builder, SlText pid)
{
  uint32_t text = sl_interner_add (builder->trace->texts, pid);
  uint32_t process = index_of (builder->process_index, &text, 1);

  if (process == builder->processes.len)
    *sl_array_add (&builder->processes)
        = (SlDraftProcess){ .info = { .pid = sl_trace_keep (builder->trace, pid), .labels = "" } };
  return process;
}

uint32_t
sl_builder_thread (SlBuilder *builder, SlText pid, SlText tid)
{
  const uint32_t key[] = { sl_builder_process (builder, pid), sl_interner_add (builder->trace->texts, tid) };
  uint32_t thread = index_of (builder->thread_index, key, G_N_ELEMENTS (key));

  if (thread == builder->threads.len)
    *sl_array_add (&builder->threads)
        = (SlDraftThread){ .info = { .tid = sl_trace_keep (builder->trace, tid), .process = key[0] } };
  return thread;
}

void
sl_builder_add_reading (SlBuilder *builder, uint32_t process, const SlText name_id_series[3], SlReading reading)
{
  SlInterner *texts = builder->trace->texts;
  const uint32_t key[] = { sl_interner_add (texts, name_id_series[0]), sl_interner_add (texts, name_id_series[1]),
                           sl_interner_add (texts, name_id_series[2]), process };
  uint32_t counter = index_of (builder->counter_index, key, G_N_ELEMENTS (key));

  if (counter == builder->counters.len)
    *sl_array_add (&builder->counters)
        = (SlDraftCounter){ .info = { sl_interner_get (texts, key[0]).bytes, sl_interner_get (texts, key[1]).bytes,
                                      sl_interner_get (texts, key[2]).bytes, process } };
  *sl_array_add (&builder->counters.items[counter].readings) = reading;
  builder->processes.items[process].has_events = TRUE;
  sl_builder_cover (builder, reading.time, reading.time);
}

void
sl_builder_add_metadata (SlBuilder *builder, SlText key, SlText json)
{
  if (builder->metadata->len > 0)
    g_string_append_c (builder->metadata, ',');
  sl_json_append_string (builder->metadata, key);
  g_string_append_len (g_string_append_c (builder->metadata, ':'), json.bytes, (gssize) json.length);
}

void
sl_draft_thread_add_backwards (SlDraftThread *thread, SlStack *stack, const SlPackedSpan *spans, uint64_t n)
{
  while ((n = sl_stack_add_backwards (stack, spans, NULL, n)) > 0)
    {
      sl_draft_row_add (&thread->spans, spans[--n], -1);
      thread->out_of_order = TRUE;
    }
}

/* Threads go by their ids, since their indexes depend on the direction in which a profile is read. */
static gboolean
is_earlier (const SlBuilder *builder, SlNotePlace a, SlNotePlace b)
{
  if (a.offset != b.offset)
    return a.offset < b.offset;
  if (a.time != b.time)
    return a.time < b.time;
  if (a.thread == b.thread || MAX (a.thread, b.thread) == SL_NONE)
    return a.thread < b.thread;

  int order = strverscmp (builder->threads.items[a.thread].info.tid, builder->threads.items[b.thread].info.tid);
  return order != 0 ? order < 0 : a.thread < b.thread;
}

void
sl_builder_note (SlBuilder *builder, SlNoteCode code, SlNotePlace place, const char *cause)
{
  SlRepair *repair = &builder->part->repairs[code];

  pthread_mutex_lock (&builder->lock);
  if (repair->count == 0 || is_earlier (builder, place, repair->first))
    {
      repair->first = place;
      repair->cause = cause;
    }
  /* One file is cut once, however many signs of it there are. */
  repair->count = code == SL_NOTE_TRUNCATED ? 1 : repair->count + 1;
  pthread_mutex_unlock (&builder->lock);
}

static uint64_t *
stamp_of (SlBuilder *builder, const SlValue *key)
{
  uint32_t id = sl_interner_add (builder->arg_keys, key->raw);

  while (builder->key_stamps.len <= id)
    *sl_array_add (&builder->key_stamps) = 0;
  return &builder->key_stamps.items[id];
}

static uint32_t
merge_args (SlBuilder *builder, SlText of_begin, SlText of_end)
{
  GString *merged = g_string_append_c (g_string_truncate (builder->scratch, 0), SL_ARGS_JSON);
  SlArgsIter iter;
  SlValue key, value;

  builder->stamp++;
  for (sl_args_iter_init_stored (&iter, of_end.bytes); sl_args_iter_next (&iter, &key, &value);)
    *stamp_of (builder, &key) = builder->stamp;
  for (sl_args_iter_init_stored (&iter, of_begin.bytes); sl_args_iter_next (&iter, &key, &value);)
    if (*stamp_of (builder, &key) != builder->stamp)
      {
        const char *opening_quote = key.raw.bytes - 1;
        g_string_append_c (g_string_append_len (merged, opening_quote, iter.at - opening_quote), ',');
      }
  g_string_append_len (merged, of_end.bytes + 1, (gssize) of_end.length - 1);
  return sl_interner_add (builder->args, (SlText){ merged->str, merged->len });
}

uint32_t
sl_builder_merge_args (SlBuilder *builder, uint32_t of_begin, uint32_t of_end)
{
  if (of_begin == of_end || of_begin == 0 || of_end == 0)
    return MAX (of_begin, of_end);

  pthread_mutex_lock (&builder->lock);
  uint32_t merged
      = merge_args (builder, sl_interner_get (builder->args, of_begin), sl_interner_get (builder->args, of_end));
  pthread_mutex_unlock (&builder->lock);
  return merged % 1024 != 0 || sl_builder_reserve (builder, 0) ? merged : of_begin;
}

gboolean
sl_builder_fail (SlBuilder *builder, GError *error)
{
  pthread_mutex_lock (&builder->lock);
  if (builder->error)
    g_error_free (error);
  else
    builder->error = error;
  builder->failed = TRUE;
  pthread_mutex_unlock (&builder->lock);
  return FALSE;
}

gboolean
sl_builder_reserve (SlBuilder *builder, uint64_t bytes)
{
  GError *error = NULL;

  return !builder->failed && (sl_job_reserve (builder->job, bytes, &error) || sl_builder_fail (builder, error));
}

static gboolean
check_count (SlBuilder *builder, uint64_t count)
{
  return count <= INT32_MAX - (1 << 24)
         || sl_builder_fail (builder,
                             g_error_new_literal (SL_ERROR, SL_ERROR_LIMIT,
                                                  _ ("it has over two billion names, arguments or async events")));
}

gboolean
sl_builder_check_table (SlBuilder *builder, uint64_t entries)
{
  /* A hash table that doubles takes up to this much for each entry, all at once. */
  const uint64_t doubling_bytes = 24;

  return check_count (builder, entries) && sl_builder_reserve (builder, entries * doubling_bytes);
}

gboolean
sl_builder_check (SlBuilder *builder)
{
  if (builder->threads.len > SL_MAX_THREADS)
    return sl_builder_fail (builder, g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                                                  _ ("it has more threads than the limit of %d"), SL_MAX_THREADS));
  return check_count (builder, MAX (builder->trace->arg_sets.len, MAX (builder->async.len, builder->flow_points.len)))
         && sl_builder_check_table (builder, sl_interner_count (builder->args) + 2 * builder->trace->names.len);
}
