#include "flame/flame-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/format.h"

char *
sl_flame_format_weight (const SlCallTree *tree, int64_t weight)
{
  return tree->weight == SL_WEIGHT_COUNT ? sl_format_count (weight)
                                         : sl_format_time (sl_trace_units (tree->scope->trace, tree->kind), weight);
}

char *
sl_flame_format_share (const SlCallTree *tree, int64_t weight)
{
  return sl_format_percent (100 * (double) weight / (double) MAX (tree->nodes[SL_CALL_ROOT].total, 1));
}

char *
sl_flame_format_change (const SlCallTree *tree, const SlFlameFrame *frame)
{
  SlDiffTotals runs = sl_flame_frame_runs (tree, frame);

  if (runs.before == 0)
    return g_strdup (C_ ("not in the earlier run", "new"));
  if (runs.after == 0)
    return g_strdup (C_ ("not in the later run", "gone"));

  g_autofree char *percent = sl_format_percent (fabs (sl_diff_growth (runs)));
  return g_strconcat (runs.after < runs.before ? "−" : "+", percent, NULL);
}

char *
sl_flame_frame_name (const SlCallTree *tree, const SlFlameFrame *frame, size_t max_chars)
{
  if (frame->n_merged > 0)
    {
      g_autofree char *count = sl_format_count (frame->n_merged);
      /* Translators: a number of frames that are too narrow to show */
      return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s more", "%s more", frame->n_merged), count);
    }
  if (frame->label == SL_NONE)
    return g_strdup (C_ ("the root of a flamegraph", "all"));

  SlText label = sl_interner_get (tree->labels, frame->label);
  GString *name = g_string_new (label.length == 0 ? _ ("(none)") : NULL);
  sl_append_value (name, label, max_chars);
  return g_string_free (name, FALSE);
}

const char *
sl_flame_fit_name (const char *name, double room)
{
  const char *slash = strrchr (name, '/');
  gboolean is_path = sl_text_is_path (sl_text (name)) && slash[1] != '\0';

  return is_path && (double) g_utf8_strlen (name, -1) > room ? slash + 1 : name;
}

/* Takes `value`. */
static void
add_fact (GString *facts, const char *format, char *value)
{
  if (facts->len > 0)
    g_string_append (facts, " · ");
  g_string_append_printf (facts, format, value);
  g_free (value);
}

char *
sl_flame_frame_facts (const SlCallTree *tree, const SlFlameFrame *frame)
{
  GString *facts = g_string_new (NULL);
  /* A run that has been scaled has only shares. */
  gboolean has_amounts = !tree->is_scaled || !tree->is_reversed;

  if (has_amounts)
    add_fact (facts, "%s", sl_flame_format_weight (tree, frame->total));
  add_fact (facts, "%s", sl_flame_format_share (tree, frame->total));
  if (frame->self >= 0 && has_amounts)
    add_fact (facts, _ ("self %s"), sl_flame_format_weight (tree, frame->self));
  if (tree->weight == SL_WEIGHT_TIME && !tree->is_reversed && tree->kind != SL_KIND_SAMPLE)
    add_fact (facts, g_dngettext (GETTEXT_PACKAGE, "%s span", "%s spans", frame->count),
              sl_format_count ((int64_t) frame->count));
  if (frame->base > 0)
    add_fact (facts, tree->is_reversed ? _ ("after %s") : _ ("before %s"),
              (tree->is_scaled ? sl_flame_format_share : sl_flame_format_weight) (tree, frame->base));
  if (tree->base_total)
    add_fact (facts, "%s", sl_flame_format_change (tree, frame));
  return g_string_free (facts, FALSE);
}
