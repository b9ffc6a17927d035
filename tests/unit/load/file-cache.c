/* The advice for a file that is read backwards. */
#include "base/file-cache.h"

#define MIB (UINT64_C (1) << 20)

/* The steps are as uneven as those between a profile's pages of events. */
static void
check_walk (uint64_t size, int32_t largest_step)
{
  uint64_t fetched = size > 8 * MIB ? size / MIB * MIB - 8 * MIB : 0, forgotten = size;

  for (uint64_t to = size, from; to > 0; to = from)
    {
      uint64_t step = (uint64_t) g_test_rand_int_range (1, largest_step);
      from = to - MIN (to, step);

      SlCacheAdvice advice = sl_cache_advice_backwards (from, to);
      g_assert_cmpuint (advice.fetch_to, ==, fetched);
      fetched = advice.fetch_from;
      g_assert_true (fetched == 0 || fetched + 8 * MIB <= from);
      g_assert_cmpuint (fetched + 9 * MIB, >, from);
      if (advice.forget_from > 0)
        {
          g_assert_cmpuint (advice.forget_from, >=, to + 16 * MIB);
          forgotten = MIN (forgotten, advice.forget_from);
        }
      g_assert_cmpuint (forgotten, <=, from + 32 * MIB + (uint64_t) largest_step);
    }
  g_assert_cmpuint (fetched, ==, 0);
}

static void
test_backwards (void)
{
  check_walk (1000, 100);
  check_walk (9 * MIB + 1, 100000);
  check_walk (300 * MIB + 12345, 300000);
  check_walk (20480 * MIB, 50 << 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/file-cache/backwards", test_backwards);
  return g_test_run ();
}
