/* Miri's -Zmiri-measureme, which has only the calls of the interpreted program. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "producers/rustc/tables.h"

#define RUSTC_ONLY_DESCRIPTION N_ ("Only rustc’s profiles have these.")

/* Miri records no items and no artifacts, but a script may ask any measureme profile for them. */
static const SlReportTable TABLES[] = {
  { "interpreted", sl_report_thread_spans, N_ ("Interpreted"),
    N_ ("The functions of the program that Miri runs. Total counts recursion once.") },
  { "crates", sl_rustc_plain_crates, N_ ("Crates"), N_ ("Each run of Miri.") },
  { "queries", sl_rustc_queries, N_ ("Calls"),
    N_ ("The interpreted functions as measureme’s summarize counts them, with recursion twice.") },
  { "items", sl_rustc_items, N_ ("Items"), RUSTC_ONLY_DESCRIPTION, .unlisted = TRUE },
  { "artifacts", sl_rustc_artifacts, N_ ("Artifacts"), RUSTC_ONLY_DESCRIPTION, .unlisted = TRUE },
  { NULL },
};

/* `cargo miri` too runs the program `miri`, with MIRIFLAGS among its arguments. */
static gboolean
is_miri_command (const SlValue *metadata)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;
  SlText text = sl_value_member (metadata, "cmd", &value) ? sl_value_text (&value, scratch) : SL_TEXT ("");
  g_autofree char *command = g_strndup (text.bytes, text.length);

  return g_regex_match_simple ("^(?:[^ ]*[/\\\\])?miri(?:\\.exe)?(?: |$)| -Zmiri-measureme=", command, 0, 0);
}

/* Miri contains rustc, so under -Zself-profile the same command also writes a profile of the compiler. Miri's own gives
 * each call the function's name as its kind too. */
static gboolean
wrote (const SlClues *clues)
{
  if (!g_str_equal (clues->format, "measureme"))
    return FALSE;
  for (uint64_t i = 0; i < clues->n_names; i++)
    if (clues->names[i].name_text != clues->names[i].cat_text)
      return FALSE;
  return is_miri_command (&clues->metadata);
}

const SlProducer sl_producer_miri_measureme
    = { "miri-measureme", "Miri", wrote, .report = &(const SlReportPlan){ TABLES } };
