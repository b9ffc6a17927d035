/* Small measureme profiles, healthy and damaged. */
#include "base/error.h"
#include "describe.h"
#include "model/args.h"
#include "profile.h"

/* Pages of 7 bytes split every record. */
static SlTrace *
load_profile (Profile *profile, GError **error)
{
  return load_in_pages (profile, 7, error);
}

static void
test_healthy (gconstpointer version)
{
  const uint64_t late = UINT64_C (5000000000000);
  Profile profile = new_profile (GPOINTER_TO_UINT (version));
  uint64_t kind = add_string (&profile, "Query", NULL), label = add_string (&profile, "typeck", NULL);
  uint64_t item = add_string (&profile, "café", NULL);

  map_id (&profile, 0xFF, kind);
  map_id (&profile, 0xFF, label);
  map_id (&profile, METADATA_ID,
          add_string (&profile, "{\"process_id\":7,\"cmd\":\"rustc caf\\u{e9}\\'s/a.rs --crate-name demo \"}", NULL));
  add_event (&profile, add_string (&profile, "@|@", (uint64_t[]){ 0xFF, item }), late + 1000, late + 2000);
  add_event (&profile, add_string (&profile, "x@|1|@", (uint64_t[]){ label, item }), late + 2000, late + 3000);
  add_event (&profile, label, late + 3000, INSTANT);
  add_event (&profile, label, 20, INTEGER);
  add_event (&profile, label, 22, INTEGER);
  add_event (&profile, 99, late, late + 9000);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *all = describe_all (trace);
  g_assert_cmpstr (
      all, ==,
      "{\"process_id\":7,\"cmd\":\"rustc café's/a.rs --crate-name demo \"}\nns 5000000000000 9000\n"
      "Thread 1 0: <unknown> 0-9 Query 1 -1{}\n"
      "Thread 1 1: typeck 1-2 Query 1 -1{\"arg0\":\"café\"} xtypeck 2-3 Query 1 -1{\"arg0\":\"1\",\"arg1\":\"café\"}\n"
      "Thread 1 0: typeck @3 Query 1 -1{}\ntally typeck=42\n");
  g_assert_cmpstr (trace->tracks.items[0].name, ==, "demo");
}

static void
test_out_of_order (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));
  uint64_t a = add_string (&profile, "a", NULL);

  map_id (&profile, METADATA_ID,
          add_string (&profile, "{\"counter\":{\"name\":\"instructions:u\",\"units\":[[\"instructions\",1]]}}", NULL));
  add_event (&profile, a, 0, 9000);
  add_event (&profile, a, 1000, 2000);
  add_event (&profile, a, 8000, 12000);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *rows = describe_rows (trace);
  g_assert_cmpstr (rows, ==, "Thread 1 0: a 0-9\nThread 1 1: a 1-2\nThread 1 0: a 8-12");
  g_assert_cmpstr (trace->unit, ==, "instructions");
}

static void
test_killed (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));

  add_event (&profile, FIRST_CONCRETE_ID + 500, 0, 1000);
  g_string_append (profile.streams[EVENTS], "half");

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *rows = describe_rows (trace), *notes = describe_notes (trace);
  g_assert_cmpstr (rows, ==, "Thread 1 0: <unknown> 0-1");
  g_assert_cmpstr (notes, ==, "truncated×1");
}

/* The index spans several pages of several pieces, and its last entry for an id wins. */
static void
test_large_pages (gconstpointer version)
{
  const uint64_t n = 100000;
  Profile profile = new_profile (GPOINTER_TO_UINT (version));
  uint64_t early = add_string (&profile, "early", NULL), late = add_string (&profile, "late", NULL);

  for (uint64_t i = 0; i < 2 * n; i++)
    map_id (&profile, i % n, i < n ? early : late);
  for (uint64_t i = 0; i < n; i++)
    add_event (&profile, i, 10 * i, 10 * i + 5);

  g_autoptr (SlTrace) trace = load_in_pages (&profile, 700001, NULL);
  g_assert_cmpuint (trace->notes.len, ==, 0);
  g_assert_cmpuint (trace->rows.items[0].n_spans, ==, n);
  for (uint64_t i = 0; i < n; i++)
    {
      SlSpan span = sl_row_span (&trace->rows.items[0], i);
      g_assert_cmpint (span.start, ==, 10 * i);
      g_assert_cmpstr (sl_trace_name (trace, span)->name, ==, "late");
    }
}

