/* Excerpts of random profiles: against the whole trace, and sifted while reading against trimmed afterwards. */
#include <sys/mman.h>
#include <unistd.h>

#include "describe.h"
#include "import/less/fate.h"
#include "import/load.h"
#include "profile.h"

enum
{
  THREADS = 2,
  DEEPEST = 9,
  STEPS = 30000,
};

/* Gives a descriptor of the file. */
static int
save (Profile *profile)
{
  g_autoptr (GString) file = finish_profile (profile, 50000);
  int fd = memfd_create ("test", 0);

  g_assert_cmpint (write (fd, file->str, file->len), ==, file->len);
  return fd;
}

/* With even seeds, many spans touch or have no length. */
static int
write_profile (uint32_t seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Profile profile = new_profile (9);
  uint64_t name = add_string (&profile, "work", NULL), starts[THREADS][DEEPEST] = { 0 }, now = 700;
  uint32_t depths[THREADS] = { 0 };

  map_id (&profile, 1, name);
  for (uint32_t step = 0; step < STEPS; step++)
    {
      uint32_t thread = profile.thread = (uint32_t) g_rand_int_range (random, 0, THREADS);

      now += (uint64_t) g_rand_int_range (random, (gint32) (seed % 2), 4);
      if (step % 500 == 499)
        add_event (&profile, name, now, INSTANT);
      if (depths[thread] == 0 || (depths[thread] < DEEPEST && g_rand_boolean (random)))
        starts[thread][depths[thread]++] = now;
      else
        add_event (&profile, name, starts[thread][--depths[thread]], now);
    }
  return save (&profile);
}

static SlTrace *
load (int fd, SlExcerpt excerpt)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  SlTrace *trace = sl_load_less ((const char *const[]){ path, NULL }, (SlLoadOptions){ excerpt }, NULL, NULL);

  sl_trace_assert_invariants (trace);
  return trace;
}

/* A line for each span that the excerpt has, or should have. Gives the self time of all spans in `self`. */
static char *
list_kept (const SlTrace *trace, SlExcerpt excerpt, int64_t *self)
{
  GString *lines = g_string_new (NULL);

  for (uint32_t r = 0; r < trace->rows.len; r++)
    for (SlSpanRef ref = sl_span_ref (r, 0); sl_span_ref_index (ref) < trace->rows.items[r].n_spans; ref++)
      {
        const SlRow *row = &trace->rows.items[r];
        SlSpan span = sl_trace_span (trace, ref);

        *self += sl_trace_self_time (trace, ref);
        if (*sl_trace_name (trace, span)->name != '(' && span.end >= excerpt.range.from
            && span.start <= excerpt.range.to
            && (span.end - span.start >= excerpt.shortest || row->kind == SL_KIND_INSTANT))
          g_string_append_printf (lines, "%u %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                                  row->track, row->depth, span.start, span.end, sl_trace_self_time (trace, ref));
      }
  return g_string_free (lines, FALSE);
}

static void
check_excerpt (int fd, SlExcerpt excerpt)
{
  g_autoptr (SlTrace) whole = load (fd, SL_WHOLE_TRACE), part = load (fd, excerpt);
  int64_t whole_self = 0, part_self = 0;
  g_autofree char *expected = list_kept (whole, excerpt, &whole_self);
  g_autofree char *found = list_kept (part, SL_WHOLE_TRACE, &part_self);

  g_assert_cmpstr (found, ==, expected);
  g_assert_cmpuint (sl_trace_n_spans (part), <=, sl_trace_n_spans (whole));
  g_assert_cmpint (part->duration, ==, whole->duration);
  if (sl_range_is_all (excerpt.range))
    g_assert_cmpint (part_self, ==, whole_self);
  if (!sl_range_is_all (excerpt.range) && excerpt.shortest > 0)
    return;

  SlLoadedFile trimmed = { whole };
  g_assert_true (sl_loaded_file_trim (&trimmed, excerpt, NULL, NULL));
  g_assert_cmpuint (part->notes.len, ==, 1);
  g_assert_cmpuint (part->notes.items[0].count, ==, trimmed.repairs[part->notes.items[0].code].count);

  g_autofree char *sifted_rows = describe_rows (part);
  g_autofree char *trimmed_rows = describe_rows (whole);
  g_assert_cmpstr (sifted_rows, ==, trimmed_rows);
}

static void
test_random_profiles (void)
{
  static const SlExcerpt excerpts[] = {
    { { 0, INT64_MAX }, 2 }, { { 0, INT64_MAX }, 12 }, { { 0, INT64_MAX }, 400 },
    { { 20000, 30000 } },    { { 5000, INT64_MAX } },  { { 0, 0 } },
    { { 900000, 900001 } },  { { 9000, 33333 }, 25 },
  };

  for (uint32_t seed = 0; seed < 4; seed++)
    {
      int fd = write_profile (seed);

      for (size_t i = 0; i < G_N_ELEMENTS (excerpts); i++)
        check_excerpt (fd, excerpts[i]);
      close (fd);
    }
}

/* The parent comes first, so its child is read before it. */
static void
test_out_of_order (void)
{
  Profile profile = new_profile (9);
  uint64_t name = add_string (&profile, "work", NULL);

  map_id (&profile, 1, name);
  add_event (&profile, name, 0, 100);
  add_event (&profile, name, 60, 90);

  int fd = save (&profile);
  g_autoptr (SlTrace) trace = load (fd, (SlExcerpt){ { 0, 50 } });
  g_assert_cmpint (sl_trace_self_time (trace, sl_span_ref (0, 0)), ==, 70);
  close (fd);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/excerpt/random-profiles", test_random_profiles);
  g_test_add_func ("/excerpt/out-of-order", test_out_of_order);
  return g_test_run ();
}
