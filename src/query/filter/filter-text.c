/* Writes and completes the text of filters. */
#include "query/filter/filter-term.h"
#include "query/filter/filter.h"
#include "query/keys/quoting.h"

static gboolean
needs_quotes (SlText value)
{
  for (size_t i = 0; i < value.length; i++)
    if ((uint8_t) value.bytes[i] <= ' ' || strchr ("\"()\\", value.bytes[i]))
      return TRUE;
  return value.length == 0;
}

static void
append_term (GString *out, const char *key, SlText value)
{
  g_string_append_printf (out, "%s=", key);
  if (needs_quotes (value))
    sl_quoted_append (out, value);
  else
    g_string_append_len (out, value.bytes, (gssize) value.length);
}

char *
sl_filter_term (const char *key, SlText value)
{
  GString *term = g_string_new (NULL);

  append_term (term, key, value);
  return g_string_free (term, FALSE);
}

static void
append_track (GString *out, const SlTrace *trace, uint32_t index, gboolean with_pid)
{
  const SlTrack *track = &trace->tracks.items[index];
  g_autoptr (GString) path = g_string_new (NULL);

  if (trace->files.len > 1)
    {
      append_term (out, "file", sl_text (trace->files.items[track->file].name));
      g_string_append_c (out, ' ');
    }
  if (with_pid)
    {
      append_term (out, "pid", sl_text (sl_trace_track (trace, track->process)->id));
      g_string_append_c (out, ' ');
    }
  if (track->type == SL_TRACK_THREAD || track->type == SL_TRACK_SAMPLES
      || (track->type == SL_TRACK_OWN && track->thread != SL_NONE))
    {
      append_term (out, "tid", sl_text (sl_trace_track (trace, track->thread)->id));
      g_string_append (out, track->type == SL_TRACK_SAMPLES ? " kind=sample " : " kind!=sample ");
    }
  sl_trace_track_path (trace, index, path);
  if (track->type == SL_TRACK_OWN)
    append_term (out, "track_path", (SlText){ path->str, path->len });
  else
    append_term (out, "track", sl_text (track->name));
}

char *
sl_filter_for_tracks (const SlTrace *trace, const uint32_t *tracks, uint32_t n_tracks)
{
  GString *text = g_string_new (NULL);
  gboolean with_pid = sl_trace_count_tracks (trace, SL_TRACK_PROCESS) > trace->files.len;

  for (uint32_t i = 0; i < n_tracks; i++)
    {
      g_string_append (text, i > 0 ? " or " : "");
      append_track (text, trace, tracks[i], with_pid);
    }
  return g_string_free (text, FALSE);
}

static gboolean
is_bracketed (const char *text)
{
  size_t length = strlen (text);

  if (length < 2 || text[0] != '(' || text[length - 1] != ')')
    return FALSE;

  g_autofree char *inside = g_strndup (text + 1, length - 2);
  g_autoptr (SlFilter) filter = sl_filter_parse (inside, NULL, NULL);
  return filter != NULL;
}

/* The text, in brackets if its last step binds less tightly than `step`. */
static char *
as_operand (const char *text, SlFilterStep step)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text ? text : ""));
  g_autoptr (SlFilter) filter = sl_filter_parse (trimmed, NULL, NULL);

  if (!filter || sl_filter_is_empty (filter) || *sl_array_last (&filter->steps) >= step || is_bracketed (trimmed)
      || (step == SL_STEP_AND && !strstr (trimmed, "or")) || !strpbrk (trimmed, " \t\n\v\f\r()\""))
    return g_steal_pointer (&trimmed);
  return g_strconcat ("(", trimmed, ")", NULL);
}

static gboolean
is_blank (const char *text)
{
  return !text || text[strspn (text, " \t\n\v\f\r")] == '\0';
}

