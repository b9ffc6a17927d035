/* A bit for each span of a trace. Every row starts a new word. */
#pragma once

#include "base/job.h"
#include "model/trace.h"

typedef struct SlSpanBits
{
  uint64_t **rows; /* one more than the trace has: the last is the end of the words */
  uint32_t n_rows;
} SlSpanBits;

/* All clear. */
SlSpanBits *sl_span_bits_new (const SlTrace *trace, SlJob *job, GError **error);
SlSpanBits *sl_span_bits_ref (SlSpanBits *bits);
void sl_span_bits_unref (SlSpanBits *bits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSpanBits, sl_span_bits_unref)

/* These take one row's words, and the indexes from `first` up to `end`. */
void sl_bits_set (uint64_t *words, uint64_t first, uint64_t end);
uint64_t sl_bits_count (const uint64_t *words, uint64_t first, uint64_t end);

/* The first and the last set bit, or `end` if there is none. */
uint64_t sl_bits_first (const uint64_t *words, uint64_t first, uint64_t end);
uint64_t sl_bits_last (const uint64_t *words, uint64_t first, uint64_t end);

static inline gboolean
sl_bits_get (const uint64_t *words, uint64_t index)
{
  return words[index / 64] >> (index % 64) & 1;
}
