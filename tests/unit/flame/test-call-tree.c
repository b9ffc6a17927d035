/* The call tree, read through its folded stacks. */
#include "base/error.h"
#include "base/parallel.h"
#include "flame-support.h"

#define NESTED                                                                                                         \
  "[{'ph':'X','name':'main','cat':'app','ts':0,'dur':100},"                                                            \
  "{'ph':'X','name':'parse','cat':'lib','ts':10,'dur':50,'args':{'detail':'a.c'}},"                                    \
  "{'ph':'X','name':'lex','cat':'app','ts':20,'dur':10},"                                                              \
  "{'ph':'X','name':'parse','cat':'lib','ts':70,'dur':20,'args':{'detail':'main'}},"                                   \
  "{'ph':'i','name':'retain','ts':25},{'ph':'i','name':'retain','ts':30},{'ph':'i','name':'retain','ts':65},"          \
  "{'ph':'i','name':'mark','s':'g','ts':25},"                                                                          \
  "{'ph':'b','name':'load','cat':'io','id':1,'ts':5},{'ph':'e','name':'load','cat':'io','id':1,'ts':45}]"

static const struct
{
  const char *filter, *keys;
  SlWeight weight;
  const char *folded;
} examples[] = {
  { NULL, "name", SL_WEIGHT_TIME, "main 30000\nmain;parse 60000\nmain;parse;lex 10000\n" },
  { "not name=parse", "name", SL_WEIGHT_TIME, "main 90000\nmain;lex 10000\n" },
  { "not name=main", "name", SL_WEIGHT_TIME, "parse 60000\nparse;lex 10000\n" },
  { NULL, "detail", SL_WEIGHT_TIME, "main 30000\nmain;a.c 40000\nmain;a.c;lex 10000\nmain;main 20000\n" },
  { "depth<2", "name,detail", SL_WEIGHT_TIME, "main 30000\nmain;parse a.c 50000\nmain;parse main 20000\n" },
  { "cat=io", "name", SL_WEIGHT_TIME, "load 40000\n" },
  { NULL, "name", SL_WEIGHT_COUNT,
    "main 1\nmain;parse 2\nmain;parse;lex 1\nmain;parse;lex;retain 2\nmain;retain 1\nmark 1\n" },
  { "name=retain or name=parse", "name", SL_WEIGHT_COUNT, "parse 2\nparse;retain 2\nretain 1\n" },
  { "kind=instant", "name", SL_WEIGHT_COUNT, "mark 1\nretain 3\n" },
  { "kind=instant", "name", SL_WEIGHT_TIME, "" },
  { "name=nothing", "name", SL_WEIGHT_TIME, "" },
};

static void
test_examples (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (NESTED);

  for (size_t i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autoptr (SlCallTree) tree = tree_of (trace, examples[i].filter, examples[i].keys, examples[i].weight);
      g_autofree char *folded = folded_text (tree, FALSE);
      g_assert_cmpstr (folded, ==, examples[i].folded);
    }
}

static void
assert_like_plain (const SlScope *scope, const char *const *keys, SlWeight weight)
{
  g_autoptr (SlCallTree) tree = sl_call_tree_new (scope, NULL, keys, weight, NULL, NULL);
  g_autoptr (GHashTable) expected = plain_stacks (scope, keys, weight);
  g_autofree char *folded = folded_text (tree, FALSE);
  char *rest = folded;

  for (char *line; (line = strsep (&rest, "\n")) && *line;)
    {
      char *space = strrchr (line, ' ');
      *space = '\0';

      const int64_t *self = g_hash_table_lookup (expected, line);
      g_assert_cmpint (g_ascii_strtoll (space + 1, NULL, 10), ==, self ? *self : 0);
      g_assert_true (g_hash_table_remove (expected, line));
    }
  g_assert_cmpuint (g_hash_table_size (expected), ==, 0);
}

