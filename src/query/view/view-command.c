#include "query/view/view-command.h"

#include "model/format.h"
#include "query/view/view-file.h"

typedef enum
{
  USES_FILTER = 1 << 0,
  USES_KEYS = 1 << 1,
  USES_WEIGHT = 1 << 2,
  USES_TRACKS = 1 << 3,
  USES_COMPARISON = 1 << 4,
  USES_DIRECTION = 1 << 5,
} Uses;

static Uses
uses_of (const char *command)
{
  static const struct
  {
    const char *command;
    Uses uses;
  } commands[] = {
    { "summary", USES_FILTER | USES_KEYS },
    { "diff", USES_FILTER | USES_KEYS | USES_COMPARISON },
    { "report", USES_FILTER | USES_COMPARISON },
    { "flamegraph", USES_FILTER | USES_KEYS | USES_WEIGHT | USES_DIRECTION },
    { "timeline", USES_FILTER | USES_TRACKS },
    { "calltree", USES_FILTER | USES_KEYS | USES_DIRECTION },
    { "counters", 0 },
    { "marks", 0 },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].command, command))
      return commands[i].uses;
  return USES_FILTER;
}

/* In $'…', which bash, zsh and POSIX.1-2024 read, so that no control character is pasted into a terminal. */
static void
append_escaped (GString *line, const char *word)
{
  g_string_append (line, "$'");
  for (; *word; word++)
    if (g_ascii_isprint (*word) && *word != '\\' && *word != '\'')
      g_string_append_c (line, *word);
    else
      g_string_append_printf (line, "\\%03o", (uint8_t) *word);
  g_string_append_c (line, '\'');
}

static void
append_word (GString *line, const char *word)
{
  g_autofree char *shown = sl_format_line (sl_text (word), SIZE_MAX);
  g_autofree char *quoted = g_shell_quote (word);
  size_t n_plain = strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,:/@=");

  g_string_append_c (line, ' ');
  if (!g_str_equal (shown, word))
    append_escaped (line, word);
  else
    g_string_append (line, n_plain > 0 && word[n_plain] == '\0' && word[0] != '=' ? word : quoted);
}

static void
append_option (GString *line, const char *option, const char *value)
{
  if (!value)
    return;
  append_word (line, option);
  append_word (line, value);
}

/* Single tracks have no options, so a view that names any is given whole. */
static void
append_tracks (GString *line, const SlView *view)
{
  g_autoptr (SlView) tracks = sl_view_copy (view);
  g_autoptr (SlView) plain = sl_view_new ();
  char **texts[]
      = { &tracks->name, &tracks->description, &tracks->producer, &tracks->filter, &tracks->group,  &tracks->label,
          &tracks->pane, &tracks->kind,        &tracks->measure,  &tracks->status, &tracks->metric, &tracks->query };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    sl_view_set (texts[i], NULL);
  sl_view_set_by (tracks, NULL);
  g_ptr_array_set_size (tracks->transforms, 0);
  g_ptr_array_set_size (tracks->queries, 0);
  tracks->range = plain->range;
  tracks->only_matches = tracks->inverted = tracks->shares = tracks->widths_before = tracks->both_timelines = FALSE;
  tracks->weight = plain->weight;

  g_autofree char *json = sl_view_equal (tracks, plain) ? NULL : sl_view_to_json_line (tracks);
  append_option (line, "--view", json);
  append_option (line, "--group", view->group);
  append_option (line, "--label", view->label);
  if (view->only_matches)
    append_word (line, "--only-matches");
}

static void
append_view (GString *line, const SlView *view, const SlTrace *trace, Uses uses)
{
  g_autofree char *by = g_strjoinv (",", view->by);
  g_autofree char *from = view->range.from > 0 ? sl_format_time_option (trace, view->range.from) : NULL;
  g_autofree char *to = view->range.to < INT64_MAX ? sl_format_time_option (trace, view->range.to) : NULL;

  append_option (line, "--filter", uses & USES_FILTER ? view->filter : NULL);
  append_option (line, "--by", (uses & USES_KEYS) && !g_str_equal (by, "name") ? by : NULL);
  append_option (line, "--metric", trace && g_strcmp0 (view->metric, trace->metric.name) == 0 ? view->metric : NULL);
  for (guint i = 0; i < view->transforms->len; i++)
    append_option (line, "--transform", view->transforms->pdata[i]);
  append_option (line, "--from", from);
  append_option (line, "--to", to);
  append_option (line, "--weight", (uses & USES_WEIGHT) && view->weight == SL_WEIGHT_COUNT ? "count" : NULL);
  if ((uses & USES_DIRECTION) && view->inverted)
    append_word (line, "--inverted");
  append_option (line, "--kind", uses & USES_DIRECTION ? view->kind : NULL);
  if ((uses & USES_WEIGHT) && view->widths_before)
    append_word (line, "--gone");
  append_option (line, "--measure", uses & USES_COMPARISON ? view->measure : NULL);
  append_option (line, "--only", uses & USES_COMPARISON ? view->status : NULL);
  if ((uses & (USES_COMPARISON | USES_WEIGHT)) && view->shares)
    append_word (line, "--shares");
  if (uses & USES_TRACKS)
    append_tracks (line, view);
}

static char *
finish_line (GString *line, const char *const *options, const char *const *paths)
{
  for (; options && *options; options++)
    append_word (line, *options);
  for (; *paths; paths++)
    {
      g_autofree char *path = g_strconcat ((*paths)[0] == '-' && (*paths)[1] ? "./" : "", *paths, NULL);
      append_word (line, path);
    }
  return g_string_free (line, FALSE);
}

char *
sl_view_command (const SlView *view, const SlTrace *trace, const char *command, const char *const *options,
                 const char *const *paths)
{
  GString *line = g_string_new ("spanlane-cli");

  append_word (line, command);
  append_view (line, view, trace, uses_of (command));
  return finish_line (line, options, paths);
}

char *
sl_select_command (const char *span, const char *const *paths)
{
  return finish_line (g_string_new ("spanlane"), (const char *const[]){ "--select", span, NULL }, paths);
}