/* Arguments are checked as their index entries come. Whatever is not plain text by then must still be expanded. */
static void
test_mapped_arguments (gconstpointer page_bytes)
{
  Profile profile = new_profile (9);
  uint64_t f = add_string (&profile, "f", NULL), plain = add_string (&profile, "plain é", NULL);

  map_id (&profile, 1, add_string (&profile, "@|@", (uint64_t[]){ f, plain }));
  map_id (&profile, 2, add_string (&profile, "@|in place", &f));
  map_id (&profile, 3, add_string (&profile, "@|bad \xC3", &f));
  map_id (&profile, 4, add_string (&profile, "@|a::@", (uint64_t[]){ f, plain }));
  map_id (&profile, 9, add_string (&profile, "first", NULL));
  map_id (&profile, 5, add_string (&profile, "@|@", (uint64_t[]){ f, 9 }));
  map_id (&profile, 9, add_string (&profile, "second @", &f));
  map_id (&profile, 6, add_string (&profile, "@|was plain", &f));
  map_id (&profile, 6, add_string (&profile, "@|is @", (uint64_t[]){ f, f }));
  map_id (&profile, 7, next_id (&profile));
  add_string (&profile, "@|plain for longer than any of the pages that have come when it is mapped: @",
              (uint64_t[]){ f, f });
  for (uint64_t id = 1; id <= 7; id++)
    add_event (&profile, id, 10 * id, 10 * id + 5);

  static const char *const expected[]
      = { "plain é",
          "in place",
          "bad \uFFFD",
          "a::plain é",
          "second f",
          "is f",
          "plain for longer than any of the pages that have come when it is mapped: f" };
  g_autoptr (SlTrace) trace = load_in_pages (&profile, GPOINTER_TO_UINT (page_bytes), NULL);
  g_autofree char *notes = describe_notes (trace);
  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autoptr (GString) json = g_string_new (NULL);
      g_autofree char *wanted = g_strdup_printf ("{\"arg0\":\"%s\"}", expected[i]);
      sl_args_append_json (trace, sl_row_span (&trace->rows.items[0], i).args, json);
      g_assert_cmpstr (json->str, ==, wanted);
    }
  g_assert_cmpstr (notes, ==, "bad-text×1");
}

static void
test_instants_keep_their_order (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));

  add_event (&profile, add_string (&profile, "c", NULL), 2000, INSTANT);
  add_event (&profile, add_string (&profile, "a", NULL), 1000, INSTANT);
  add_event (&profile, add_string (&profile, "b", NULL), 1000, INSTANT);
  add_event (&profile, add_string (&profile, "d", NULL), 2000, INSTANT);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *rows = describe_rows (trace);
  g_assert_cmpstr (rows, ==, "Thread 1 0: a @0 b @0 c @1 d @1");
}

static void
test_reversed_spans (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));
  uint64_t a = add_string (&profile, "a", NULL);

  for (profile.thread = 10; profile.thread >= 9; profile.thread--)
    add_event (&profile, a, 2000, 1000);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *rows = describe_rows (trace), *notes = describe_notes (trace);
  g_assert_cmpstr (rows, ==, "Thread 9 0: a 0-0\nThread 10 0: a 0-0");
  g_assert_cmpstr (notes, ==, "negative-duration×2");
  g_assert_nonnull (strstr (trace->notes.items[0].message, "Thread 9"));
}

