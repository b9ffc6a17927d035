#include "model/row.h"

#include "base/memory.h"

const char *
sl_kind_name (SlKind kind)
{
  static const char *const names[SL_N_KINDS] = { "thread", "async", "instant", "sample", "total" };

  return names[kind];
}

void
sl_row_clear (SlRow *row)
{
  g_clear_pointer (&row->spans, sl_free);
  g_clear_pointer (&row->cpu, sl_free);
  g_clear_pointer (&row->threads, sl_free);
}

uint64_t
sl_row_count_started (const SlRow *row, int64_t time)
{
  uint64_t low = 0, high = row->n_spans;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sl_row_start (row, middle) <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

uint64_t
sl_row_first_reaching (const SlRow *row, int64_t time)
{
  uint64_t low = 0, high = row->n_spans;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sl_row_end (row, middle) < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
