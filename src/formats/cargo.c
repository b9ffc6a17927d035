/* The page that `cargo build --timings` writes. Its script has the data, as JSON. */
#include <glib/gi18n-lib.h>

#include "base/json/lexer.h"
#include "base/json/number.h"
#include "base/json/writer.h"
#include "formats/loaders.h"
#include "import/sink-steps.h"

#define LONGEST_BUILD (SL_MAX_TIME / 8)

typedef struct
{
  SlSink *sink;
  GString *page; /* with the lexer's padding */
  SlSteps steps;
  SlArcs unblocked;    /* from a step to the number that the page gives another */
  GHashTable *numbers; /* from those to one more than their steps */
  GStringChunk *texts;
  uint32_t process;
  gboolean is_cut;
} Reader;

gboolean
sl_is_cargo_timings (SlText head)
{
  const char title[] = "<title>Cargo Build Timings";

  return memmem (head.bytes, MIN (head.length, 512), title, strlen (title)) != NULL;
}

static void
read_page (Reader *reader, SlSource *source)
{
  static const char padding[SL_JSON_PADDING];
  char buffer[16384];
  GError *error = NULL;

  for (int64_t n; sl_sink_reserve_heap (reader->sink, reader->page->len)
                  && (n = sl_source_read (source, buffer, sizeof buffer, &error)) > 0;)
    g_string_append_len (reader->page, buffer, n);
  g_string_append_len (reader->page, padding, sizeof padding);
  if (error)
    sl_sink_fail (reader->sink, error);
}

/* What follows a text in the page, or NULL. */
static const char *
find_after (const Reader *reader, const char *text)
{
  const char *found = memmem (reader->page->str, reader->page->len, text, strlen (text));

  return found ? found + strlen (text) : NULL;
}

/* Item by item, so that a page that is cut short keeps the whole ones. */
static void
read_list (Reader *reader, const char *opening, void (*read_item) (Reader *reader, const SlValue *item))
{
  SlLexer lexer = { reader->page->str + reader->page->len - SL_JSON_PADDING };
  g_autoptr (GString) json = g_string_new (NULL);
  const char *at = find_after (reader, opening);

  if (!at || *(at = sl_lex_space (at)) != '[')
    return;
  for (SlValue item; *(at = sl_lex_space (at + 1)) != ']' && sl_sink_check (reader->sink);)
    {
      if (!(at = sl_lex_value (&lexer, at, &item)) || (*(at = sl_lex_space (at)) != ',' && *at != ']'))
        {
          reader->is_cut = TRUE;
          return;
        }
      sl_lex_append_repaired (g_string_truncate (json, 0), sl_value_source (&item));
      item = sl_value_from_json (json->str);
      read_item (reader, &item);
      if (*at == ']')
        return;
    }
}

/* −1 unless it is a number from 0 up. */
static int64_t
number_in (const SlValue *object, const char *key, int32_t decimals)
{
  SlValue value;
  int64_t number;

  return sl_value_member (object, key, &value) && value.type == SL_VALUE_NUMBER
                 && sl_decimal_parse (value.raw, decimals, &number) && number >= 0 && number < LONGEST_BUILD
             ? number
             : -1;
}

static char *
text_in (const SlValue *object, const char *key)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;
  SlText text = sl_value_member (object, key, &value) ? sl_value_text (&value, scratch) : SL_TEXT ("");

  return g_utf8_make_valid (text.length > 0 ? text.bytes : "", (gssize) text.length);
}

/* From the unit's start, or −1. Newer pages give it as the start of the section "codegen". */
static int64_t
metadata_time (const SlValue *unit)
{
  SlValue sections, key, section, name, times;
  SlArgsIter iter;

  if (sl_value_member (unit, "sections", &sections))
    for (sl_args_iter_init_value (&iter, &sections); sl_args_iter_next (&iter, &key, &section);)
      if (sl_value_member (&section, "0", &name) && sl_value_is (&name, SL_TEXT ("codegen"))
          && sl_value_member (&section, "1", &times))
        return number_in (&times, "start", 9);
  return number_in (unit, "rmeta_time", 9);
}

/* As rustc is told it. A target is "", ` build script`, ` bin "name"`, or in newer pages ` name "bin"`. */
static char *
crate_of (const char *package, const char *target)
{
  static const char *const kinds[] = { "bin", "test", "bench", "example", "lib", NULL };
  g_auto (GStrv) words = g_strsplit_set (target, " \"", -1);

  if (strstr (target, "build script") || strstr (target, "build-script"))
    return g_strdup ("build_script_build");
  for (GStrv word = words; *word; word++)
    if (**word && **word != '(' && !g_strv_contains (kinds, *word))
      return g_strdelimit (g_strdup (*word), "-", '_');
  return g_strdelimit (g_strdup (package), "-", '_');
}

