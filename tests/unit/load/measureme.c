/* measureme profiles that are made here, byte by byte, in both versions. */
#include "base/error.h"
#include "describe.h"

enum
{
  EVENTS,
  STRINGS,
  INDEX,
  METADATA_ID = 100000001,
  FIRST_CONCRETE_ID = 100000003,
};

typedef struct
{
  uint32_t version;
  GString *streams[3];
} Profile;

static void
put (GString *stream, uint64_t value, size_t size)
{
  value = GUINT64_TO_LE (value);
  g_string_append_len (stream, (const char *) &value, (gssize) size);
}

static void
put_word (const Profile *profile, size_t stream, uint64_t value)
{
  put (profile->streams[stream], value, profile->version == 8 ? 4 : 8);
}

static Profile
new_profile (gconstpointer version)
{
  Profile profile
      = { GPOINTER_TO_UINT (version), { g_string_new ("MMES"), g_string_new ("MMSD"), g_string_new ("MMSI") } };

  for (size_t i = 0; i < 3; i++)
    put (profile.streams[i], profile.version, 4);
  return profile;
}

static uint64_t
next_id (const Profile *profile)
{
  return FIRST_CONCRETE_ID + profile->streams[STRINGS]->len;
}

/* Each @ in `text` is a reference to the next of `ids`, and | separates arguments. */
static uint64_t
add_string (const Profile *profile, const char *text, const uint64_t *ids)
{
  uint64_t id = next_id (profile);

  for (; *text; text++)
    {
      g_string_append_c (profile->streams[STRINGS], *text == '@' ? '\xFE' : *text == '|' ? '\x1E' : *text);
      if (*text == '@' && ids)
        put_word (profile, STRINGS, *ids++);
    }
  g_string_append_c (profile->streams[STRINGS], '\xFF');
  return id;
}

static void
map_id (const Profile *profile, uint64_t virtual_id, uint64_t id)
{
  put_word (profile, INDEX, virtual_id);
  put_word (profile, INDEX, id - FIRST_CONCRETE_ID);
}

static void
add_event (const Profile *profile, uint64_t id, uint64_t first, uint64_t second)
{
  put_word (profile, EVENTS, FIRST_CONCRETE_ID + 8);
  put_word (profile, EVENTS, id);
  put (profile->streams[EVENTS], 1, 4);
  put (profile->streams[EVENTS], first, 4);
  put (profile->streams[EVENTS], second, 4);
  put (profile->streams[EVENTS], first >> 32 << 16 | second >> 32, 4);
}

/* Frees the profile. */
static SlTrace *
load_in_pages (Profile *profile, size_t page_bytes, GError **error)
{
  g_autoptr (GString) file = g_string_new ("MMPD");

  put (file, profile->version, 4);
  for (size_t tag = 0; tag < 3; tag++)
    {
      for (size_t at = 0; at < profile->streams[tag]->len; at += page_bytes)
        {
          size_t length = MIN (page_bytes, profile->streams[tag]->len - at);
          put (file, tag | length << 8, 5);
          g_string_append_len (file, profile->streams[tag]->str + at, (gssize) length);
        }
      g_string_free (profile->streams[tag], TRUE);
    }
  return load_text (file->str, file->len, error);
}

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
  Profile profile = new_profile (version);
  uint64_t kind = add_string (&profile, "Query", NULL), label = add_string (&profile, "typeck", NULL);
  uint64_t item = add_string (&profile, "café", NULL);

  map_id (&profile, 0xFF, kind);
  map_id (&profile, 0xFF, label);
  map_id (&profile, METADATA_ID,
          add_string (&profile, "{\"process_id\":7,\"cmd\":\"rustc caf\\u{e9}\\'s/a.rs --crate-name demo \"}", NULL));
  add_event (&profile, add_string (&profile, "@|@", (uint64_t[]){ 0xFF, item }), late + 1000, late + 2000);
  add_event (&profile, add_string (&profile, "x@|1|@", (uint64_t[]){ label, item }), late + 2000, late + 3000);
  add_event (&profile, label, late + 3000, (UINT64_C (1) << 48) - 1);
  add_event (&profile, label, 20, (UINT64_C (1) << 48) - 2);
  add_event (&profile, label, 22, (UINT64_C (1) << 48) - 2);
  add_event (&profile, 99, late, late + 9000);

  g_autoptr (SlTrace) trace = load_profile (&profile, NULL);
  g_autofree char *all = describe_all (trace);
  g_assert_cmpstr (
      all, ==,
      "{\"process_id\":7,\"cmd\":\"rustc café's/a.rs --crate-name demo \"}\nns 5000000000000 9000\n"
      "Thread 1 0: <unknown> 0-9 Query 0 -1{}\n"
      "Thread 1 1: typeck 1-2 Query 0 -1{\"arg0\":\"café\"} xtypeck 2-3 Query 0 -1{\"arg0\":\"1\",\"arg1\":\"café\"}\n"
      "Thread 1 0: typeck @3 Query 0 -1{}\ntally typeck=42\n");
  g_assert_cmpstr (trace->processes.items[0].name, ==, "demo");
}

static void
test_out_of_order (gconstpointer version)
{
  Profile profile = new_profile (version);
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
  Profile profile = new_profile (version);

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
  Profile profile = new_profile (version);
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
      const SlSpan *span = &trace->rows.items[0].spans[i];
      g_assert_cmpint (span->start, ==, 10 * i);
      g_assert_cmpstr (sl_trace_name (trace, span)->name, ==, "late");
    }
}

static void
test_damaged_index (gconstpointer version)
{
  g_autoptr (GError) error = NULL;
  Profile profile = new_profile (version);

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
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_runaway_strings (gconstpointer version)
{
  Profile cycle = new_profile (version), bomb = new_profile (version);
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
  g_test_add_data_func ("/measureme/damaged-index", GUINT_TO_POINTER (9), test_damaged_index);
  g_test_add_data_func ("/measureme/runaway-strings", GUINT_TO_POINTER (9), test_runaway_strings);
  return g_test_run ();
}
