/* Profiles that are long enough to be nested in several runs when they are read forwards. */
#include "base/error.h"
#include "describe.h"
#include "import/nest/post-order.h"
#include "profile.h"

enum
{
  THREADS = 2,
  NAMES = 5,
  DEEPEST = 12,
  PAGE_BYTES = 100003,
};

/* Its virtual ids below NAMES are names, and each of those is also the argument of the id NAMES higher. */
static Profile
named_profile (uint32_t version)
{
  Profile profile = new_profile (version);

  for (uint64_t i = 0; i < NAMES; i++)
    {
      map_id (&profile, i, add_string (&profile, (char[]){ (char) ('a' + i), '\0' }, NULL));
      map_id (&profile, NAMES + i, add_string (&profile, "@|@", (uint64_t[]){ 0, i }));
    }
  return profile;
}

typedef struct
{
  uint64_t now, starts[DEEPEST];
  uint32_t depth;
  uint32_t floor; /* the depth below which no span ends for now, so that some outlast several runs */
  uint64_t n_spans;
} Thread;

static uint32_t
pick (GRand *random, uint32_t n)
{
  return (uint32_t) g_rand_int_range (random, 0, (gint32) n);
}

static void
end_span (const Profile *profile, Thread *thread, GRand *random)
{
  add_event (profile, pick (random, 2 * NAMES), thread->starts[--thread->depth], thread->now);
  thread->n_spans++;
}

/* The clock moves in one step of `coarseness`, so spans share their edges, and many have no length. */
static void
take_step (const Profile *profile, Thread *thread, GRand *random, uint32_t coarseness)
{
  thread->now += pick (random, coarseness) == 0;
  if (pick (random, SL_POST_ORDER_RUN) == 0)
    thread->floor = pick (random, DEEPEST / 2);
  if (pick (random, 100) == 0)
    add_event (profile, pick (random, 2 * NAMES), thread->now, pick (random, 2) ? INSTANT : INTEGER);
  if (thread->depth <= thread->floor || (thread->depth < DEEPEST && pick (random, 2)))
    thread->starts[thread->depth++] = thread->now;
  else
    end_span (profile, thread, random);
}

static uint64_t
count_spans (const SlTrace *trace)
{
  uint64_t n = 0;

  for (uint32_t r = 0; r < trace->rows.len; r++)
    n += trace->rows.items[r].kind == SL_KIND_INSTANT ? 0 : trace->rows.items[r].n_spans;
  return n;
}

static void
test_random_trees (void)
{
  for (uint32_t seed = 0; seed < 4; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      Profile profile = named_profile (8 + seed % 2);
      Thread threads[THREADS] = { 0 };
      uint64_t n_spans = 0;

      for (uint32_t step = 0; step < 7 * THREADS * SL_POST_ORDER_RUN; step++)
        {
          profile.thread = pick (random, THREADS);
          take_step (&profile, &threads[profile.thread], random, 1 + seed * seed);
        }
      for (profile.thread = 0; profile.thread < THREADS; n_spans += threads[profile.thread++].n_spans)
        while (threads[profile.thread].depth > 0)
          end_span (&profile, &threads[profile.thread], random);

      g_autoptr (SlTrace) trace = load_in_pages (&profile, PAGE_BYTES, NULL);
      g_assert_cmpuint (trace->notes.len, ==, 0);
      g_assert_cmpuint (count_spans (trace), ==, n_spans);
    }
}

/* Span i lasts from 10 i + 10 to 10 i + 20. Gives the last end. */
static uint64_t
add_leaves (const Profile *profile, uint64_t from, uint64_t n)
{
  for (uint64_t i = from; i < from + n; i++)
    add_event (profile, i % NAMES, 10 * i + 10, 10 * i + 20);
  return 10 * (from + n) + 10;
}

static void
assert_row_lengths (const SlTrace *trace, const char *expected)
{
  g_autoptr (GString) lengths = g_string_new (NULL);

  for (uint32_t r = 0; r < trace->rows.len; r++)
    g_string_append_printf (lengths, "%u:%" G_GUINT64_FORMAT " ", trace->rows.items[r].depth,
                            trace->rows.items[r].n_spans);
  g_assert_cmpstr (g_strchomp (lengths->str), ==, expected);
}

