/* Rows in blocks, against the plain array of spans that they were made from. */
#include "model/row.h"

static uint64_t
random_bits (GRand *random, uint32_t n)
{
  return ((uint64_t) g_rand_int (random) << 32 | g_rand_int (random)) & ((UINT64_C (1) << n) - 1);
}

/* The seed chooses how wide each field is. The widest times are those of the last span alone. */
static SlPackedSpan *
random_spans (uint32_t seed, uint64_t n)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  SlPackedSpan *spans = g_new (SlPackedSpan, n);
  int64_t now = 0;

  for (uint64_t i = 0; i < n; i++)
    {
      uint32_t time_bits = i + 1 == n && seed % 2 ? 60 : seed % 48;
      uint32_t args = g_rand_boolean (random) ? 0 : UINT32_MAX - (uint32_t) random_bits (random, seed % 33);
      int64_t start = now + (int64_t) random_bits (random, time_bits);

      now = start + (int64_t) random_bits (random, time_bits);
      spans[i] = (SlPackedSpan){ start, now, sl_label ((uint32_t) random_bits (random, seed * 7 % 33), args) };
    }
  return spans;
}

static void
check_searches (const SlRow *row, const SlPackedSpan *spans, int64_t time)
{
  uint64_t n_started = 0, n_over = 0;

  for (uint64_t i = 0; i < row->n_spans; i++)
    {
      n_started += spans[i].start <= time;
      n_over += spans[i].end < time;
    }
  g_assert_cmpuint (sl_row_count_started (row, time), ==, n_started);
  g_assert_cmpuint (sl_row_first_reaching (row, time), ==, n_over);
}

/* Takes `blocks`. */
static void
check_row (SlBlocks blocks, const SlPackedSpan *spans, uint64_t n)
{
  SlRow row = { blocks, blocks.n_spans };
  g_autofree SlSpan *read = g_new (SlSpan, n);

  sl_blocks_shrink (&row.blocks);
  g_assert_cmpuint (row.n_spans, ==, n);
  sl_row_read (&row, 0, n / 3, read);
  sl_row_read (&row, n / 3, n - n / 3, read + n / 3);
  for (uint64_t i = 0, end; i < n; i++)
    {
      const SlPackedSpan alone = sl_span_pack (sl_row_span (&row, i)), together = sl_span_pack (read[i]);
      const SlBlockSummary *summary = sl_row_summary (&row, i, &end);
      SlNameSet name = { 0 };

      g_assert_cmpmem (&alone, sizeof alone, &spans[i], sizeof alone);
      g_assert_cmpmem (&together, sizeof together, &spans[i], sizeof together);
      sl_name_set_add (&name, read[i].name);
      g_assert_true (sl_name_sets_meet (&summary->names, &name) && summary->longest >= read[i].end - read[i].start);
      g_assert_true (i < end && end <= MIN (n, i + SL_BLOCK_SPANS));
      check_searches (&row, spans, spans[i].start - (int64_t) (i % 2));
      check_searches (&row, spans, spans[i].end + (int64_t) (i % 2));
    }
  sl_row_clear (&row);
}

static void
test_both_directions (void)
{
  static const uint64_t lengths[] = { 1, 255, 256, 257, 512, 700, 2 };

  for (uint32_t seed = 0; seed < 100; seed++)
    {
      uint64_t n = lengths[seed % G_N_ELEMENTS (lengths)];
      g_autofree SlPackedSpan *spans = random_spans (seed, n);
      g_autofree SlPackedSpan *reversed = g_new (SlPackedSpan, n);
      SlBlocks forwards = { 0 }, backwards = { 0 };

      for (uint64_t i = 0; i < n; i++)
        reversed[n - 1 - i] = (SlPackedSpan){ spans[i].start - 5, spans[i].end - 5, spans[i].label };
      sl_blocks_append (&forwards, spans, n);
      sl_blocks_prepend (&backwards, reversed, n);
      sl_blocks_turn (&backwards);
      sl_blocks_shift (&backwards, 5);
      check_row (forwards, spans, n);
      check_row (backwards, spans, n);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blocks/both-directions", test_both_directions);
  return g_test_run ();
}