/* An id is not its low half, and a name is not the same under another kind. */
static void
test_kinds_and_wide_ids (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));
  uint64_t a = add_string (&profile, "a", NULL);

  map_id (&profile, 0, a);
  add_event (&profile, a + (UINT64_C (1) << 32), 0, 1);
  for (uint64_t i = 1; i < 1000; i++)
    {
      g_autofree char *kind = g_strdup_printf ("%" G_GUINT64_FORMAT, i);
      profile.kind = add_string (&profile, kind, NULL);
      add_event (&profile, a, i, i + 1);
    }

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  const SlRow *row = &trace->rows.items[0];
  g_assert_cmpstr (sl_trace_name (trace, sl_row_span (row, 0))->name, ==, "<unknown>");
  for (uint64_t i = 1; i < 1000; i++)
    g_assert_cmpuint (g_ascii_strtoull (sl_trace_name (trace, sl_row_span (row, i))->cat, NULL, 10), ==, i);
}

static void
test_only_integers (gconstpointer version)
{
  Profile profile = new_profile (GPOINTER_TO_UINT (version));

  add_event (&profile, add_string (&profile, "size", NULL), 42, INTEGER);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *all = describe_all (trace);
  g_assert_cmpstr (all, ==, "{}\nns 0 0\ntally size=42\n");
  g_assert_cmpuint (sl_trace_count_tracks (trace, SL_TRACK_PROCESS), ==, 1);
}

static void
test_damaged_index (gconstpointer version)
{
  g_autoptr (GError) error = NULL;
  Profile profile = new_profile (GPOINTER_TO_UINT (version));

  map_id (&profile, 1, add_string (&profile, "a", NULL));
  add_event (&profile, 1, 0, 10);
  profile.streams[INDEX]->str[3] = 'X';
  g_assert_null (load_profile (&profile, &error));
  g_assert_nonnull (strstr (error->message, "does not start with MMSI"));
}

static void
assert_refused (Profile *profile, uint64_t id, const char *cause)
{
  g_autoptr (GError) error = NULL;

  add_event (profile, id, 0, 1);
  g_assert_null (load_profile (profile, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_INPUT);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_runaway_strings (gconstpointer version)
{
  Profile cycle = new_profile (GPOINTER_TO_UINT (version)), bomb = new_profile (GPOINTER_TO_UINT (version));
  uint64_t id = add_string (&bomb, "", NULL);

  assert_refused (&cycle, add_string (&cycle, "a@", (uint64_t[]){ next_id (&cycle) }), "cycle");
  for (int32_t i = 0; i < 60; i++)
    id = add_string (&bomb, "@@", (uint64_t[]){ id, id });
  assert_refused (&bomb, id, "expand");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/measureme/v8", GUINT_TO_POINTER (8), test_healthy);
  g_test_add_data_func ("/measureme/v9", GUINT_TO_POINTER (9), test_healthy);
  g_test_add_data_func ("/measureme/out-of-order", GUINT_TO_POINTER (9), test_out_of_order);
  g_test_add_data_func ("/measureme/killed", GUINT_TO_POINTER (9), test_killed);
  g_test_add_data_func ("/measureme/large-pages", GUINT_TO_POINTER (9), test_large_pages);
  g_test_add_data_func ("/measureme/mapped-arguments/text-first", GUINT_TO_POINTER (4096), test_mapped_arguments);
  g_test_add_data_func ("/measureme/mapped-arguments/in-turns", GUINT_TO_POINTER (64), test_mapped_arguments);
  g_test_add_data_func ("/measureme/instants", GUINT_TO_POINTER (9), test_instants_keep_their_order);
  g_test_add_data_func ("/measureme/reversed", GUINT_TO_POINTER (9), test_reversed_spans);
  g_test_add_data_func ("/measureme/kinds-and-wide-ids", GUINT_TO_POINTER (9), test_kinds_and_wide_ids);
  g_test_add_data_func ("/measureme/only-integers", GUINT_TO_POINTER (9), test_only_integers);
  g_test_add_data_func ("/measureme/damaged-index", GUINT_TO_POINTER (9), test_damaged_index);
  g_test_add_data_func ("/measureme/runaway-strings", GUINT_TO_POINTER (9), test_runaway_strings);
  return g_test_run ();
}