/* So many spans move down that they are copied in pieces. */
static void
test_late_parents (void)
{
  Profile profile = named_profile (9);
  uint64_t end = add_leaves (&profile, 0, 300000);

  add_event (&profile, 0, 110, end);
  end = add_leaves (&profile, 300000, 7);
  add_event (&profile, 1, 1, end + 1);
  /* This one takes whole rows. */
  add_event (&profile, 2, 0, add_leaves (&profile, 300008, 100000));

  g_autoptr (SlTrace) trace = load_in_pages (&profile, PAGE_BYTES, NULL);
  assert_row_lengths (trace, "0:1 1:100001 2:18 3:299990");
}

/* A span of no length, where one parent ends and the next starts, belongs to the one that it was written before. A
 * run may end on either side of it. */
static void
test_edge_between_runs (gconstpointer belongs_to_next)
{
  for (uint32_t n = SL_POST_ORDER_RUN - 2; n <= SL_POST_ORDER_RUN; n++)
    {
      Profile profile = named_profile (9);
      uint64_t edge = add_leaves (&profile, 0, n) + 10;

      if (!belongs_to_next)
        add_event (&profile, 0, edge, edge);
      add_event (&profile, 1, 0, edge);
      if (belongs_to_next)
        add_event (&profile, 0, edge, edge);
      add_event (&profile, 2, edge, add_leaves (&profile, n + 2, 2 * SL_POST_ORDER_RUN));

      g_autoptr (SlTrace) trace = load_in_pages (&profile, PAGE_BYTES, NULL);
      g_autofree char *expected = g_strdup_printf ("0:2 1:%u", n + 1 + 2 * SL_POST_ORDER_RUN);
      assert_row_lengths (trace, expected);
    }
}

/* The last span starts inside the first, which is in an earlier run, and encloses the others. */
static void
test_overlap_between_runs (void)
{
  Profile profile = named_profile (9);

  add_event (&profile, 0, 15, add_leaves (&profile, 0, 2 * SL_POST_ORDER_RUN) + 5);

  g_autoptr (SlTrace) trace = load_in_pages (&profile, PAGE_BYTES, NULL);
  g_autofree char *notes = describe_notes (trace);
  assert_row_lengths (trace, "0:1 0:1 1:32767");
  g_assert_cmpstr (notes, ==, "overlap×1");
}

/* Read backwards, the first span is met 3,000 levels down, and belongs just under the `depth` outermost. */
static void
test_long_climbs (void)
{
  const uint64_t n = 3000;

  for (uint64_t depth = n - 2050; depth <= n - 2046; depth++)
    {
      Profile profile = named_profile (9);

      add_event (&profile, 0, 10 * depth - 5, 10 * depth - 4);
      for (uint64_t level = n; level-- > 0;)
        add_event (&profile, 1, 10 * level, 20 * n - level);

      g_autoptr (SlTrace) trace = load_in_pages (&profile, PAGE_BYTES, NULL);
      g_assert_cmpuint (trace->rows.len, ==, n);
      g_assert_cmpuint (trace->rows.items[depth].n_spans, ==, 2);
    }
}

static void
test_too_deep (void)
{
  const uint64_t n = 1000001;
  g_autoptr (GError) error = NULL;
  Profile profile = named_profile (8);

  for (uint64_t i = 1; i <= n; i++)
    add_event (&profile, 0, n - i, n + i);
  g_assert_null (load_in_pages (&profile, PAGE_BYTES, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/runs/random-trees", test_random_trees);
  g_test_add_func ("/runs/late-parents", test_late_parents);
  g_test_add_data_func ("/runs/edge/earlier", GINT_TO_POINTER (FALSE), test_edge_between_runs);
  g_test_add_data_func ("/runs/edge/later", GINT_TO_POINTER (TRUE), test_edge_between_runs);
  g_test_add_func ("/runs/overlap", test_overlap_between_runs);
  g_test_add_func ("/runs/long-climbs", test_long_climbs);
  g_test_add_func ("/runs/too-deep", test_too_deep);
  return g_test_run ();
}
