#include "base/error.h"
#include "query/keys/key-cache.h"
#include "random-trace.h"

static const char *const KEYS[] = { "detail", "name", "arg.n", "arg.b", "thread", "depth" };
G_STATIC_ASSERT (G_N_ELEMENTS (KEYS) > SL_CACHED_KEYS);

/* The caller's reference keeps other values from getting the same address. */
static gboolean
is_reused (const SlTrace *trace, const SlKeyValues *values)
{
  g_autoptr (SlKeyValues) again = sl_key_cache_get (trace, values->key->text, NULL, NULL);

  return again == values;
}

static void
test_reuse_lasts_while_held (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (1, 100);
  g_autoptr (SlTrace) other = sl_random_trace (1, 100);
  g_autoptr (SlKeyValues) unheld = sl_key_cache_get (trace, "arg.n", NULL, NULL);

  g_assert_false (is_reused (trace, unheld));
  sl_key_cache_hold (trace);
  sl_key_cache_hold (trace);
  sl_key_cache_hold (other);

  g_autoptr (SlKeyValues) values = sl_key_cache_get (trace, "arg.\"n\"", NULL, NULL);
  g_assert_true (is_reused (trace, values));
  g_assert_false (is_reused (other, values));
  sl_key_cache_release (trace);
  g_assert_true (is_reused (trace, values));
  sl_key_cache_release (trace);
  g_assert_false (is_reused (trace, values));
}

static void
test_least_recent_goes (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (2, 100);
  SlKeyValues *values[SL_CACHED_KEYS + 1];

  sl_key_cache_hold (trace);
  for (uint32_t i = 0; i <= SL_CACHED_KEYS; i++)
    {
      values[i] = sl_key_cache_get (trace, KEYS[i], NULL, NULL);
      g_assert_true (is_reused (trace, values[0]));
    }
  for (uint32_t i = 2; i <= SL_CACHED_KEYS; i++)
    g_assert_true (is_reused (trace, values[i]));
  g_assert_false (is_reused (trace, values[1]));
  for (uint32_t i = 0; i <= SL_CACHED_KEYS; i++)
    sl_key_values_unref (values[i]);
}

static void
test_failure_is_not_kept (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (3, 1000);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (GError) cancelled = NULL;
  g_autoptr (GError) unknown = NULL;

  sl_key_cache_hold (trace);
  g_cancellable_cancel (cancellable);
  g_assert_null (sl_key_cache_get (trace, "arg.n", job, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (sl_key_cache_get (trace, "no such key", NULL, &unknown));
  g_assert_error (unknown, SL_ERROR, SL_ERROR_USAGE);

  g_autoptr (SlKeyValues) values = sl_key_cache_get (trace, "arg.n", NULL, NULL);
  g_autoptr (SlKeyValues) fresh = sl_key_values_new (trace, "arg.n", NULL, NULL);
  g_assert_cmpuint (sl_key_values_count (values), ==, sl_key_values_count (fresh));
}

static void
note_freed (gpointer is_freed)
{
  *(gboolean *) is_freed = TRUE;
}

static void
test_trace_is_not_kept (void)
{
  SlTrace *trace = sl_random_trace (4, 100);
  gboolean is_freed = FALSE;

  g_ptr_array_add (trace->arg_stores, g_bytes_new_with_free_func ("", 0, note_freed, &is_freed));
  sl_key_cache_hold (trace);
  sl_key_values_unref (sl_key_cache_get (trace, "detail", NULL, NULL));
  sl_trace_unref (trace);
  g_assert_true (is_freed);
}

static gpointer
ask_for_keys (gpointer trace)
{
  for (uint32_t i = 0; i < 60; i++)
    {
      const char *key = KEYS[i % G_N_ELEMENTS (KEYS)];

      sl_key_cache_hold (trace);
      g_autoptr (SlKeyValues) values = sl_key_cache_get (trace, key, NULL, NULL);
      sl_key_cache_release (trace);
      g_assert_cmpstr (values->key->text, ==, key);
      g_assert_cmpuint (sl_key_values_of (values, sl_span_ref (0, 0)), <, sl_key_values_count (values));
    }
  return NULL;
}

static void
test_threads_share_it (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (5, 1000);
  GThread *threads[4];

  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, ask_for_keys, trace);
  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/key-cache/reuse-lasts-while-held", test_reuse_lasts_while_held);
  g_test_add_func ("/key-cache/least-recent-goes", test_least_recent_goes);
  g_test_add_func ("/key-cache/failure-is-not-kept", test_failure_is_not_kept);
  g_test_add_func ("/key-cache/trace-is-not-kept", test_trace_is_not_kept);
  g_test_add_func ("/key-cache/threads-share-it", test_threads_share_it);
  return g_test_run ();
}
