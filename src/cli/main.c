/* spanlane-cli: finds the command, runs it, and turns the outcome into a message and an exit status. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/error.h"
#include "base/locale.h"
#include "base/memory.h"
#include "cli/command.h"

static const SlCommand *const commands[] = {
  &sl_command_info,   &sl_command_spans,   &sl_command_summary, &sl_command_gaps,       &sl_command_counters,
  &sl_command_report, &sl_command_keys,    &sl_command_views,   &sl_command_flamegraph, &sl_command_timeline,
  &sl_command_diff,   &sl_command_convert, &sl_command_share,   &sl_command_marks,      &sl_command_calltree,
  &sl_command_source, &sl_command_sql,
};

static void
write_help (SlOutput *output)
{
  sl_output_printf (
      output, "%s\n  spanlane-cli %s\n\n%s\n\n%s\n", _ ("Usage:"), _ ("COMMAND [OPTION...] FILE|FOLDER..."),
      _ ("Analyse Chrome trace JSON, Perfetto traces, rustc's .mm_profdata, sampled profiles and build logs."),
      _ ("Commands:"));
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    sl_output_printf (output, "  %-12s%s\n", commands[i]->name, _ (commands[i]->summary));
  sl_output_printf (output, "\n%s\n  %-12s%s\n  %-12s%s\n\n%s\n", _ ("Options:"), "-h, --help", _ ("Show this help"),
                    "--version", _ ("Show the version"), _ ("For a command's options: spanlane-cli COMMAND --help"));
  sl_output_printf (output, "\n%s\n%s", _ ("Examples:"),
                    "  spanlane-cli summary trace.json\n"
                    "  spanlane-cli summary --filter 'name=Source dur>1ms' --by detail build/\n"
                    "  spanlane-cli flamegraph -o flame.svg demo.mm_profdata\n"
                    "  spanlane-cli diff --fail-above 5 before.json after.json\n");
}

static gboolean
print_about (gboolean help, GError **error)
{
  g_autoptr (SlOutput) output = sl_output_open (NULL, error);

  if (!output)
    return FALSE;
  if (help)
    write_help (output);
  else
    sl_output_print (output, "spanlane-cli " SL_VERSION "\n");
  return sl_output_commit (output, error);
}

static gboolean
run (SlRequest *request, GStrv arguments, GError **error)
{
  const char *word = arguments[0];

  if (!word)
    return sl_usage_error (error, _ ("a command is missing"));
  if (g_str_equal (word, "--version"))
    return print_about (FALSE, error);
  if (g_str_equal (word, "--help") || g_str_equal (word, "-h") || g_str_equal (word, "help"))
    return print_about (TRUE, error);
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (word, commands[i]->name))
      return sl_request_parse (request, commands[i], arguments, error) && sl_request_run (request, error);
  return sl_usage_error (error, _ ("“%s” is not a command"), word);
}

static SlExitStatus
report_failure (SlRequest *request, const GError *error)
{
  gboolean is_usage = g_error_matches (error, SL_ERROR, SL_ERROR_USAGE);

  /* A reader such as `head` that has had enough needs no message. */
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    sl_request_say (request, "%s", error->message);
  if (request->explanation)
    fputs (request->explanation, stderr);
  else if (is_usage)
    fprintf (stderr, _ ("Try “%s --help”.\n"), g_get_prgname ());
  return is_usage ? SL_EXIT_USAGE : SL_EXIT_FAILED;
}

/* Work asks for memory before it takes it, but only by estimate. Where that falls short, GLib would abort. */
static void
refuse_without_memory (const char *domain, GLogLevelFlags level, const char *message, gpointer refusal)
{
  if (strstr (message, "failed to allocate"))
    {
      fprintf (stderr, "spanlane-cli: %s\n", (const char *) refusal);
      _exit (SL_EXIT_FAILED);
    }
  g_log_default_handler (domain, level, message, NULL);
}

int
main (int argc, char **argv)
{
  g_auto (SlRequest) request = { NULL };
  g_autoptr (GError) error = NULL;

  sl_hold_standard_descriptors ();
  sl_memory_init ();
  sl_locale_init ();
  g_set_prgname ("spanlane-cli");
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, refuse_without_memory,
                     (gpointer) _ ("this needs more memory than there is"));
  /* Without the signals, a closed pipe and a file size limit are write errors like any other. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
  if (!run (&request, argv + (argc > 0), &error))
    return report_failure (&request, error);
  return request.exceeded ? SL_EXIT_EXCEEDED : SL_EXIT_DONE;
}