static void
name_step (const Reader *reader, const SlValue *unit, SlStep *step)
{
  g_autofree char *package = text_in (unit, "name"), *version = text_in (unit, "version");
  g_autofree char *target = text_in (unit, "target"), *mode = text_in (unit, "mode");
  g_autofree char *name = g_strconcat (package, " ", version, target, NULL), *crate = crate_of (package, target);
  g_autoptr (GString) args = g_string_new ("{");
  SlValue features;

  sl_json_add_string (args, "package", package);
  if (!g_str_equal (mode, "run-custom-build"))
    sl_json_add_string (args, "crate", crate);
  if (sl_value_member (unit, "features", &features))
    sl_json_add_value (args, "features", &features);
  step->name = sl_sink_name (reader->sink, sl_text (name), sl_text (mode));
  step->args = g_string_chunk_insert (reader->texts, args->str + 1);
}

static void
read_unit (Reader *reader, const SlValue *unit)
{
  static const char *const lists[]
      = { "unlocked_units", "unlocked_rmeta_units", "unblocked_units", "unblocked_rmeta_units" };
  int64_t start = number_in (unit, "start", 9), duration = number_in (unit, "duration", 9),
          early = metadata_time (unit);
  SlStep step = { start, start + duration, early > 0 ? start + MIN (early, duration) : 0 };
  uint32_t index = (uint32_t) reader->steps.steps.len;
  SlValue list, key, item;
  SlArgsIter iter;

  if (start < 0 || duration < 0)
    {
      sl_sink_note (reader->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET),
                    _ ("a unit has no start or no duration"));
      return;
    }
  name_step (reader, unit, &step);
  *sl_array_add (&reader->steps.steps) = step;
  g_hash_table_insert (reader->numbers, GUINT_TO_POINTER ((guint) number_in (unit, "i", 0)),
                       GUINT_TO_POINTER (index + 1));
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    if (sl_value_member (unit, lists[i], &list))
      for (sl_args_iter_init_value (&iter, &list); sl_args_iter_next (&iter, &key, &item);)
        *sl_array_add (&reader->unblocked) = (SlArc){ index, (uint32_t) g_ascii_strtoull (item.raw.bytes, NULL, 10) };
}

static void
add_reading (const Reader *reader, const char *counter, const char *series, int64_t time, int64_t thousandths)
{
  if (time >= 0 && thousandths >= 0)
    sl_sink_counter (
        reader->sink,
        sl_sink_counter_track (reader->sink, reader->process, sl_text (counter), SL_TEXT (""), sl_text (series)), time,
        (double) thousandths / 1000);
}

static void
read_concurrency (Reader *reader, const SlValue *reading)
{
  add_reading (reader, "Jobs", "waiting for a slot", number_in (reading, "t", 9), number_in (reading, "waiting", 3));
}

static void
read_cpu_usage (Reader *reader, const SlValue *reading)
{
  add_reading (reader, "CPU", "percent", number_in (reading, "0", 9), number_in (reading, "1", 3));
}

static int64_t
read_date (const Reader *reader)
{
  const char *at = find_after (reader, "Build start:</td><td>");
  g_autofree char *text = at ? g_strndup (at, MIN (strcspn (at, "<"), 64)) : NULL;
  g_autoptr (GDateTime) date = text ? g_date_time_new_from_iso8601 (text, NULL) : NULL;
  int64_t seconds = date ? g_date_time_to_unix (date) : 0;

  return seconds > 0 && seconds < SL_MAX_TIME / 2000000000
             ? (seconds * G_USEC_PER_SEC + g_date_time_get_microsecond (date)) * 1000
             : 0;
}

static void
add_build (Reader *reader)
{
  int64_t end = 0;

  for (uint64_t i = 0; i < reader->unblocked.len; i++)
    {
      SlArc arc = reader->unblocked.items[i];
      guint step = GPOINTER_TO_UINT (g_hash_table_lookup (reader->numbers, GUINT_TO_POINTER (arc.to)));

      if (step > 0)
        *sl_array_add (&reader->steps.needs) = (SlArc){ arc.from, step - 1 };
    }
  for (uint64_t i = 0; i < reader->steps.steps.len; i++)
    end = MAX (end, reader->steps.steps.items[i].end);
  sl_sink_add_run (reader->sink, read_date (reader), end, (uint32_t) reader->steps.steps.len);
  sl_sink_choose_run (reader->sink);
  reader->process = sl_sink_steps (reader->sink, &reader->steps);
  read_list (reader, "const CONCURRENCY_DATA =", read_concurrency);
  read_list (reader, "const CPU_USAGE =", read_cpu_usage);
}

void
sl_load_cargo_timings (SlSource *source, SlSink *sink)
{
  g_autoptr (GString) page = g_string_new (NULL);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  Reader reader = { sink, page, { .known = SL_NEEDS_LAST }, .numbers = numbers, texts };

  sl_sink_explain_empty (sink, _ ("cargo’s report has no units: it built nothing, or the page is cut short"));
  read_page (&reader, source);
  read_list (&reader, "const UNIT_DATA =", read_unit);
  if (reader.steps.steps.len > 0)
    add_build (&reader);
  if (reader.is_cut && !sl_source_was_cut (source))
    sl_sink_note (sink, SL_NOTE_TRUNCATED, sl_place_in_file (page->len - SL_JSON_PADDING), NULL);
  sl_steps_clear (&reader.steps);
  sl_array_clear (&reader.unblocked);
}
