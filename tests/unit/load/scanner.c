/* The JSON scanner against json-glib, on seeded random documents and with chunk boundaries everywhere. */
#include <json-glib/json-glib.h>

#include "base/json/number.h"
#include "base/parallel.h"
#include "describe.h"
#include "formats/chrome/reader.h"
#include "model/args.h"

#define PICK(random, list) ((list)[g_rand_int_range ((random), 0, G_N_ELEMENTS (list))])

typedef struct
{
  GRand *random;
  GString *json;
} Writer;

static void
put (const Writer *writer, const char *token)
{
  static const char *const spaces[] = { "", "", "", "", " ", "\n", "\r\n\t " };

  g_string_append (g_string_append (writer->json, PICK (writer->random, spaces)), token);
}

static void
put_string (const Writer *writer)
{
  static const char *const pieces[] = { "a",
                                        "std::vector<int>",
                                        "\\\"",
                                        "\\\\",
                                        "\\n",
                                        "\\/",
                                        "é",
                                        "日本語",
                                        "😀",
                                        "\\u00e9",
                                        "\\ud83d\\ude00",
                                        "},{\\\"ph\\\":",
                                        "]",
                                        ",",
                                        "0123456789abcdef0123",
                                        " " };

  put (writer, "\"");
  for (int32_t n = g_rand_int_range (writer->random, 0, 6); n > 0; n--)
    g_string_append (writer->json, PICK (writer->random, pieces));
  g_string_append_c (writer->json, '"');
}

/* Objects inside start like events, which misleads the guess at a chunk's boundary. */
static void
put_args (const Writer *writer)
{
  static const char *const words[] = { "0",
                                       "-12",
                                       "3.25",
                                       "true",
                                       "false",
                                       "null",
                                       "9007199254740993",
                                       "[{\"ph\":\"X\",\"ts\":1},{\"ph\":\"X\",\"ts\":2},{\"name\":1}]" };
  char closers[8] = "}";
  uint32_t depth = 1, n_keys = 0;

  put (writer, "{");
  for (gboolean first = TRUE; depth > 0;)
    {
      int32_t choice = g_rand_int_range (writer->random, 0, 8);
      if (choice < 2)
        {
          put (writer, (char[]){ closers[--depth], '\0' });
          first = FALSE;
          continue;
        }
      put (writer, first ? "" : ",");
      if (closers[depth - 1] == '}')
        g_string_append_printf (writer->json, "\"k%u\" :", n_keys++);
      first = choice < 4 && depth < sizeof closers;
      if (first)
        {
          put (writer, choice == 2 ? "{" : "[");
          closers[depth++] = choice == 2 ? '}' : ']';
        }
      else if (choice < 6)
        put_string (writer);
      else
        put (writer, PICK (writer->random, words));
    }
}

static void
put_event (const Writer *writer, int32_t index)
{
  static const char *const keys[] = { "\"ph\"", "\"name\"", "\"cat\"", "\"ts\"", "\"dur\"", "\"args\"", "\"other\"" };
  const int32_t n = G_N_ELEMENTS (keys), first = g_rand_int_range (writer->random, 0, n);
  const int32_t stride = g_rand_int_range (writer->random, 1, n);

  for (int32_t i = 0; i < n; i++)
    {
      int32_t key = (first + i * stride) % n;
      put (writer, i == 0 ? "{" : ",");
      put (writer, keys[key]);
      put (writer, ":");
      if (key == 0)
        put (writer, "\"X\"");
      else if (key <= 2)
        put_string (writer);
      else if (key <= 4)
        g_string_append_printf (writer->json, "%d.%03d", key == 3 ? index * 10 : 5,
                                index ? g_rand_int_range (writer->random, 0, 1000) : 0);
      else
        put_args (writer);
    }
  put (writer, "}");
}

