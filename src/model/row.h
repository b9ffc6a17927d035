/* Spans, and the rows that hold them.
 *
 * A row's spans are sorted and disjoint, though they may touch and may have no length. Rows form stacks: a row of
 * depth 0 starts one, and each following row of the next depth holds the children of the row before it. A span's
 * parent is the last span of the row above that starts at or before it. So nothing stores a parent or a self time. */
#pragma once

#include "model/block.h"
#include "model/track.h"

typedef enum
{
  SL_KIND_THREAD,
  SL_KIND_ASYNC,
  SL_KIND_INSTANT,
  SL_KIND_SAMPLE,
  SL_KIND_TOTAL,
  SL_KIND_STEP,
  SL_N_KINDS,
} SlKind;

/* "thread", "async", and so on. */
const char *sl_kind_name (SlKind kind);

/* A copy of a span. Nothing outside a row points into it, so that the row is free to store its spans in any way. */
typedef struct
{
  int64_t start, end;
  uint32_t name, args;
  gboolean unfinished;
} SlSpan;

/* The columns `blocks`, `cpu` and `threads` are private to this file, row.c and import/, which fills them. */
typedef struct
{
  SlBlocks blocks;
  uint64_t n_spans;  /* never 0 */
  int64_t *cpu;      /* NULL, or each span's CPU time, −1 where unknown */
  uint32_t *threads; /* NULL, or each span's thread, on tracks that several threads write to */
  uint32_t track;
  uint32_t depth;
  SlKind kind;
} SlRow;

/* Frees the columns. */
void sl_row_clear (SlRow *row);

static inline SlPackedSpan
sl_span_pack (SlSpan span)
{
  return (SlPackedSpan){ span.start, span.end,
                         sl_label (span.name, span.args) | (span.unfinished ? SL_UNFINISHED : 0) };
}

G_ALWAYS_INLINE static inline int64_t
sl_row_start (const SlRow *row, uint64_t index)
{
  return sl_blocks_find (&row->blocks, index)->start + (int64_t) sl_blocks_value (&row->blocks, index, SL_STORED_START);
}

G_ALWAYS_INLINE static inline int64_t
sl_row_end (const SlRow *row, uint64_t index)
{
  return sl_row_start (row, index) + (int64_t) sl_blocks_value (&row->blocks, index, SL_STORED_LENGTH);
}

/* The fields that the caller does not use cost nothing. */
G_ALWAYS_INLINE static inline SlSpan
sl_row_span (const SlRow *row, uint64_t index)
{
  uint32_t name = (uint32_t) sl_blocks_value (&row->blocks, index, SL_STORED_NAME);
  uint32_t args = (uint32_t) sl_blocks_value (&row->blocks, index, SL_STORED_ARGS);

  return (SlSpan){ sl_row_start (row, index), sl_row_end (row, index), name >> 1,
                   args + (sl_blocks_find (&row->blocks, index)->args_before & -(uint32_t) (args != 0)), name & 1 };
}

/* Copies out `n` neighbours, in a third of the time that it takes one by one. */
void sl_row_read (const SlRow *row, uint64_t first, uint64_t n, SlSpan *spans);

/* Looks up the name of each of `n` neighbours in `table`. */
void sl_row_map_names (const SlRow *row, uint64_t first, uint64_t n, const uint32_t *table, uint8_t *values);

/* The summary of the block that holds a span, and the index of the first span after that block. */
static inline const SlBlockSummary *
sl_row_summary (const SlRow *row, uint64_t index, uint64_t *end)
{
  *end = MIN (index - sl_blocks_slot (&row->blocks, index) + SL_BLOCK_SPANS, row->n_spans);
  return &sl_blocks_find (&row->blocks, index)->summary;
}

/* Says that a span will soon be read. gcc drops the call, as one with no effect, unless it is inlined early. */
G_ALWAYS_INLINE static inline void
sl_row_prefetch (const SlRow *row, uint64_t index)
{
  const SlBlock *block = sl_blocks_find (&row->blocks, index);

  for (SlStored field = 0; field < SL_N_STORED; field++)
    __builtin_prefetch (
        sl_stored_address (sl_block_column (&row->blocks, block, field), sl_blocks_slot (&row->blocks, index)));
}

/* A span's CPU time, or −1 if it is unknown. */
static inline int64_t
sl_row_cpu (const SlRow *row, uint64_t index)
{
  return row->cpu ? row->cpu[index] : -1;
}

/* Whether each span has a thread of its own, instead of its track's. */
static inline gboolean
sl_row_has_threads (const SlRow *row)
{
  return row->threads != NULL;
}

/* Only for a row that has threads. */
static inline uint32_t
sl_row_thread (const SlRow *row, uint64_t index)
{
  return row->threads[index];
}

/* The number of spans that start at or before `time`. */
uint64_t sl_row_count_started (const SlRow *row, int64_t time);

/* The index of the first span that ends at or after `time`, or n_spans. */
uint64_t sl_row_first_reaching (const SlRow *row, int64_t time);

/* One span of a trace: the row's index in the upper 24 bits, the span's index in the rest. */
typedef uint64_t SlSpanRef;

#define SL_NO_SPAN UINT64_MAX
#define SL_MAX_ROWS ((1u << 24) - 1)

static inline SlSpanRef
sl_span_ref (uint32_t row, uint64_t index)
{
  return (uint64_t) row << 40 | index;
}

static inline uint32_t
sl_span_ref_row (SlSpanRef ref)
{
  return (uint32_t) (ref >> 40);
}

static inline uint64_t
sl_span_ref_index (SlSpanRef ref)
{
  return ref & ((UINT64_C (1) << 40) - 1);
}

/* Reads a stretch of a row in order. Its fields are private, and one that is all zeros is done. */
typedef struct
{
  const SlRow *row;
  SlSpanRef ref, end;
} SlCursor;

/* From `first`, a place in `row` or its end, to before the index `end`. It is done at once unless `end` is greater. */
static inline SlCursor
sl_row_cursor (const SlRow *row, SlSpanRef first, uint64_t end)
{
  return (SlCursor){ row, first, sl_span_ref (sl_span_ref_row (first), end) };
}

static inline gboolean
sl_cursor_done (const SlCursor *cursor)
{
  return cursor->ref >= cursor->end;
}

/* The span that sl_cursor_next() will give. */
static inline SlSpanRef
sl_cursor_ref (const SlCursor *cursor)
{
  return cursor->ref;
}

/* The start of that span. The cursor must not be done. */
static inline int64_t
sl_cursor_peek_start (const SlCursor *cursor)
{
  return sl_row_start (cursor->row, sl_span_ref_index (cursor->ref));
}

/* Gives a span and moves past it. The cursor must not be done. */
G_ALWAYS_INLINE static inline SlSpan
sl_cursor_next (SlCursor *cursor)
{
  return sl_row_span (cursor->row, sl_span_ref_index (cursor->ref++));
}

/* For code that takes turns among many cursors, which is more than the processor follows by itself. */
G_ALWAYS_INLINE static inline void
sl_cursor_prefetch (const SlCursor *cursor)
{
  const uint64_t every = 16;

  if (cursor->ref % every == 0 && cursor->ref + 2 * every < cursor->end)
    sl_row_prefetch (cursor->row, sl_span_ref_index (cursor->ref) + 2 * every);
}
