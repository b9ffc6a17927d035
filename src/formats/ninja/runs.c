#include "formats/ninja/runs.h"

#include "base/sort.h"

#define SECOND INT64_C (1000000000)

/* A quicker step may just have copied or linked an old file, with its date. */
#define LEAST_DATING_STEP (SECOND / 10)

/* What is known of the run at hand. */
typedef struct
{
  int64_t date, end;
} Run;

static int64_t
trusted_date (const SlNinjaLine *line)
{
  return line->end - line->start >= LEAST_DATING_STEP ? line->date : 0;
}

static void
take_in (Run *run, const SlNinjaLine *line)
{
  *run = (Run){ MAX (run->date, trusted_date (line)), MAX (run->end, line->end) };
}

/* Lines are in the order in which their steps ended, and a run makes an output once. Its first step may end later than
 * all of the run before, and then only its date tells. */
static gboolean
starts_run (const Run *run, const SlNinjaLine *line, gboolean is_repeated)
{
  return line->follows_header || is_repeated || line->end < run->end
         || (run->date > 0 && line->start <= run->end
             && trusted_date (line) - line->end + line->start > run->date + run->end);
}

/* Compacting leaves one line for each output, in no order. So where no output has come twice yet, a run that would
 * start before the one before it has ended shows it. Gives the number of lines up to the end of the last such. */
static uint64_t
split_in_order (SlNinjaLines *lines, uint32_t n_paths)
{
  sl_autofree uint32_t *last_run = sl_new0 (uint32_t, n_paths);
  Run run = { 0 }, before = { 0 };
  gboolean has_repeats = FALSE, is_impossible = FALSE;
  uint64_t n_compacted = 0;

  for (uint32_t i = 0, number = 0; i < lines->len; i++)
    {
      SlNinjaLine *line = &lines->items[i];

      if (starts_run (&run, line, last_run[line->output] == number))
        {
          before = run.date > 0 ? run : before;
          run = (Run){ 0 };
          is_impossible = FALSE;
          number++;
        }
      take_in (&run, line);
      has_repeats |= last_run[line->output] != 0;
      is_impossible |= trusted_date (line) > 0 && trusted_date (line) < before.date + before.end / 2
                       && run.date < before.date + before.end / 2;

      /* Steps too quick to tell stay with the compacted ones before them. */
      gboolean is_trailing = n_compacted > 0 && n_compacted == i && run.date == 0 && !line->follows_header;
      n_compacted = (is_impossible || is_trailing) && !has_repeats ? i + 1 : n_compacted;
      line->run = last_run[line->output] = number;
    }
  return n_compacted;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gint
compare_dates (gconstpointer a, gconstpointer b, gpointer data)
{
  return COMPARE (((const SlNinjaLine *) a)->date, ((const SlNinjaLine *) b)->date);
}

static gint
compare_steps (gconstpointer one, gconstpointer other, gpointer data)
{
  const SlNinjaLine *a = one, *b = other;

  return a->run != b->run       ? COMPARE (a->run, b->run)
         : a->end != b->end     ? COMPARE (a->end, b->end)
         : a->start != b->start ? COMPARE (a->start, b->start)
                                : COMPARE (a->command, b->command);
}

/* A run is over when the next starts. The later lines keep their runs, whose numbers are greater. */
static void
split_by_date (SlNinjaLines *lines, uint64_t n)
{
  Run run = { 0 };

  sl_sort_items (lines->items, n, sizeof *lines->items, compare_dates, NULL);
  for (uint32_t i = 0, number = 0; i < n; i++)
    {
      SlNinjaLine *line = &lines->items[i];

      if (line->date > run.date + MAX (run.end, SECOND))
        {
          run.end = 0;
          number++;
        }
      run = (Run){ line->date, MAX (run.end, line->end) };
      line->run = number;
      line->is_compacted = TRUE;
    }
  for (uint64_t i = n; i < lines->len; i++)
    lines->items[i].run += (uint32_t) n;
}

/* No output is written after its step ends, so the latest of the dates that agree is the nearest. */
static int64_t
date_of (const SlNinjaLine *lines, uint64_t n)
{
  sl_autofree SlNinjaLine *sorted = memcpy (sl_new (SlNinjaLine, n), lines, n * sizeof *lines);
  uint64_t first = 0;

  sl_sort_items (sorted, n, sizeof *sorted, compare_dates, NULL);
  while (first + 1 < n && sorted[first].date == 0)
    first++;

  uint64_t middle = (first + n) / 2, last = middle;
  while (last + 1 < n && sorted[last + 1].date <= sorted[middle].date + SECOND / 20)
    last++;
  return sorted[last].date;
}

void
sl_ninja_find_runs (SlSink *sink, SlNinjaLines *lines, uint32_t n_paths)
{
  split_by_date (lines, split_in_order (lines, n_paths));
  sl_sort_items (lines->items, lines->len, sizeof *lines->items, compare_steps, NULL);
  for (uint64_t first = 0, end, index = 0; first < lines->len; first = end, index++)
    {
      uint32_t n_steps = 1;

      for (end = first + 1; end < lines->len && lines->items[end].run == lines->items[first].run; end++)
        n_steps += !sl_ninja_is_same_step (&lines->items[end - 1], &lines->items[end]);
      sl_sink_add_run (sink, date_of (lines->items + first, end - first), lines->items[end - 1].end, n_steps);
      for (uint64_t i = first; i < end; i++)
        lines->items[i].run = (uint32_t) index;
    }
}
