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

static char *
text_member (const SlValue *object, const char *key, const char *missing)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;
  SlText text = sl_value_member (object, key, &value) ? sl_value_text (&value, scratch) : sl_text (missing);

  return g_strndup (text.bytes, text.length);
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

/* Gives FALSE for wall time. */
static gboolean
read_counter (SlSink *sink, const SlValue *counter)
{
  g_autofree char *name = text_member (counter, "name", "wall-time");
  SlValue units;

  if (strcmp (name, "wall-time") == 0)
    return FALSE;
  sl_sink_set_unit (sink, sl_text (name));
  if (sl_value_member (counter, "units", &units))
    sl_sink_set_scales (sink, &units);
  return TRUE;
}

void
sl_measureme_read_metadata (SlStringTable *strings, uint32_t process)
{
  SlSink *sink = strings->sink;
  g_autoptr (GString) json = g_string_new (NULL), scratch = g_string_new (NULL);
  SlValue key, member;
  SlArgsIter iter;
  int64_t date;

  sl_string_expand (strings, sl_string_address (strings, SL_METADATA_ID), json);
  make_json (json);

  SlValue metadata = sl_value_from_json (json->str);
  for (sl_args_iter_init_value (&iter, &metadata); sl_args_iter_next (&iter, &key, &member);)
    sl_sink_metadata (sink, sl_value_text (&key, scratch), sl_value_source (&member));

  g_autofree char *command = text_member (&metadata, "cmd", ""), *name = name_from_command (command);
  g_autofree char *pid = text_member (&metadata, "process_id", "0");
  sl_sink_set_text (sink, process, SL_TRACK_ID, sl_text (pid));
  sl_sink_set_text (sink, process, SL_TRACK_NAME, sl_text (name));
  if (sl_value_member (&metadata, "counter", &member) && read_counter (sink, &member))
    return;
  if (sl_value_member (&metadata, "start_time", &member) && sl_decimal_parse (member.raw, 0, &date) && date >= 0)
    sl_sink_set_date (sink, date);
}