static void
test_random (void)
{
  static const char *const filters[] = { NULL, "cat=c0", "not name=a", "dur>5us or kind=instant", "has:arg.f" };
  static const char *const keys[][3] = { { "name" }, { "arg.f" }, { "cat", "arg.f" } };

  for (uint32_t seed = 0; seed < 60; seed++)
    {
      g_autoptr (SlTrace) trace = random_trace (seed, 600);
      g_autoptr (SlScope) whole = sl_scope_new (trace, filters[seed % G_N_ELEMENTS (filters)], NULL, NULL);
      g_autoptr (SlScope) part
          = sl_scope_narrow (whole, (SlRange){ 1000 * seed, 300500 + 500 * seed }, (uint32_t[]){ 0 }, 1);

      assert_like_plain (whole, keys[seed % G_N_ELEMENTS (keys)], seed % 2);
      assert_like_plain (part, keys[seed % G_N_ELEMENTS (keys)], seed % 2);
    }
}

/* Large enough to be cut into slices, whose trees are merged. */
static void
test_threads (void)
{
  g_autoptr (SlTrace) trace = random_trace (1, 800000);
  g_autoptr (SlScope) scope = sl_scope_new (trace, "not name=a", NULL, NULL);

  for (SlWeight weight = SL_WEIGHT_TIME; weight <= SL_WEIGHT_COUNT; weight++)
    {
      sl_parallel_set_workers (1);
      g_autoptr (SlCallTree) alone = tree_of (trace, NULL, "arg.f", weight);
      sl_parallel_set_workers (5);
      g_autoptr (SlCallTree) together = tree_of (trace, NULL, "arg.f", weight);
      g_autofree char *expected = folded_text (alone, FALSE), *folded = folded_text (together, FALSE);

      g_assert_true (g_str_equal (folded, expected));
    }
  assert_like_plain (scope, (const char *const[]){ "cat", NULL }, SL_WEIGHT_TIME);
  sl_parallel_set_workers (0);
}

static void
test_samples (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("traces/node.cpuprofile");
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);

  g_assert_cmpint (tree->kind, ==, SL_KIND_SAMPLE);
  g_assert_cmpint (tree->nodes[SL_CALL_ROOT].total, >, 0);
  assert_like_plain (tree->scope, (const char *const *) tree->keys, SL_WEIGHT_TIME);
}

static void
test_base (void)
{
  g_autoptr (SlTrace) before = sl_test_trace ("[{'ph':'X','name':'a','ts':0,'dur':9},"
                                              "{'ph':'X','name':'gone','ts':1,'dur':2}]");
  g_autoptr (SlTrace) after = sl_test_trace ("[{'ph':'X','name':'new','pid':7,'ts':1,'dur':3},"
                                             "{'ph':'X','name':'a','pid':7,'ts':0,'dur':8}]");
  g_autoptr (SlCallTree) tree = compared_tree (before, after, "name");
  g_autofree char *folded = folded_text (tree, FALSE);

  g_assert_cmpstr (folded, ==, "a 7000 5000\na;gone 2000 0\na;new 0 3000\n");
}

static void
test_base_in_other_unit (void)
{
  g_autoptr (SlTrace) before = sl_test_load ("cases/swift-counters.txt");
  g_autoptr (SlTrace) after = sl_test_trace (NESTED);
  g_autoptr (SlScope) base = sl_scope_new (before, NULL, NULL, NULL);
  g_autoptr (SlScope) scope = sl_scope_new (after, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (sl_call_tree_new (scope, base, (const char *const[]){ "name", NULL }, SL_WEIGHT_TIME, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_INPUT);
}

static void
test_sums_saturate (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'a','tid':1,'ts':0,'dur':4e15},"
                                             "{'ph':'X','name':'a','tid':2,'ts':0,'dur':4e15},"
                                             "{'ph':'X','name':'a','tid':3,'ts':0,'dur':4e15}]");
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);

  g_assert_cmpint (tree->nodes[SL_CALL_ROOT].total, ==, INT64_MAX);
}

static void
test_cancel (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (NESTED);
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (sl_call_tree_new (scope, scope, (const char *const[]){ "name", NULL }, SL_WEIGHT_TIME, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/call-tree/examples", test_examples);
  g_test_add_func ("/call-tree/random", test_random);
  g_test_add_func ("/call-tree/threads", test_threads);
  g_test_add_func ("/call-tree/samples", test_samples);
  g_test_add_func ("/call-tree/base", test_base);
  g_test_add_func ("/call-tree/base-in-other-unit", test_base_in_other_unit);
  g_test_add_func ("/call-tree/sums-saturate", test_sums_saturate);
  g_test_add_func ("/call-tree/cancel", test_cancel);
  return g_test_run ();
}
