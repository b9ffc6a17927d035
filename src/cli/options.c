/* Reads the options that commands share into a request. Those given override the ones of `--view`. */
#include <glib/gi18n-lib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/memory.h"
#include "cli/command.h"
#include "model/format.h"
#include "query/filter/filter.h"
#include "query/view/view-file.h"

#define TABLE_FORMATS "table|json|csv|markdown"

enum
{
  TEXT_ROWS = 30,
  MARKDOWN_ROWS = 10,
  WIDTH_WITHOUT_TERMINAL = 200,
  LEAST_BUDGET = 64 << 20,
};

/* The options that are text until they are checked. */
typedef struct
{
  char *filter, *by, *from, *to, *view, *limit, *memory, *shortest, *measure, *status, *run, *metric, *shift;
  GStrv transforms;
  gboolean shares;
} Words;

static void
words_clear (Words *words)
{
  g_free (words->filter);
  g_free (words->by);
  g_free (words->from);
  g_free (words->to);
  g_free (words->view);
  g_free (words->limit);
  g_free (words->memory);
  g_free (words->shortest);
  g_free (words->measure);
  g_free (words->status);
  g_free (words->run);
  g_free (words->metric);
  g_free (words->shift);
  g_strfreev (words->transforms);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, words_clear)

static const char *
formats_of (const SlCommand *command)
{
  return command->formats ? command->formats : TABLE_FORMATS;
}

