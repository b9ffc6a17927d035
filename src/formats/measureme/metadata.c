#include "formats/measureme/metadata.h"

#include "base/json/lexer.h"
#include "base/json/number.h"

/* The text is JSON but for `cmd`, which has Rust's escapes: \' and \u{e9}. */
static gboolean
rewrite_escape (const GMatchInfo *match, GString *json, gpointer data)
{
  g_autofree char *escape = g_match_info_fetch (match, 1);

  if (escape[0] == 'u' && escape[1] == '{')
    {
      gunichar code = (gunichar) g_ascii_strtoull (escape + 2, NULL, 16);
      if (code < 0x80)
        g_string_append_printf (json, "\\u%04x", code);
      else
        g_string_append_unichar (json, g_unichar_validate (code) ? code : 0xFFFD);
    }
  else
    g_string_append (escape[0] == '\'' ? json : g_string_append_c (json, '\\'), escape);
  return FALSE;
}

/* Replaces the text with a valid JSON object. */
static void
make_json (GString *text)
{
  static const char padding[SL_JSON_PADDING];
  g_autoptr (GRegex) escapes = g_regex_new ("\\\\(u\\{[0-9a-fA-F]{1,6}\\}|.)", G_REGEX_RAW, 0, NULL);
  g_autofree char *rewritten = g_regex_replace_eval (escapes, text->str, -1, 0, 0, rewrite_escape, NULL, NULL);
  g_autoptr (GString) padded = g_string_append_len (g_string_new (rewritten), padding, sizeof padding);
  SlLexer lexer = { padded->str + padded->len - sizeof padding };
  SlValue value;

  g_string_truncate (text, 0);
  if (sl_lex_value (&lexer, sl_lex_space (padded->str), &value) && value.type == SL_VALUE_OBJECT)
    sl_lex_append_repaired (text, value.raw);
  else
    g_string_assign (text, "{}");
}

static const char *
text_member (SlTrace *trace, const SlValue *object, const char *key, const char *missing)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  return sl_value_member (object, key, &value) ? sl_trace_keep (trace, sl_value_text (&value, scratch)) : missing;
}

/* The crate, else the source file that rustc names the crate after, else the program. */
static char *
name_from_command (const char *command)
{
  static const char *const patterns[]
      = { "(?:^| )--crate-name[ =]([^ ]+)", "(?:^|[ /])([^ /]+)\\.rs(?: |$)", "^(?:[^ ]*/)?([^ /]+)" };

  for (size_t i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (patterns[i], 0, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;
      if (g_regex_match (regex, command, 0, &match))
        return g_match_info_fetch (match, 1);
    }
  return g_strdup ("rustc");
}

/* `cargo miri` too runs the program `miri`, with MIRIFLAGS among its arguments. */
static gboolean
is_miri_command (const char *command)
{
  return g_regex_match_simple ("^(?:[^ ]*[/\\\\])?miri(?:\\.exe)?(?: |$)| -Zmiri-measureme=", command, 0, 0);
}

/* Miri contains rustc, so under -Zself-profile the same command also writes a profile of the compiler. That one always
 * names rustc's kinds of event, whereas Miri's strings are only the names of functions. */
static SlProducer
find_producer (const SlStringTable *strings, const char *command)
{
  static const char kind[] = "\xFFGenericActivity\xFF";

  return is_miri_command (command) && !memmem (strings->data, strings->length, kind, strlen (kind))
             ? SL_PRODUCER_MIRI_MEASUREME
             : SL_PRODUCER_RUSTC;
}

static void
read_counter (SlTrace *trace, const SlValue *counter)
{
  const char *name = text_member (trace, counter, "name", "wall-time");
  SlValue units;

  if (strcmp (name, "wall-time") == 0)
    return;
  if (sl_value_member (counter, "units", &units))
    sl_json_read_scales (trace, &units);
  trace->unit = trace->scales.len > 0 ? trace->scales.items[0].name : name;
}

void
sl_measureme_read_metadata (SlStringTable *strings)
{
  SlBuilder *builder = strings->builder;
  SlTrace *trace = builder->trace;
  uint64_t address = sl_string_address (strings, SL_METADATA_ID);
  g_autoptr (GString) json = g_string_new (NULL);
  SlValue member;
  int64_t date;

  sl_string_expand (strings, address, json);
  make_json (json);
  g_string_append_len (builder->metadata, json->str + 1, (gssize) json->len - 2);

  SlValue metadata = sl_value_from_json (json->str);
  const char *command = text_member (trace, &metadata, "cmd", "");
  g_autofree char *name = name_from_command (command);
  builder->processes.items[0].info.pid = text_member (trace, &metadata, "process_id", "0");
  builder->processes.items[0].info.name = sl_trace_keep (trace, sl_text (name));
  trace->producer = find_producer (strings, command);
  if (sl_value_member (&metadata, "counter", &member))
    read_counter (trace, &member);
  if (strcmp (trace->unit, "ns") == 0 && sl_value_member (&metadata, "start_time", &member)
      && sl_decimal_parse (member.raw, 0, &date) && date >= 0)
    builder->part->wall_clock = date;
}
