/* How a row stores its spans: in blocks of 256, each field as a column of only as many bytes as the block needs. Code
 * outside the model and import/ uses only the size and the summary of a block. */
#pragma once

#include "base/memory.h"
#include "model/packed-span.h"

enum
{
  SL_BLOCK_SHIFT = 8,
  SL_BLOCK_SPANS = 1 << SL_BLOCK_SHIFT,
  SL_NAME_SET_WORDS = 8,
};

/* A set of names, by the low bits of their ids. So it may seem to have a name that it lacks, but never the reverse. */
typedef struct
{
  uint64_t words[SL_NAME_SET_WORDS];
} SlNameSet;

static inline void
sl_name_set_add (SlNameSet *set, uint32_t name)
{
  set->words[name / 64 % SL_NAME_SET_WORDS] |= UINT64_C (1) << name % 64;
}

static inline gboolean
sl_name_sets_meet (const SlNameSet *a, const SlNameSet *b)
{
  uint64_t common = 0;

  for (uint32_t i = 0; i < SL_NAME_SET_WORDS; i++)
    common |= a->words[i] & b->words[i];
  return common != 0;
}

/* What a query can tell of some spans without reading them. */
typedef struct
{
  int64_t longest;
  SlNameSet names;
} SlBlockSummary;

typedef enum
{
  SL_STORED_START, /* counted from the block's */
  SL_STORED_LENGTH,
  SL_STORED_NAME, /* twice the id, plus one for an unfinished span */
  SL_STORED_ARGS, /* 0 for none, else counted from `args_before` */
  SL_N_STORED,
} SlStored;

typedef struct
{
  int64_t start;
  uint64_t offset;              /* in `bytes` */
  int16_t columns[SL_N_STORED]; /* from there to where slot 0 is, or would be */
  uint8_t widths[SL_N_STORED];
  uint32_t args_before;
  SlBlockSummary summary;
} SlBlock;

/* All zeroes is empty. Span `i` is in slot `i + skew` of all blocks' slots, so the first block may be short too. */
typedef struct
{
  SL_ARRAY (SlBlock) list;
  SL_ARRAY (uint8_t) bytes; /* with room to read a whole word at any of them */
  uint64_t n_spans;
  uint32_t skew;
} SlBlocks;

/* Adds `n` spans in order of time. Only the last call may give a number that does not fill its blocks. */
void sl_blocks_append (SlBlocks *blocks, const SlPackedSpan *spans, uint64_t n);

/* The same for a row that is filled from its end: the latest span comes first. It cannot be read until it is turned. */
void sl_blocks_prepend (SlBlocks *blocks, const SlPackedSpan *spans, uint64_t n);
void sl_blocks_turn (SlBlocks *blocks);

void sl_blocks_shift (SlBlocks *blocks, int64_t time);

/* Gives back the room to grow. */
void sl_blocks_shrink (SlBlocks *blocks);
void sl_blocks_clear (SlBlocks *blocks);

/* One column of one block, ready for a loop. */
typedef struct
{
  const uint8_t *bytes;
  int64_t first, width;
  uint64_t mask;
} SlStoredColumn;

G_ALWAYS_INLINE static inline SlStoredColumn
sl_block_column (const SlBlocks *blocks, const SlBlock *block, SlStored field)
{
  static const uint64_t masks[]
      = { 0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF, UINT64_MAX };

  return (SlStoredColumn){ blocks->bytes.items + block->offset, block->columns[field], block->widths[field],
                           masks[block->widths[field]] };
}

G_ALWAYS_INLINE static inline const uint8_t *
sl_stored_address (SlStoredColumn column, uint32_t slot)
{
  return column.bytes + (column.first + slot * column.width);
}

G_ALWAYS_INLINE static inline uint64_t
sl_stored_value (SlStoredColumn column, uint32_t slot)
{
  uint64_t word;

  memcpy (&word, sl_stored_address (column, slot), sizeof word);
  return GUINT64_FROM_LE (word) & column.mask;
}

static inline const SlBlock *
sl_blocks_find (const SlBlocks *blocks, uint64_t index)
{
  return &blocks->list.items[(index + blocks->skew) >> SL_BLOCK_SHIFT];
}

static inline uint32_t
sl_blocks_slot (const SlBlocks *blocks, uint64_t index)
{
  return (index + blocks->skew) % SL_BLOCK_SPANS;
}

G_ALWAYS_INLINE static inline uint64_t
sl_blocks_value (const SlBlocks *blocks, uint64_t index, SlStored field)
{
  return sl_stored_value (sl_block_column (blocks, sl_blocks_find (blocks, index), field),
                          sl_blocks_slot (blocks, index));
}