static void
add_options (GOptionContext *context, SlRequest *request, Words *words)
{
  const SlCommand *command = request->command;
  const GOptionEntry for_traces[] = {
    { "filter", 0, 0, SL_OPTION_TEXT, &words->filter, N_ ("Use only the spans that pass this filter"), N_ ("TEXT") },
    { "by", 0, 0, SL_OPTION_TEXT, &words->by, N_ ("Group by these keys; the default is name"), N_ ("KEY[,KEY...]") },
    { "from", 0, 0, SL_OPTION_TEXT, &words->from, N_ ("Cut off what is before this time, such as 1.5ms"), N_ ("TIME") },
    { "to", 0, 0, SL_OPTION_TEXT, &words->to, N_ ("Cut off what is after this time"), N_ ("TIME") },
    { "min-duration", 0, 0, SL_OPTION_TEXT, &words->shortest, N_ ("Merge shorter spans than this while loading"),
      N_ ("TIME") },
    { "metric", 0, 0, SL_OPTION_TEXT, &words->metric, N_ ("Weigh samples by this metric; info lists them"),
      N_ ("NAME") },
    { "transform", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->transforms,
      N_ ("Change the samples’ stacks: focus, merge, drop, collapse-module or collapse-recursion"), N_ ("HOW:NAME") },
    { "shift", 0, 0, SL_OPTION_TEXT, &words->shift,
      N_ ("Move the files with samples by this time, or to the others’ start"), N_ ("TIME|start") },
    { "run", 0, 0, SL_OPTION_TEXT, &words->run, N_ ("Show this run of a build’s log; the default is the last"), "N" },
    { "no-leftovers", 0, 0, G_OPTION_ARG_NONE, &request->only_that_run,
      N_ ("Leave out the traces of a build’s other runs") },
    { "view", 0, 0, SL_OPTION_TEXT, &words->view, N_ ("Start from a built-in or saved view"), N_ ("NAME|FILE") },
    { "memory", 0, 0, SL_OPTION_TEXT, &words->memory,
      N_ ("Allocate at most this much, such as 4G, and keep the rest on disk"), N_ ("SIZE") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry for_comparing[] = {
    { "measure", 0, 0, SL_OPTION_TEXT, &words->measure, N_ ("Compare self time or total time"), "self|total" },
    { "shares", 0, 0, G_OPTION_ARG_NONE, &words->shares, N_ ("Compare shares of each run instead of times") },
    { "only", 0, 0, SL_OPTION_TEXT, &words->status, N_ ("List only the rows that are new, or gone"), "new|gone" },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry for_all[] = {
    { "output", 'o', 0, SL_OPTION_TEXT, &request->output_path, N_ ("Write to this file"), N_ ("FILE") },
    { "format", 0, 0, SL_OPTION_TEXT, &request->format, N_ ("Write in this format"), formats_of (command) },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->paths },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry for_tables[] = {
    { "sort", 0, 0, SL_OPTION_TEXT, &request->sort, N_ ("Sort by this column, named as in JSON"), N_ ("COLUMN") },
    { "reverse", 0, 0, G_OPTION_ARG_NONE, &request->reverse, N_ ("Reverse the order") },
    { "limit", 0, 0, SL_OPTION_TEXT, &words->limit, N_ ("Give at most this many rows, or all"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  if (command->options)
    g_option_context_add_main_entries (context, command->options, GETTEXT_PACKAGE);
  if (command->compares)
    g_option_context_add_main_entries (context, for_comparing, GETTEXT_PACKAGE);
  if (command->operands != SL_TAKES_NOTHING)
    g_option_context_add_main_entries (context, for_traces, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, for_all, GETTEXT_PACKAGE);
  if (!command->formats)
    g_option_context_add_main_entries (context, for_tables, GETTEXT_PACKAGE);
}

static gboolean
read_arguments (SlRequest *request, GStrv arguments, Words *words, GError **error)
{
  const char *const operands[] = { [SL_TAKES_TRACE] = _ ("FILE|FOLDER..."),
                                   [SL_TAKES_QUERY] = _ ("QUERY|@FILE FILE|FOLDER..."),
                                   [SL_TAKES_TWO_TRACES] = _ ("BEFORE AFTER"),
                                   [SL_TAKES_NOTHING] = NULL };
  g_autofree char *program = g_strconcat ("spanlane-cli ", request->command->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (operands[request->command->operands]);
  g_auto (GStrv) copy = g_strdupv (arguments);
  g_autoptr (GError) cause = NULL;

  /* A query may start with a comment, which is no option. */
  for (GStrv word = copy; *word && request->command->operands == SL_TAKES_QUERY; word++)
    if (g_str_has_prefix (*word, "--") && strcspn (*word, " \t\r\n") < strcspn (*word, "="))
      {
        g_autofree char *comment = *word;
        *word = g_strconcat (" ", comment, NULL);
      }
  g_set_prgname (program);
  g_option_context_set_summary (context, _ (request->command->summary));
  add_options (context, request, words);
  return g_option_context_parse_strv (context, &copy, &cause) || sl_usage_error (error, "%s", cause->message);
}

static gboolean
check_operands (SlRequest *request, GError **error)
{
  const SlCommand *command = request->command;
  guint n_paths = request->paths ? g_strv_length (request->paths) : 0;

  if (command->operands == SL_TAKES_TRACE && n_paths == 0)
    return sl_usage_error (error, _ ("%s needs a file or a folder, or - for standard input"), command->name);
  if (command->operands == SL_TAKES_QUERY && n_paths < 2)
    return sl_usage_error (error, _ ("%s needs a query, and then a file or a folder"), command->name);
  if (command->operands == SL_TAKES_QUERY)
    {
      request->query = request->paths[0];
      memmove (request->paths, request->paths + 1, n_paths * sizeof (char *));
    }
  if (command->operands == SL_TAKES_TWO_TRACES && n_paths != 2)
    return sl_usage_error (error, _ ("%s needs two files or folders: before and after"), command->name);
  if (command->operands == SL_TAKES_NOTHING && n_paths > 0)
    return sl_usage_error (error, _ ("%s takes no file"), command->name);
  return TRUE;
}

static gboolean
read_filter (SlRequest *request, const char *text, GError **error)
{
  SlFilterPlace place;
  g_autoptr (SlFilter) filter = sl_filter_parse (text, &place, error);

  if (!filter)
    {
      g_prefix_error (error, _ ("wrong filter at character %ld: "), g_utf8_strlen (text, (gssize) place.offset) + 1);
      sl_request_point_at (request, text, (SlText){ text + place.offset, place.length });
      return FALSE;
    }
  sl_view_set (&request->view->filter, text);
  return TRUE;
}

static gboolean
read_keys (SlView *view, const char *text, GError **error)
{
  g_auto (GStrv) keys = sl_key_split (text, error);

  sl_view_set_by (view, (const char *const *) keys);
  return keys != NULL;
}

static gboolean
read_sampling (SlRequest *request, const Words *words, GError **error)
{
  request->needs_metric = words->metric != NULL;
  if (words->metric && !g_utf8_validate (words->metric, -1, NULL))
    return sl_usage_error (error, _ ("--metric takes UTF-8 text"));
  if (words->metric)
    sl_view_set (&request->view->metric, words->metric);
  for (GStrv text = words->transforms; text && *text; text++)
    if (sl_transform_parse (*text, &(SlTransform){ 0 }, error))
      g_ptr_array_add (request->view->transforms, g_strdup (*text));
    else
      return FALSE;
  return !words->shift || sl_parse_shift (words->shift, &request->shift, error);
}

static gboolean
read_view (SlRequest *request, const Words *words, GError **error)
{
  SlView *view = request->view = words->view ? sl_view_find (words->view, error) : sl_view_new ();

  request->view_path = words->view ? sl_view_find_file (words->view) : NULL;
  if (view)
    view->shares |= words->shares;
  return view && (!words->filter || read_filter (request, words->filter, error))
         && (!words->measure || sl_view_choose (&view->measure, words->measure, sl_view_measures, error))
         && (!words->status || sl_view_choose (&view->status, words->status, sl_view_statuses, error))
         && (!words->by || read_keys (view, words->by, error))
         && (!words->from || sl_parse_time (words->from, &view->range.from, error))
         && (!words->to || sl_parse_time (words->to, &view->range.to, error))
         && (view->range.from <= view->range.to || sl_usage_error (error, _ ("--from is later than --to")));
}

/* With no --format, it is the output's ending if that names one. No text is written under a binary format's name. */
static gboolean
choose_format (SlRequest *request, GError **error)
{
  static const char *const binary_endings[] = { "png", "pdf", "jpg", "gz", "zst", "xz", "zip", "xlsx", NULL };
  g_auto (GStrv) formats = g_strsplit (formats_of (request->command), "|", -1);
  const char *dot = request->output_path ? strrchr (request->output_path, '.') : NULL;
  g_autofree char *ending = g_ascii_strdown (dot ? dot + 1 : "", -1);

  if (!request->format)
    request->format
        = g_strdup (g_strv_contains ((const char *const *) formats, ending) || g_strv_contains (binary_endings, ending)
                        ? ending
                        : formats[0]);
  return g_strv_contains ((const char *const *) formats, request->format)
         || sl_usage_error (error, _ ("%s has no format “%s”; it has %s"), request->command->name, request->format,
                            formats_of (request->command));
}

static uint32_t
terminal_width (void)
{
  const char *columns = g_getenv ("COLUMNS");
  struct winsize size;
  guint64 width;

  if (ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    return size.ws_col;
  if (columns && g_ascii_string_to_unsigned (columns, 10, 1, UINT16_MAX, &width, NULL))
    return (uint32_t) width;
  return WIDTH_WITHOUT_TERMINAL;
}

static gboolean
choose_style (SlRequest *request, const char *limit, GError **error)
{
  SlTableStyle *style = &request->style;
  guint64 rows = SL_ALL_ROWS;

  if (limit && !g_str_equal (limit, "all") && !g_ascii_string_to_unsigned (limit, 10, 0, G_MAXUINT64, &rows, NULL))
    return sl_usage_error (error, _ ("--limit takes a number of rows or “all”, not “%s”"), limit);
  style->format = g_str_equal (request->format, "json")       ? SL_TABLE_JSON
                  : g_str_equal (request->format, "csv")      ? SL_TABLE_CSV
                  : g_str_equal (request->format, "markdown") ? SL_TABLE_MARKDOWN
                                                              : SL_TABLE_TEXT;
  style->limit = limit || request->wants_all_rows     ? rows
                 : style->format == SL_TABLE_TEXT     ? TEXT_ROWS
                 : style->format == SL_TABLE_MARKDOWN ? MARKDOWN_ROWS
                                                      : SL_ALL_ROWS;
  style->width = request->output_path ? WIDTH_WITHOUT_TERMINAL : terminal_width ();
  return TRUE;
}

gboolean
sl_parse_count (const char *option, const char *text, uint32_t *count, GError **error)
{
  guint64 number = 0;

  if (text && !g_ascii_string_to_unsigned (text, 10, 1, 1000000, &number, NULL))
    return sl_usage_error (error, _ ("%s takes a number from 1 to a million, not “%s”"), option, text);
  *count = (uint32_t) number;
  return TRUE;
}

static gboolean
set_budget (const char *size, GError **error)
{
  uint64_t bytes;

  if (!sl_budget_parse (size, LEAST_BUDGET, &bytes, error))
    return FALSE;
  sl_memory_set_budget (bytes);
  sl_budget_enforce ();
  return TRUE;
}

gboolean
sl_request_parse (SlRequest *request, const SlCommand *command, GStrv arguments, GError **error)
{
  g_auto (Words) words = { NULL };

  request->command = command;
  if (!read_arguments (request, arguments, &words, error))
    return FALSE;
  if (g_strcmp0 (request->output_path, "-") == 0)
    g_clear_pointer (&request->output_path, g_free);
  return check_operands (request, error) && (!words.memory || set_budget (words.memory, error))
         && (!words.shortest || sl_parse_time (words.shortest, &request->shortest, error))
         && sl_parse_count ("--run", words.run, &request->run, error) && read_view (request, &words, error)
         && read_sampling (request, &words, error) && (!command->prepare || command->prepare (request, error))
         && choose_format (request, error) && choose_style (request, words.limit, error);
}
