/* Prints the percentage of a load that more cores cannot shorten, and then those of its fetching and its merging.
 *
 *   serial FILE
 *
 * The linker puts these functions in place of the parallel loops. They run on one thread, and time each step. */
#include "base/memory.h"
#include "base/parallel.h"
#include "import/load.h"

void timed_for (uint64_t n_tasks, SlTaskFunc func, gpointer data) __asm__("__wrap_sl_parallel_for");
void timed_pipeline (const SlPipeline *pipeline, gpointer data) __asm__("__wrap_sl_parallel_pipeline");

/* Microseconds. `shared` is what other cores could do meanwhile. */
static int64_t shared, fetching, merging;

static int64_t
lap (int64_t *since)
{
  int64_t before = *since;

  *since = g_get_monotonic_time ();
  return *since - before;
}

/* The longest task remains. A loop inside a task runs on one core anyway, unless there is no other task. */
void
timed_for (uint64_t n_tasks, SlTaskFunc func, gpointer data)
{
  int64_t before = shared, now = g_get_monotonic_time (), all = 0, longest = 0;

  for (uint64_t task = 0; task < n_tasks; task++)
    {
      func (task, 0, data);

      int64_t time = lap (&now);
      all += time;
      longest = MAX (longest, time);
    }
  shared = n_tasks > 1 ? before + all - longest : shared;
}

/* Fetching and merging overlap, so the slower of the two remains. */
void
timed_pipeline (const SlPipeline *pipeline, gpointer data)
{
  int64_t start = g_get_monotonic_time (), now = start, fetch = 0, merge = 0;

  for (gboolean go_on = TRUE; go_on && pipeline->fetch (0, data); lap (&now))
    {
      fetch += lap (&now);
      if (pipeline->work)
        pipeline->work (0, data);
      lap (&now);
      go_on = pipeline->merge (0, data);
      merge += lap (&now);
      if (pipeline->after_merge)
        pipeline->after_merge (data);
    }
  shared += now - start - MAX (fetch, merge);
  fetching += fetch;
  merging += merge;
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc == 2, 2);
  sl_memory_init ();
  sl_parallel_set_workers (1);

  int64_t start = g_get_monotonic_time ();
  g_autoptr (SlTrace) trace = sl_load ((const char *const[]){ argv[1], NULL }, NULL, NULL);
  int64_t all = lap (&start) + 1;
  g_print ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", 100 * (all - shared) / all,
           100 * fetching / all, 100 * merging / all);
  return trace == NULL;
}
