/* Copy as Command: the spanlane-cli line for the pane, or for the timeline while the panes are hidden. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "query/filter/filter.h"
#include "query/scope/pick.h"
#include "query/view/view-command.h"

/* A command has no selected tracks, so they become part of its filter. FALSE if they are too many for one. */
static gboolean
add_selected_tracks (SlDocument *document, SlView *view)
{
  const GArray *tracks = sl_document_get_tracks (document);

  if (!tracks)
    return TRUE;

  const uint32_t *indexes = &g_array_index (tracks, uint32_t, 0);
  g_autofree char *on_tracks = sl_filter_for_tracks (sl_document_get_trace (document), indexes, tracks->len);
  g_autofree char *text = sl_filter_and (view->filter, on_tracks);
  g_autoptr (SlFilter) filter = sl_filter_parse (text, NULL, NULL);

  sl_view_set (&view->filter, text);
  return filter != NULL;
}

/* Adds to `words` and `view` what the command needs from the document. Gives the reason if no command can have it. */
static const char *
fit_to_command (SlDocument *document, const char *command, SlView *view, GStrvBuilder *words)
{
  const char *const *baseline = sl_document_get_baseline_paths (document);
  gboolean is_diff = g_str_equal (command, "diff");
  gboolean is_compared = sl_document_get_baseline (document)
                         && (is_diff || g_str_equal (command, "flamegraph") || g_str_equal (command, "report"));

  if (g_str_equal (command, "timeline"))
    {
      g_strv_builder_add_many (words, "-o", "timeline.png", NULL);
      if (sl_document_get_viewport (document, &view->range))
        view->range.from = MAX (view->range.from, 0);
      return NULL;
    }
  if (g_str_equal (command, "flamegraph") || g_str_equal (command, "summary") || is_diff)
    {
      g_auto (GStrv) keys
          = sl_keys_in_full (sl_document_get_trace (document), (const char *const *) view->by, is_compared);
      sl_view_set_by (view, (const char *const *) keys);
    }
  if (!is_compared)
    {
      view->shares = view->widths_before = FALSE;
      sl_view_set (&view->measure, NULL);
      sl_view_set (&view->status, NULL);
      return add_selected_tracks (document, view) ? NULL : _ ("Too many tracks are selected for a command");
    }
  if (!baseline)
    return _ ("The earlier run is no longer on disk, so no command can read it");
  if (baseline[1] || (is_diff && sl_document_get_paths (document)[1]))
    return _ ("A command compares one file or folder with another");
  if (!is_diff)
    g_strv_builder_add (words, "--base");
  g_strv_builder_add (words, baseline[0]);
  return NULL;
}

static void
add_excerpt (const SlTrace *trace, SlView *view, GStrvBuilder *words)
{
  g_autofree char *shortest = sl_format_time_option (trace, trace->excerpt.shortest);
  g_autofree char *run = g_strdup_printf ("%u", trace->excerpt.run);

  view->range = sl_excerpt_cut (trace->excerpt, view->range);
  if (trace->excerpt.shortest > 0)
    g_strv_builder_add_many (words, "--min-duration", shortest, NULL);
  if (trace->excerpt.run > 0)
    g_strv_builder_add_many (words, "--run", run, NULL);
  if (trace->excerpt.only_that_run)
    g_strv_builder_add (words, "--no-leftovers");
}

void
sl_window_copy_command (SlWindow *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));
  const char *of_pane = sl_pane_area_get_command (sl_workspace_get_panes (self->workspace), builder);
  const char *command = of_pane ? of_pane : "timeline";
  const char *obstacle = fit_to_command (self->document, command, view, builder);

  if (!sl_document_may_export (self->document, sl_document_get_trace (self->document)))
    return;
  if (obstacle)
    {
      sl_window_toast (self, obstacle);
      return;
    }

  add_excerpt (sl_document_get_trace (self->document), view, builder);

  g_autofree char *shift = sl_window_describe_shift (self);
  if (shift)
    g_strv_builder_add_many (builder, "--shift", shift, NULL);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  g_autofree char *line = sl_view_command (view, sl_document_get_trace (self->document), command,
                                           (const char *const *) words, (const char *const *) self->paths);
  g_autofree char *text = g_strdup_printf (_ ("Copied the “%s” command"), command);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), line);
  sl_window_toast (self, text);
}

void
sl_window_copy_sql (SlWindow *self)
{
  SlPane *pane = sl_pane_area_get_pane (sl_workspace_get_panes (self->workspace));
  g_autofree char *sql = pane ? sl_pane_to_sql (pane) : NULL;

  if (sql)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), sql);
  sl_window_toast (self,
                   sql ? _ ("Copied a query for these rows") : _ ("Only the Summary, Spans and Gaps have a query"));
}

void
sl_window_copy_select_command (SlWindow *self)
{
  g_autofree char *span
      = sl_span_describe (sl_document_get_trace (self->document), sl_document_get_selection (self->document));
  g_autofree char *line = sl_select_command (span, (const char *const *) self->paths);

  if (!sl_document_may_export (self->document, sl_document_get_trace (self->document)))
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), line);
  sl_window_toast (self, _ ("Copied the command that opens at this span"));
}