static void
compare_event (const SlTrace *trace, SlSpan span, JsonObject *event)
{
  g_autoptr (GString) args = g_string_new (NULL);

  g_assert_cmpstr (sl_trace_name (trace, span)->name, ==, json_object_get_string_member (event, "name"));
  g_assert_cmpstr (sl_trace_name (trace, span)->cat, ==, json_object_get_string_member (event, "cat"));
  g_assert_cmpfloat_with_epsilon ((double) span.start, json_object_get_double_member (event, "ts") * 1000, 0.1);
  g_assert_cmpfloat_with_epsilon ((double) (span.end - span.start), json_object_get_double_member (event, "dur") * 1000,
                                  0.1);
  sl_args_append_json (trace, span.args, args);

  g_autoptr (JsonNode) ours = json_from_string (args->str, NULL);
  g_autofree char *found = json_to_string (ours, FALSE),
                  *wanted = json_to_string (json_object_get_member (event, "args"), FALSE);
  g_assert_cmpstr (found, ==, wanted);
}

static void
compare_document (const GString *json, JsonArray *events)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) trace = load_text (json->str, json->len, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (trace->notes.len, ==, 0);
  g_assert_cmpuint (trace->rows.len, ==, 1);
  g_assert_cmpuint (trace->rows.items[0].n_spans, ==, json_array_get_length (events));
  for (uint32_t i = 0; i < json_array_get_length (events); i++)
    compare_event (trace, sl_row_span (&trace->rows.items[0], i), json_array_get_object_element (events, i));
}

static void
test_against_json_glib (void)
{
  for (uint32_t seed = 0; seed < 150; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) json = g_string_new ("{\"before\":");
      const Writer writer = { random, json };

      put_args (&writer);
      put (&writer, ",\"traceEvents\":");
      for (int32_t i = 0; i < 25; i++)
        {
          put (&writer, i == 0 ? "[" : ",");
          put_event (&writer, i);
        }
      put (&writer, "],\"after\":[{\"ph\":\"X\",\"ts\":1},{\"ph\":\"X\",\"ts\":2}]}");

      g_autoptr (JsonNode) oracle = json_from_string (json->str, NULL);
      g_assert_nonnull (oracle);
      for (uint32_t round = 0; round < 4; round++)
        {
          sl_parallel_set_workers (1 + round);
          sl_json_set_chunk_bytes ((uint32_t) g_rand_int_range (random, 1, 16 << (2 * round)));
          compare_document (json, json_object_get_array_member (json_node_get_object (oracle), "traceEvents"));
        }
    }
}

