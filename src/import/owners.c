/* Moves processes, threads and counters into the trace, named and in the order to show them. */
#include "import/stages.h"

static gint
compare_numbers (int64_t a, int64_t b)
{
  return (a > b) - (a < b);
}

/* Ids that are numbers come first, by value. */
static gint
compare_ids (const char *a, const char *b)
{
  size_t length_a = strlen (a), length_b = strlen (b);
  gboolean number_a = strspn (a, "0123456789") == length_a, number_b = strspn (b, "0123456789") == length_b;

  if (number_a != number_b)
    return number_b - number_a;
  return number_a && length_a != length_b ? compare_numbers ((int64_t) length_a, (int64_t) length_b) : strcmp (a, b);
}

static gint
compare_processes (gconstpointer a, gconstpointer b)
{
  const SlProcess *first = &(*(SlDraftProcess *const *) a)->info, *second = &(*(SlDraftProcess *const *) b)->info;
  gint order = compare_numbers (first->sort_index, second->sort_index);

  return order ? order : compare_ids (first->pid, second->pid);
}

static gint
compare_threads (gconstpointer a, gconstpointer b)
{
  const SlThread *first = &(*(SlDraftThread *const *) a)->info, *second = &(*(SlDraftThread *const *) b)->info;
  gint order = compare_numbers (first->process, second->process);

  order = order ? order : compare_numbers (first->sort_index, second->sort_index);
  return order ? order : compare_ids (first->tid, second->tid);
}

/* Scripts match these names, so they are not translated. */
static const char *
stand_in_name (SlTrace *trace, const char *word, const char *id)
{
  g_autofree char *name = g_strconcat (word, *id ? " " : "", id, NULL);

  return sl_trace_keep (trace, sl_text (name));
}

static void
list_processes (SlBuilder *builder)
{
  g_autoptr (GPtrArray) listed = g_ptr_array_new ();

  for (uint64_t i = 0; i < builder->threads.len; i++)
    builder->processes.items[builder->threads.items[i].info.process].has_events |= builder->threads.items[i].has_events;
  for (uint64_t i = 0; i < builder->processes.len; i++)
    if (builder->processes.items[i].has_events)
      g_ptr_array_add (listed, &builder->processes.items[i]);
  g_ptr_array_sort (listed, compare_processes);
  for (uint32_t i = 0; i < listed->len; i++)
    {
      SlDraftProcess *process = g_ptr_array_index (listed, i);
      process->final_index = i;
      process->info.named = process->info.name && *process->info.name;
      if (!process->info.named)
        process->info.name = stand_in_name (builder->trace, "Process", process->info.pid);
      *sl_array_add (&builder->trace->processes) = process->info;
    }
}

static void
list_threads (SlBuilder *builder)
{
  g_autoptr (GPtrArray) listed = g_ptr_array_new ();

  for (uint64_t i = 0; i < builder->threads.len; i++)
    {
      SlDraftThread *thread = &builder->threads.items[i];
      thread->final_index = SL_NONE;
      thread->info.process = builder->processes.items[thread->info.process].final_index;
      if (thread->has_events)
        g_ptr_array_add (listed, thread);
    }
  g_ptr_array_sort (listed, compare_threads);
  for (uint32_t i = 0; i < listed->len; i++)
    {
      SlDraftThread *thread = g_ptr_array_index (listed, i);
      thread->final_index = i;
      thread->info.named = thread->info.name && *thread->info.name;
      if (!thread->info.named)
        thread->info.name = stand_in_name (builder->trace, "Thread", thread->info.tid);
      *sl_array_add (&builder->trace->threads) = thread->info;
    }
}

static gint
compare_readings (gconstpointer a, gconstpointer b, gpointer data)
{
  return compare_numbers (((const SlReading *) a)->time, ((const SlReading *) b)->time);
}

static gint
compare_counters (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlCounter *first = a, *second = b;
  gint order = compare_numbers (first->process, second->process);

  order = order ? order : strcmp (first->name, second->name);
  order = order ? order : compare_ids (first->id, second->id);
  return order ? order : strcmp (first->series, second->series);
}

static void
list_counter (SlBuilder *builder, SlDraftCounter *draft)
{
  SlCounter counter = draft->info;

  g_qsort_with_data (draft->readings.items, (gint) draft->readings.len, sizeof (SlReading), compare_readings, NULL);
  counter.process = builder->processes.items[counter.process].final_index;
  counter.n_samples = draft->readings.len;
  counter.times = sl_new (int64_t, counter.n_samples);
  counter.values = sl_new (double, counter.n_samples);
  for (uint64_t i = 0; i < counter.n_samples; i++)
    {
      counter.times[i] = draft->readings.items[i].time - builder->start;
      counter.values[i] = draft->readings.items[i].value;
    }
  sl_array_clear (&draft->readings);
  *sl_array_add (&builder->trace->counters) = counter;
}

void
sl_build_owners (SlBuilder *builder)
{
  SlTrace *trace = builder->trace;

  list_processes (builder);
  list_threads (builder);
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    trace->tallies.items[i].process = builder->processes.items[trace->tallies.items[i].process].final_index;
  for (uint64_t i = 0; i < builder->counters.len; i++)
    if (sl_builder_reserve (builder, builder->counters.items[i].readings.len * sizeof (SlReading)))
      list_counter (builder, &builder->counters.items[i]);
  if (trace->counters.len > 0)
    g_qsort_with_data (trace->counters.items, (gint) trace->counters.len, sizeof (SlCounter), compare_counters, NULL);
}
