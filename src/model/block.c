#include "model/block.h"

#include "base/bits.h"

static uint8_t
bytes_for (uint64_t greatest)
{
  return greatest == 0 ? 0 : (uint8_t) (8 - __builtin_clzll (greatest) / 8);
}

/* Some spans in order of time: each is `step` after the one before in memory. */
typedef struct
{
  const SlPackedSpan *first;
  int64_t n, step;
} Spans;

G_ALWAYS_INLINE static inline void
measure (SlBlock *block, Spans spans)
{
  uint32_t names = 0, args_before = UINT32_MAX, last_args = 0;
  int64_t longest = 0;
  uint8_t seen[64 * SL_NAME_SET_WORDS] = { 0 }; /* setting bits would have each span wait for the one before */

  for (int64_t i = 0; i < spans.n; i++)
    {
      const SlPackedSpan *span = &spans.first[i * spans.step];

      longest = MAX (longest, span->end - span->start);
      names |= (uint32_t) span->label;
      seen[span->label % sizeof seen] = 1;
      args_before = MIN (args_before, sl_packed_args (span) - 1);
      last_args = MAX (last_args, sl_packed_args (span));
    }
  for (uint32_t word = 0; word < SL_NAME_SET_WORDS; word++)
    block->summary.names.words[word] = sl_gather_bits (seen + 64 * word);
  block->start = spans.first->start;
  block->summary.longest = longest;
  block->args_before = last_args > 0 ? args_before : 0;
  block->widths[SL_STORED_START]
      = bytes_for ((uint64_t) (spans.first[(spans.n - 1) * spans.step].start - block->start));
  block->widths[SL_STORED_LENGTH] = bytes_for ((uint64_t) longest);
  block->widths[SL_STORED_NAME] = bytes_for (names << 1 | names >> 31);
  block->widths[SL_STORED_ARGS] = bytes_for (last_args - block->args_before);
}

G_ALWAYS_INLINE static inline uint64_t
stored (const SlBlock *block, const SlPackedSpan *span, SlStored field)
{
  uint32_t name = (uint32_t) span->label;

  return field == SL_STORED_START    ? (uint64_t) (span->start - block->start)
         : field == SL_STORED_LENGTH ? (uint64_t) (span->end - span->start)
         : field == SL_STORED_NAME   ? name << 1 | name >> 31
                                     : MAX (sl_packed_args (span), block->args_before) - block->args_before;
}

/* Each value is written as a whole word, and the next writes over what is too much. */
G_ALWAYS_INLINE static inline void
write_column (SlBlocks *blocks, SlBlock *block, Spans spans, SlStored field)
{
  uint8_t *at = blocks->bytes.items + blocks->bytes.len;
  const uint64_t width = block->widths[field];

  block->columns[field] = (int16_t) (blocks->bytes.len - block->offset);
  blocks->bytes.len += spans.n * width;
#pragma GCC unroll 4
  for (int64_t i = 0; i < spans.n; i++, at += width)
    memcpy (at, &(uint64_t){ GUINT64_TO_LE (stored (block, &spans.first[i * spans.step], field)) }, sizeof (uint64_t));
}

G_ALWAYS_INLINE static inline void
add_block (SlBlocks *blocks, Spans spans)
{
  SlBlock block = { .offset = blocks->bytes.len };
  uint64_t width = 0;

  measure (&block, spans);
  for (SlStored field = 0; field < SL_N_STORED; field++)
    width += block.widths[field];
  sl_array_reserve (&blocks->bytes, blocks->bytes.len + spans.n * width + sizeof (uint64_t));
  write_column (blocks, &block, spans, SL_STORED_START);
  write_column (blocks, &block, spans, SL_STORED_LENGTH);
  write_column (blocks, &block, spans, SL_STORED_NAME);
  write_column (blocks, &block, spans, SL_STORED_ARGS);
  memset (blocks->bytes.items + blocks->bytes.len, 0, sizeof (uint64_t));
  *sl_array_add (&blocks->list) = block;
  blocks->n_spans += spans.n;
}

void
sl_blocks_append (SlBlocks *blocks, const SlPackedSpan *spans, uint64_t n)
{
  for (uint64_t first = 0; first < n; first += SL_BLOCK_SPANS)
    add_block (blocks, (Spans){ spans + first, (int64_t) MIN (n - first, SL_BLOCK_SPANS), 1 });
}

void
sl_blocks_prepend (SlBlocks *blocks, const SlPackedSpan *spans, uint64_t n)
{
  for (uint64_t first = 0; first < n; first += SL_BLOCK_SPANS)
    {
      int64_t count = (int64_t) MIN (n - first, SL_BLOCK_SPANS);

      add_block (blocks, (Spans){ spans + first + count - 1, count, -1 });
    }
}

void
sl_blocks_turn (SlBlocks *blocks)
{
  SlBlock *list = blocks->list.items;

  for (uint64_t i = 0, n = blocks->list.len; i < n / 2; i++)
    {
      SlBlock low = list[i];

      list[i] = list[n - 1 - i];
      list[n - 1 - i] = low;
    }
  blocks->skew = (uint32_t) (blocks->list.len * SL_BLOCK_SPANS - blocks->n_spans);
  for (SlStored field = 0; field < SL_N_STORED && blocks->skew > 0; field++)
    list->columns[field] = (int16_t) (list->columns[field] - (int32_t) blocks->skew * list->widths[field]);
}

void
sl_blocks_shift (SlBlocks *blocks, int64_t time)
{
  for (uint64_t i = 0; i < blocks->list.len; i++)
    blocks->list.items[i].start += time;
}

void
sl_blocks_shrink (SlBlocks *blocks)
{
  blocks->list.capacity = blocks->list.len;
  blocks->list.items = sl_renew (SlBlock, blocks->list.items, blocks->list.capacity);
  blocks->bytes.capacity = blocks->bytes.len + sizeof (uint64_t);
  blocks->bytes.items = sl_renew (uint8_t, blocks->bytes.items, blocks->bytes.capacity);
}

void
sl_blocks_clear (SlBlocks *blocks)
{
  sl_free (blocks->list.items);
  sl_free (blocks->bytes.items);
  *blocks = (SlBlocks){ 0 };
}