static void
test_exact_times (void)
{
  static const struct
  {
    const char *text;
    int64_t nanoseconds;
  } good[] = { { "1760000000000000.100", 1760000000000000100 },
               { "9.623456789012344", 9623 },
               { "0.0005", 1 },
               { "0.00049", 0 },
               { "-1.5", -1500 },
               { "1.76e15", 1760000000000000000 },
               { "25E-4", 3 },
               { "1e-400", 0 },
               { "0e999999999999", 0 },
               { ".5", 500 },
               { "00000000000000000000000012", 12000 } };
  static const char *const bad[]
      = { "", "-", ".", "1e", "1.2.3", "0x10", "nan", "5e15", "18446744073709551617", "1e400" };
  int64_t time;

  for (size_t i = 0; i < G_N_ELEMENTS (good); i++)
    {
      g_assert_true (sl_json_time (&(SlValue){ .raw = sl_text (good[i].text) }, &time));
      g_assert_cmpint (time, ==, good[i].nanoseconds);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (sl_json_time (&(SlValue){ .raw = sl_text (bad[i]) }, &time));
}

/* Every length of number, with each byte in turn replaced. */
static void
test_lexed_times (void)
{
  static const char *const endings[] = { "", ".5", ".125", ".1255", "e2" };

  for (int length = 1; length <= 19; length++)
    for (size_t i = 0; i < G_N_ELEMENTS (endings); i++)
      for (const char *other = "0/:.e\xB5"; *other; other++)
        for (int place = -1; place < length + (int) strlen (endings[i]); place++)
          {
            char padded[32 + SL_JSON_PADDING] = { 0 }, *text = padded + 1;
            int n = g_snprintf (text, 30, "%.*s%s,7", length, "4611686018427387904", endings[i]);
            SlValue value = { .raw = { text, (size_t) n - 2 } };
            int64_t fast = 0, plain = 0;

            text[place] = *other;
            gboolean valid = sl_json_time (&value, &plain);
            g_assert_cmpint (sl_lexed_time (&value, &fast), ==, valid);
            g_assert_true (!valid || fast == plain);
          }
}

static char *
describe_scan (const char *text, size_t length, SlFields *fields)
{
  SlLexer lexer = { text + length };
  SlScan scan = sl_scan_fields (&lexer, text, fields);
  GString *out = g_string_new (NULL);

  g_string_printf (out, "%d %d %x %x", scan.outcome, lexer.failure, lexer.flaws, fields->present);
  if (scan.outcome != SL_SCAN_EVENT)
    return g_string_free (out, FALSE);
  for (SlField field = SL_FIELD_PH; field < SL_N_FIELDS; field++)
    if (fields->present >> field & 1)
      g_string_append_printf (out, " %td+%zu", fields->values[field].raw.bytes - text,
                              fields->values[field].raw.length);
  for (uint64_t i = 0; i < fields->dotted.len; i++)
    g_string_append_printf (out, " .%td+%zu", fields->dotted.items[i].bytes - text, fields->dotted.items[i].length);
  g_string_append_printf (out, " %td", scan.next - text);
  return g_string_free (out, FALSE);
}

static const char DAMAGE[] = "\"\\,:{}[] \n0e.x\xC3";

/* What the scanner has learnt from sound events must not change how it reads a damaged one. */
static void
test_guesses (void)
{
  static const char sound[]
      = "{\".file\":\"a\",\".line\":1,\"args\":{\"k\":2},\n \"name\": \"n\",\"ph\":\"X\",\"ts\":1.5}";
  g_autofree SlFields *taught = g_new0 (SlFields, 1);

  for (size_t place = 1; place < strlen (sound); place++)
    for (size_t i = 0; i < sizeof DAMAGE; i++)
      {
        char text[sizeof sound + SL_JSON_PADDING] = { 0 };
        g_autofree SlFields *fresh = g_new0 (SlFields, 1);

        g_free (describe_scan (memcpy (text, sound, sizeof sound), strlen (sound), taught));
        text[place] = DAMAGE[i];

        g_autofree char *found = describe_scan (text, strlen (sound), taught);
        g_autofree char *wanted = describe_scan (text, strlen (sound), fresh);
        g_assert_cmpstr (found, ==, wanted);
        sl_array_clear (&fresh->dotted);
      }
  sl_array_clear (&taught->dotted);
}

/* White space in front keeps an object from the short cut for flat ones. */
static void
test_flat_objects (void)
{
  static const char sound[] = " {\"a\":\"text\",\"b\":10,\"c\":2.5,\"d\":\"\"},";

  for (size_t place = 2; place < strlen (sound); place++)
    for (size_t i = 0; i < sizeof DAMAGE; i++)
      {
        char text[sizeof sound + SL_JSON_PADDING] = { 0 };
        SlLexer fast = { text + strlen (sound) }, plain = fast;
        SlValue value;

        memcpy (text, sound, sizeof sound);
        text[place] = DAMAGE[i];
        g_assert_true (sl_lex_value (&fast, text + 1, &value) == sl_lex_value (&plain, text, &value));
        g_assert_cmpuint (fast.flaws, ==, plain.flaws);
        g_assert_cmpint (fast.failure, ==, plain.failure);
      }
}

static void
test_vector_search (void)
{
  for (uint32_t byte = 0; byte < 256; byte++)
    for (uint32_t place = 0; place < 40; place++)
      {
        char text[48 + SL_JSON_PADDING] = { 0 };
        gboolean special = byte == '"' || byte == '\\' || byte < 0x20 || byte >= 0x80;

        memset (text, 'a', 48);
        text[place] = (char) byte;
        g_assert_cmpint (sl_lex_find_special (text) - text, ==, special ? place : 48);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  sl_fields_prepare ();
  g_test_add_func ("/scanner/against-json-glib", test_against_json_glib);
  g_test_add_func ("/scanner/exact-times", test_exact_times);
  g_test_add_func ("/scanner/lexed-times", test_lexed_times);
  g_test_add_func ("/scanner/guesses", test_guesses);
  g_test_add_func ("/scanner/flat-objects", test_flat_objects);
  g_test_add_func ("/scanner/vector-search", test_vector_search);
  return g_test_run ();
}
