/* Regular expressions: what they match, their budget, and cancelling them. */
#include <pthread.h>

#include "base/error.h"
#include "query/filter/pattern.h"
#include "query/scope/scope.h"
#include "support.h"

static void
test_agrees_with_gregex (void)
{
  static const char *const patterns[] = { "",   "^a.c$",  "^\\w+$", "(?i)É",          "(a)(b)\\2",
                                          "^b", "(?m)^b", "c$",     "\\bmap<(?!int)", "\\((?:[^()]|(?R))*\\)" };
  static const char *const texts[] = { "", "aéc", "a\rc", "abb", "a\nb", "c\r\n", "std::map<é>", "map<int>", "f((x))" };

  for (size_t p = 0; p < G_N_ELEMENTS (patterns); p++)
    {
      SlPattern *pattern = sl_pattern_new (patterns[p], NULL);
      SlPatternBudget budget;

      sl_pattern_budget_init (&budget, NULL);
      for (size_t t = 0; t < G_N_ELEMENTS (texts); t++)
        g_assert_cmpint (sl_pattern_matches (pattern, sl_text (texts[t]), &budget), ==,
                         g_regex_match_simple (patterns[p], texts[t], 0, 0));
      sl_pattern_free (pattern);
    }
}

/* Spans whose name and detail are `length` times "a" and then a number. Each has a child. */
static SlTrace *
trace_of_runs (uint32_t n_spans, size_t length)
{
  g_autofree char *run = g_strnfill (length, 'a');
  g_autoptr (GString) json = g_string_new ("[");

  for (uint32_t i = 0; i < n_spans; i++)
    g_string_append_printf (json,
                            "%s{'ph':'X','name':'%s%u','ts':%u,'dur':2,'args':{'detail':'%s%u'}},"
                            "{'ph':'X','name':'child','ts':%u,'dur':1}",
                            i > 0 ? "," : "", run, i, 2 * i, run, i, 2 * i);
  return sl_test_trace (g_string_append_c (json, ']')->str);
}

static void
assert_refused (const SlTrace *trace, const char *subject, const char *pattern)
{
  g_autofree char *filter = g_strdup_printf ("%s\"%s\"", subject, pattern);
  g_autoptr (GError) error = NULL;

  g_assert_null (sl_scope_new (trace, filter, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
  g_assert_nonnull (strstr (error->message, pattern));
}

/* No one of these values is too much by itself. */
static void
test_many_costly_values (void)
{
  g_autoptr (SlTrace) trace = trace_of_runs (1000, 18);

  assert_refused (trace, "name~", "(a+)+$");
  assert_refused (trace, "detail!~", "(a+)+$");
  assert_refused (trace, "under~", "(a+)+$");
}

/* No one starting place is too much by itself. */
static void
test_one_long_value (void)
{
  g_autoptr (SlTrace) trace = trace_of_runs (1, 200000);

  assert_refused (trace, "arg.detail~", "a*[bc]");
}

static void
test_sound_patterns_cost_nothing (void)
{
  g_autofree char *text = g_strnfill (1000000, 'a');
  SlPattern *pattern = sl_pattern_new ("a[bc]|a$", NULL);
  SlPatternBudget budget;

  sl_pattern_budget_init (&budget, NULL);
  g_assert_true (sl_pattern_matches (pattern, sl_text (text), &budget));
  g_assert_cmpuint (budget.extra_steps, ==, 0);
  sl_pattern_free (pattern);
}

typedef struct
{
  const SlPatternBudget *budget;
  GCancellable *cancellable;
} Canceller;

static gpointer
cancel_once_under_way (gpointer data)
{
  const Canceller *canceller = data;

  while (canceller->budget->extra_steps == 0)
    g_thread_yield ();
  g_cancellable_cancel (canceller->cancellable);
  return NULL;
}

static void
test_cancelled_within_a_match (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  SlPattern *pattern = sl_pattern_new ("(a+)+$", NULL);
  SlPatternBudget budget;
  Canceller canceller = { &budget, cancellable };
  pthread_t thread;

  sl_pattern_budget_init (&budget, job);
  g_assert_cmpint (pthread_create (&thread, NULL, cancel_once_under_way, &canceller), ==, 0);
  g_assert_false (sl_pattern_matches (pattern, SL_TEXT ("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"), &budget));
  pthread_join (thread, NULL);
  g_assert_false (budget.ran_out);
  g_assert_false (sl_pattern_matches (pattern, SL_TEXT ("a"), &budget));
  sl_pattern_free (pattern);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pattern/agrees-with-gregex", test_agrees_with_gregex);
  g_test_add_func ("/pattern/many-costly-values", test_many_costly_values);
  g_test_add_func ("/pattern/one-long-value", test_one_long_value);
  g_test_add_func ("/pattern/sound", test_sound_patterns_cost_nothing);
  g_test_add_func ("/pattern/cancelled", test_cancelled_within_a_match);
  return g_test_run ();
}