char *
sl_filter_and (const char *text, const char *other)
{
  if (is_blank (text) || is_blank (other))
    return g_strdup (!is_blank (text) ? text : !is_blank (other) ? other : "");

  g_autofree char *left = as_operand (text, SL_STEP_AND);
  g_autofree char *right = as_operand (other, SL_STEP_AND);
  return g_str_equal (left, right) ? g_strdup (text) : g_strconcat (left, " ", right, NULL);
}

char *
sl_filter_and_not (const char *text, const char *other)
{
  g_autofree char *operand = as_operand (other, SL_STEP_NOT);
  g_autofree char *negated = *operand ? g_strconcat ("not ", operand, NULL) : NULL;

  return sl_filter_and (text, negated);
}

char *
sl_filter_without (const char *text, const char *term)
{
  g_autoptr (SlFilter) filter = sl_filter_parse (text, NULL, NULL);
  g_autofree char *trimmed = g_strstrip (g_strdup (text ? text : ""));

  if (!filter || !g_str_has_suffix (trimmed, term))
    return NULL;

  size_t rest = strlen (trimmed) - strlen (term);
  uint64_t last = filter->steps.len - 1;
  while (filter->steps.items[last] == SL_STEP_AND)
    last--;
  if (filter->steps.items[last] != SL_STEP_TERM || (rest > 0 && !g_ascii_isspace (trimmed[rest - 1])))
    return NULL;
  return g_strchomp (g_strndup (trimmed, rest));
}

char *
sl_filter_mistyped_key (const char *text)
{
  g_autoptr (SlFilter) filter = sl_filter_parse (text, NULL, NULL);

  for (guint i = 0; filter && i < filter->terms->len; i++)
    {
      const SlTerm *term = filter->terms->pdata[i];
      size_t length = strspn (term->text, G_CSET_a_2_z "_");
      const char *after = term->text + length;

      if (term->subject == SL_SUBJECT_ARGUMENTS && length > 0 && *after && strchr ("=:<>~", *after) && after[1] != ':')
        return g_strndup (term->text, length);
    }
  return NULL;
}

static size_t
word_start (const char *text, size_t cursor)
{
  gboolean quoted = FALSE;
  size_t start = 0;

  for (size_t i = 0; i < cursor; i++)
    if (quoted && text[i] == '\\')
      i++;
    else if (text[i] == '"')
      quoted = !quoted;
    else if (!quoted && (g_ascii_isspace (text[i]) || text[i] == '(' || text[i] == ')'))
      start = i + 1;
  return start;
}

static void
offer (GStrvBuilder *offers, const char *word, const char *before, const char *middle, const char *after)
{
  g_autofree char *candidate = g_strconcat (before, middle, after, NULL);
  gboolean names_argument = !*before && g_str_has_prefix (middle, "arg.") && strlen (word) > 1
                            && g_str_has_prefix (middle + strlen ("arg."), word);

  if (names_argument || (g_str_has_prefix (candidate, word) && !g_str_equal (candidate, word)))
    g_strv_builder_add (offers, candidate);
}

GStrv
sl_filter_complete (const char *text, size_t cursor, const char *const *keys, size_t *start)
{
  static const char *const words[] = { "dur>", "self>", "under=", "has:", "not ", "or " };
  g_autoptr (GStrvBuilder) offers = g_strv_builder_new ();

  cursor = MIN (cursor, strlen (text));
  *start = word_start (text, cursor);

  g_autofree char *word = g_strndup (text + *start, cursor - *start);
  gboolean after_has = g_str_has_prefix (word, "has:");
  for (; keys && *keys; keys++)
    offer (offers, word, after_has ? "has:" : "", *keys, after_has ? "" : "=");
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    offer (offers, word, "", words[i], "");
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (g_str_has_prefix (word, "kind=") || g_str_has_prefix (word, "kind!="))
      offer (offers, word, strchr (word, '!') ? "kind!=" : "kind=", sl_kind_name (kind), "");
  return g_strv_builder_end (offers);
}
