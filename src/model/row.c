#include "model/row.h"

#include "base/memory.h"

const char *
sl_kind_name (SlKind kind)
{
  static const char *const names[SL_N_KINDS] = { "thread", "async", "instant", "sample", "total", "step" };

  return names[kind];
}

void
sl_row_clear (SlRow *row)
{
  sl_blocks_clear (&row->blocks);
  g_clear_pointer (&row->cpu, sl_free);
  g_clear_pointer (&row->threads, sl_free);
}

/* How many of the `n` spans from `first` are in its block. */
static inline uint32_t
count_in_block (const SlRow *row, uint64_t first, uint64_t n)
{
  return (uint32_t) MIN (n, SL_BLOCK_SPANS - sl_blocks_slot (&row->blocks, first));
}

/* The next block may lie before this one in memory, where the processor does not look by itself. */
G_ALWAYS_INLINE static inline void
prefetch_next_block (const SlRow *row, uint64_t first, uint32_t n)
{
  const uint32_t per_line = 16;

  for (uint64_t i = first + SL_BLOCK_SPANS; i < MIN (first + SL_BLOCK_SPANS + n, row->n_spans); i += per_line)
    sl_row_prefetch (row, i);
  __builtin_prefetch (sl_blocks_find (&row->blocks, MIN (first + 2 * SL_BLOCK_SPANS, row->n_spans - 1)));
}

static inline void
read_in_block (const SlRow *row, uint64_t first, uint32_t n, SlSpan *restrict spans)
{
  const SlBlock *block = sl_blocks_find (&row->blocks, first);
  const SlStoredColumn starts = sl_block_column (&row->blocks, block, SL_STORED_START);
  const SlStoredColumn lengths = sl_block_column (&row->blocks, block, SL_STORED_LENGTH);
  const SlStoredColumn names = sl_block_column (&row->blocks, block, SL_STORED_NAME);
  const SlStoredColumn sets = sl_block_column (&row->blocks, block, SL_STORED_ARGS);
  const uint32_t slot = sl_blocks_slot (&row->blocks, first), args_before = block->args_before;
  const int64_t start = block->start;

  /* Two loops, so that each has the registers that it needs. */
  for (uint32_t i = 0; i < n; i++)
    {
      spans[i].start = start + (int64_t) sl_stored_value (starts, slot + i);
      spans[i].end = spans[i].start + (int64_t) sl_stored_value (lengths, slot + i);
    }
  for (uint32_t i = 0; i < n; i++)
    {
      uint32_t name = (uint32_t) sl_stored_value (names, slot + i), args = (uint32_t) sl_stored_value (sets, slot + i);

      spans[i].name = name >> 1;
      spans[i].args = args + (args_before & -(uint32_t) (args != 0));
      spans[i].unfinished = name & 1;
    }
}

void
sl_row_read (const SlRow *row, uint64_t first, uint64_t n, SlSpan *spans)
{
  for (uint32_t count; n > 0; first += count, spans += count, n -= count)
    {
      count = count_in_block (row, first, n);
      prefetch_next_block (row, first, count);
      read_in_block (row, first, count, spans);
    }
}

void
sl_row_map_names (const SlRow *row, uint64_t first, uint64_t n, const uint32_t *table, uint8_t *restrict values)
{
  for (uint32_t count; n > 0; first += count, values += count, n -= count)
    {
      const SlStoredColumn names = sl_block_column (&row->blocks, sl_blocks_find (&row->blocks, first), SL_STORED_NAME);
      const uint32_t slot = sl_blocks_slot (&row->blocks, first);

      count = count_in_block (row, first, n);
      for (uint32_t i = 0; i < count; i++)
        values[i] = (uint8_t) table[sl_stored_value (names, slot + i) >> 1];
    }
}

uint64_t
sl_row_count_started (const SlRow *row, int64_t time)
{
  const SlBlocks *blocks = &row->blocks;
  uint64_t low = 0, high = blocks->list.len;

  /* Most searches are for an edge of the whole trace. */
  if (high == 0 || time < blocks->list.items[0].start)
    return 0;
  if (time >= sl_row_start (row, row->n_spans - 1))
    return row->n_spans;

  /* First among the blocks, whose starts lie close together. */
  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(blocks->list.items[middle].start <= time ? &low : &high) = middle;
    }
  low = MAX (low * SL_BLOCK_SPANS, blocks->skew) - blocks->skew;
  high = MIN (high * SL_BLOCK_SPANS - blocks->skew, row->n_spans);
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

/* Of the spans that start before `time`, only the last can reach it. */
uint64_t
sl_row_first_reaching (const SlRow *row, int64_t time)
{
  uint64_t n_before = time > INT64_MIN ? sl_row_count_started (row, time - 1) : 0;

  return n_before - (n_before > 0 && sl_row_end (row, n_before - 1) >= time);
}
