#include "query/filter/span-bits.h"

static uint64_t
row_words (const SlRow *row)
{
  return (row->n_spans + 63) / 64;
}

SlSpanBits *
sl_span_bits_new (const SlTrace *trace, SlJob *job, GError **error)
{
  uint64_t n_words = 0;

  for (uint64_t row = 0; row < trace->rows.len; row++)
    n_words += row_words (&trace->rows.items[row]);
  if (!sl_job_reserve (job, (n_words + trace->rows.len) * sizeof (uint64_t), error))
    return NULL;

  SlSpanBits *bits = g_atomic_rc_box_new (SlSpanBits);
  bits->n_rows = (uint32_t) trace->rows.len;
  bits->rows = sl_new (uint64_t *, bits->n_rows + 1);
  bits->rows[0] = sl_new0 (uint64_t, n_words);
  for (uint32_t row = 0; row < bits->n_rows; row++)
    bits->rows[row + 1] = bits->rows[row] + row_words (&trace->rows.items[row]);
  return bits;
}

SlSpanBits *
sl_span_bits_ref (SlSpanBits *bits)
{
  return g_atomic_rc_box_acquire (bits);
}

static void
clear_bits (gpointer data)
{
  SlSpanBits *bits = data;

  sl_free (bits->rows[0]);
  sl_free (bits->rows);
}

void
sl_span_bits_unref (SlSpanBits *bits)
{
  if (bits)
    g_atomic_rc_box_release_full (bits, clear_bits);
}

/* The bits of word number `word` that lie from `first` up to `end`. */
static inline uint64_t
mask_of (uint64_t word, uint64_t first, uint64_t end)
{
  uint64_t from_first = word == first / 64 ? UINT64_MAX << (first % 64) : UINT64_MAX;

  return word == end / 64 ? from_first & ~(UINT64_MAX << (end % 64)) : from_first;
}

void
sl_bits_set (uint64_t *words, uint64_t first, uint64_t end)
{
  for (uint64_t word = first / 64; first < end && word * 64 < end; word++)
    words[word] |= mask_of (word, first, end);
}

uint64_t
sl_bits_count (const uint64_t *words, uint64_t first, uint64_t end)
{
  uint64_t count = 0;

  for (uint64_t word = first / 64; first < end && word * 64 < end; word++)
    if (words[word] != 0)
      count += __builtin_popcountll (words[word] & mask_of (word, first, end));
  return count;
}

uint64_t
sl_bits_first (const uint64_t *words, uint64_t first, uint64_t end)
{
  for (uint64_t word = first / 64; first < end && word * 64 < end; word++)
    if (words[word] != 0 && (words[word] & mask_of (word, first, end)) != 0)
      return word * 64 + __builtin_ctzll (words[word] & mask_of (word, first, end));
  return end;
}

uint64_t
sl_bits_last (const uint64_t *words, uint64_t first, uint64_t end)
{
  for (uint64_t word = (end + 63) / 64; first < end && word-- > first / 64;)
    if (words[word] != 0 && (words[word] & mask_of (word, first, end)) != 0)
      return word * 64 + 63 - __builtin_clzll (words[word] & mask_of (word, first, end));
  return end;
}
