/* The window's actions. Menus anywhere in the window can name these, which change the document's view:
 *
 *   win.show-only (ss)     key, value: narrows the filter to that value
 *   win.hide (ss)          key, value: takes that value out
 *   win.group-by (s)       key; "" is the default
 *   win.label-by (s)       key; "" is the default
 *   win.summarise-by (s)   key; also shows the Summary pane
 *   win.add-track (s)      key: pins a track of the spans that have it, labelled with its value
 *   win.copy-text (s)      puts the text on the clipboard
 *
 * A pane is a widget made from the document when it is first shown. If it installs the class action "pane.export",
 * Ctrl+E and the Export menu call that; the same goes for "pane.copy" and the menu's Copy item. Disable them with
 * gtk_widget_action_set_enabled() while there is nothing to export. */
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/panes/panes.h"
#include "app/widgets/dialog.h"
#include "app/widgets/files.h"
#include "app/window/views-popover.h"
#include "app/window/window-private.h"
#include "export/convert.h"
#include "model/format.h"

typedef enum
{
  ALWAYS,
  WHILE_LOADING,
  WITH_SOURCE, /* files that can be read again */
  WITH_FOLLOWABLE,
  WITH_TRACE,
  WITH_FILTER,
  WITH_MATCHES,
  WITH_BASELINE,
  WITH_WHOLE_SOURCE, /* the same, and all of them have been */
  WITH_RANGE,
  WITH_SPAN,
  WITH_STEP_BACK,
  WITH_STEP_ON,
} Condition;

/* An action has one of the four functions, or else toggles a flag of the view. */
typedef struct
{
  const char *name;
  Condition condition;
  void (*plain) (SlWindow *self);
  void (*with_text) (SlWindow *self, const char *text);
  void (*edit) (SlDocument *document, const char *key);
  void (*edit_value) (SlDocument *document, const char *key, const char *value);
  const char *state; /* the first one, for actions that have a state */
  size_t flag;       /* its offset in SlView */
} Action;

static SlPaneArea *
panes (SlWindow *self)
{
  return sl_workspace_get_panes (self->workspace);
}

static void
set_state (SlWindow *self, const char *name, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), state);
}

static void
open_chosen (GtkWindow *window, const char *const *paths)
{
  sl_window_open (SL_WINDOW (window), paths);
}

static void
choose_files (SlWindow *self)
{
  sl_files_choose (GTK_WINDOW (self), _ ("Open Trace"), GTK_FILE_CHOOSER_ACTION_OPEN, open_chosen);
}

static void
choose_folder (SlWindow *self)
{
  sl_files_choose (GTK_WINDOW (self), _ ("Open Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, open_chosen);
}

static void
compare_with_chosen (GtkWindow *window, const char *const *paths)
{
  sl_window_compare_with (SL_WINDOW (window), paths);
}

static void
choose_baseline (SlWindow *self)
{
  sl_files_choose (GTK_WINDOW (self), _ ("Compare With an Earlier Trace"), GTK_FILE_CHOOSER_ACTION_OPEN,
                   compare_with_chosen);
}

static void
choose_baseline_folder (SlWindow *self)
{
  sl_files_choose (GTK_WINDOW (self), _ ("Compare With an Earlier Build"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   compare_with_chosen);
}

static void
undo (SlWindow *self)
{
  sl_document_undo (self->document);
}

static void
redo (SlWindow *self)
{
  sl_document_redo (self->document);
}

static void
stop_comparing (SlWindow *self)
{
  sl_document_stop_comparing (self->document);
}

static void
answer_chooser (SlWindow *self, const char *path)
{
  sl_files_answer_next (GTK_WINDOW (self), path);
}

static void
cancel_job (SlWindow *self)
{
  sl_activity_cancel (self->activity);
}

static void
toggle_following (SlWindow *self)
{
  sl_window_set_following (self, !self->pacer);
}

static void
describe (SlWindow *self)
{
  set_state (self, "describe", g_variant_new_take_string (sl_window_describe (self)));
}

static void
show_shortcuts (SlWindow *self)
{
  if (sl_dialog_raise (GTK_WINDOW (self), g_type_from_name ("GtkShortcutsWindow")))
    return;

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/io/github/spanlane/Spanlane/shortcuts.ui");
  GtkWindow *shortcuts = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  gtk_window_set_transient_for (shortcuts, GTK_WINDOW (self));
  gtk_window_present (shortcuts);
}

static void
show_facts (SlWindow *self)
{
  gtk_menu_button_popup (self->facts_button);
}

static void
copy_text (SlWindow *self, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
}

static void
start_search (SlWindow *self)
{
  sl_search_bar_start (sl_workspace_get_search_bar (self->workspace));
}

static void
next_match (SlWindow *self)
{
  sl_search_bar_step (sl_workspace_get_search_bar (self->workspace), TRUE);
}

static void
previous_match (SlWindow *self)
{
  sl_search_bar_step (sl_workspace_get_search_bar (self->workspace), FALSE);
}

static void
find_track (SlWindow *self)
{
  sl_timeline_find_track (sl_workspace_get_timeline (self->workspace));
}

static void
clear_range (SlWindow *self)
{
  sl_document_clear_range (self->document);
}

static void
zoom_to_range (SlWindow *self)
{
  SlRange range;

  sl_document_get_range (self->document, &range);
  sl_document_reveal_range (self->document, range);
}

static void
reset_view (SlWindow *self)
{
  g_autoptr (SlView) view = sl_view_new ();

  sl_document_set_view (self->document, view);
  sl_search_bar_clear (sl_workspace_get_search_bar (self->workspace));
}

static void
show_pane (SlWindow *self, const char *name)
{
  sl_pane_area_show (panes (self), name);
  if (g_str_equal (name, "sql"))
    gtk_widget_grab_focus (GTK_WIDGET (sl_pane_area_get_pane (panes (self))));
}

static void
run_query (SlWindow *self, const char *query)
{
  show_pane (self, "sql");
  sl_sql_pane_run (GTK_WIDGET (sl_pane_area_get_pane (panes (self))), query);
}

static void
toggle_pane (SlWindow *self)
{
  sl_pane_area_toggle (panes (self));
}

static void
export_shown (SlWindow *self)
{
  if (!sl_pane_area_activate (panes (self), "pane.export"))
    sl_window_export_timeline (self, "png");
}

static void
export_folded (SlWindow *self)
{
  sl_pane_area_activate (panes (self), "flame.export-folded");
}

static void
save_for_perfetto (SlWindow *self)
{
  sl_files_save_trace (GTK_WIDGET (self), self->document, _ ("Save Selection for Perfetto"), "-selection.pftrace");
}

static void
save_for_pprof (SlWindow *self)
{
  sl_files_save_trace (GTK_WIDGET (self), self->document, _ ("Save Selection for pprof"), "-selection" SL_PPROF_ENDING);
}

static void
save_for_speedscope (SlWindow *self)
{
  sl_files_save_trace (GTK_WIDGET (self), self->document, _ ("Save Selection for speedscope"),
                       "-selection" SL_SPEEDSCOPE_ENDING);
}

static void
save_as_sqlite (SlWindow *self)
{
  sl_files_save_trace (GTK_WIDGET (self), self->document, _ ("Save Selection as SQLite"),
                       "-selection" SL_SQLITE_ENDING);
}

static void
show_samples (SlWindow *self)
{
  sl_edit_show_samples (self->document);
}

static void
share (SlWindow *self)
{
  sl_window_share (self, FALSE);
}

static void
share_selection (SlWindow *self)
{
  sl_window_share (self, TRUE);
}

static void
add_note (SlWindow *self, const char *text)
{
  SlRange shown;

  sl_document_get_viewport (self->document, &shown);

  g_autoptr (GArray) one = sl_document_propose_mark (self->document, shown.from + (shown.to - shown.from) / 2);
  g_autofree char *note = sl_format_line (sl_text (text), SL_MAX_NOTE_CHARS);
  SlBookmark mark = *sl_bookmark_at (one, 0);
  mark.note = note;
  sl_document_put_mark (self->document, &mark);
}

static void
import_chosen (GtkWindow *window, const char *const *paths)
{
  sl_views_import (SL_WINDOW (window)->document, paths);
}

static void
choose_view_to_import (SlWindow *self)
{
  sl_files_choose (GTK_WINDOW (self), _ ("Import Views"), GTK_FILE_CHOOSER_ACTION_OPEN, import_chosen);
}

static void
export_view (SlWindow *self, const char *name)
{
  sl_views_export (GTK_WIDGET (self), self->document, name);
}

static void
forget (SlWindow *self, const char *response)
{
  if (self->keeper && (g_str_equal (response, "this") || g_str_equal (response, "all")))
    sl_keeper_forget (self->keeper, g_str_equal (response, "all"));
}

static void
ask_to_forget (SlWindow *self)
{
  if (sl_dialog_raise (GTK_WINDOW (self), ADW_TYPE_MESSAGE_DIALOG))
    return;

  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Forget View and Notes?"),
                              _ ("Each trace opens again with its view, zoom, selection and notes. Forgetting deletes "
                                 "those, but no trace and no saved view.")));
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "all", _ ("Of _All Traces"), "this",
                                    _ ("Of _This Trace"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "all", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "this", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_object (dialog, "response", G_CALLBACK (forget), self, G_CONNECT_SWAPPED);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
copy_pane (SlWindow *self)
{
  sl_pane_area_activate (panes (self), "pane.copy");
}

#define FLAG(member) .state = "false", .flag = offsetof (SlView, member)

static const Action action_table[] = {
  { "open", ALWAYS, choose_files },
  { "open-folder", ALWAYS, choose_folder },
  { "cancel-loading", WHILE_LOADING, sl_window_cancel_loading },
  { "cancel-job", ALWAYS, cancel_job },
  { "reload", WITH_SOURCE, sl_window_reload },
  { "run", WITH_WHOLE_SOURCE, .with_text = sl_window_choose_run, .state = "''" },
  { "no-leftovers", WITH_WHOLE_SOURCE, sl_window_toggle_leftovers, .state = "false" },
  { "shift-samples", WITH_WHOLE_SOURCE, sl_window_ask_for_shift },
  { "shift", WITH_WHOLE_SOURCE, .with_text = sl_window_shift_samples },
  { "load-less", WITH_SOURCE, sl_window_ask_for_excerpt },
  { "follow", WITH_FOLLOWABLE, toggle_following, .state = "false" },
  { "compare", WITH_TRACE, choose_baseline },
  { "compare-folder", WITH_TRACE, choose_baseline_folder },
  { "reload-and-compare", WITH_WHOLE_SOURCE, sl_window_reload_and_compare },
  { "stop-comparing", WITH_BASELINE, stop_comparing },
  { "measure", WITH_BASELINE, .edit = sl_edit_measure, .state = "''" },
  { "only", WITH_BASELINE, .edit = sl_edit_status, .state = "''" },
  { "shares", WITH_BASELINE, FLAG (shares) },
  { "show-gone", WITH_BASELINE, FLAG (widths_before) },
  { "both-timelines", WITH_BASELINE, FLAG (both_timelines) },
  { "show-facts", WITH_TRACE, show_facts },
  { "shortcuts", ALWAYS, show_shortcuts },
  { "palette", ALWAYS, sl_window_show_palette },

  { "search", WITH_TRACE, start_search },
  { "next-match", WITH_MATCHES, next_match },
  { "previous-match", WITH_MATCHES, previous_match },
  { "only-matches", WITH_FILTER, FLAG (only_matches) },
  { "merge-threads", WITH_TRACE, FLAG (merge_threads) },
  { "find-track", WITH_TRACE, find_track },
  { "clear-range", WITH_TRACE, clear_range },
  { "zoom-to-range", WITH_TRACE, zoom_to_range },
  { "pane", WITH_TRACE, .with_text = show_pane, .state = "''" },
  { "sql", WITH_TRACE, .with_text = run_query },
  { "toggle-pane", WITH_TRACE, toggle_pane },

  { "filter", WITH_TRACE, .edit = sl_edit_filter },
  { "show-only", WITH_TRACE, .edit_value = sl_edit_show_only },
  { "hide", WITH_TRACE, .edit_value = sl_edit_hide },
  { "group-by", WITH_TRACE, .edit = sl_edit_group_by },
  { "label-by", WITH_TRACE, .edit = sl_edit_label_by },
  { "summarise-by", WITH_TRACE, .edit = sl_edit_summarise_by },
  { "add-track", WITH_TRACE, .edit = sl_edit_add_track },
  { "add-filter-track", WITH_FILTER, .edit = sl_edit_add_filter_track },
  { "kind", WITH_TRACE, .edit = sl_edit_kind },
  { "metric", WITH_TRACE, .edit = sl_edit_metric, .state = "''" },
  { "transform", WITH_TRACE, .edit = sl_edit_transform },
  { "show-samples", WITH_SPAN, show_samples },
  { "color", WITH_TRACE, .edit_value = sl_edit_color },
  { "note", WITH_TRACE, .with_text = add_note },
  { "apply-view", WITH_TRACE, .edit = sl_edit_apply_view },
  { "import-view", WITH_TRACE, choose_view_to_import },
  { "export-view", WITH_TRACE, .with_text = export_view },
  { "forget", WITH_TRACE, ask_to_forget },
  { "reset-view", WITH_TRACE, reset_view },
  { "undo", WITH_STEP_BACK, undo },
  { "redo", WITH_STEP_ON, redo },

  { "export", WITH_TRACE, export_shown },
  { "export-folded", WITH_TRACE, export_folded },
  { "copy-pane", WITH_TRACE, copy_pane },
  { "export-timeline", WITH_TRACE, .with_text = sl_window_export_timeline },
  { "copy-timeline", WITH_TRACE, sl_window_copy_timeline },
  { "save-selection", WITH_TRACE, sl_window_save_selection },
  { "save-for-perfetto", WITH_TRACE, save_for_perfetto },
  { "save-for-pprof", WITH_TRACE, save_for_pprof },
  { "save-for-speedscope", WITH_TRACE, save_for_speedscope },
  { "save-as-sqlite", WITH_TRACE, save_as_sqlite },
  { "share", WITH_TRACE, share },
  { "share-selection", WITH_RANGE, share_selection },
  { "copy-command", WITH_TRACE, sl_window_copy_command },
  { "copy-sql", WITH_TRACE, sl_window_copy_sql },
  { "copy-select-command", WITH_SPAN, sl_window_copy_select_command },
  { "copy-text", ALWAYS, .with_text = copy_text },

  { "answer-chooser", ALWAYS, .with_text = answer_chooser },
  { "describe", ALWAYS, describe, .state = "''" },
};

static void
dispatch (GSimpleAction *simple, GVariant *parameter, SlWindow *self)
{
  const Action *action = g_object_get_data (G_OBJECT (simple), "row");
  const char *key, *value;

  if (action->plain)
    action->plain (self);
  else if (action->flag)
    sl_edit_toggle (self->document, action->flag);
  else if (action->with_text)
    action->with_text (self, g_variant_get_string (parameter, NULL));
  else if (action->edit)
    action->edit (self->document, g_variant_get_string (parameter, NULL));
  else
    {
      g_variant_get (parameter, "(&s&s)", &key, &value);
      action->edit_value (self->document, key, value);
    }
}

void
sl_window_actions_install (SlWindow *self)
{
  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    {
      const GVariantType *type
          = action->plain || action->flag ? NULL : G_VARIANT_TYPE (action->edit_value ? "(ss)" : "s");
      g_autoptr (GSimpleAction) simple
          = action->state ? g_simple_action_new_stateful (action->name, type, g_variant_new_parsed (action->state))
                          : g_simple_action_new (action->name, type);

      g_object_set_data (G_OBJECT (simple), "row", (gpointer) action);
      g_signal_connect (simple, "activate", G_CALLBACK (dispatch), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (simple));
    }
  sl_window_actions_update (self);
}

static gboolean
holds (SlWindow *self, Condition condition)
{
  SlDocument *document = self->document;

  switch (condition)
    {
    case WHILE_LOADING:
      return document ? sl_window_is_partial (self) && sl_runner_is_busy (self->loader) : !sl_window_is_vacant (self);
    case WITH_SOURCE:
      return sl_window_can_reload (self);
    case WITH_FOLLOWABLE:
      return self->pacer || sl_window_can_reload (self) || sl_window_is_vacant (self);
    case WITH_TRACE:
      return document != NULL;
    case WITH_FILTER:
      return document && sl_document_get_view (document)->filter;
    case WITH_MATCHES:
      return document && sl_document_get_matches (document)->filter
             && sl_scope_first_from (sl_document_get_matches (document), 0) != SL_NO_SPAN;
    case WITH_WHOLE_SOURCE:
      return document && sl_window_can_reload (self) && !sl_window_is_partial (self);
    case WITH_RANGE:
      return document && sl_document_get_range (document, &(SlRange){ 0 });
    case WITH_SPAN:
      return document && sl_document_get_selection (document) != SL_NO_SPAN;
    case WITH_STEP_BACK:
      return document && sl_document_can_undo (document);
    case WITH_STEP_ON:
      return document && sl_document_can_redo (document);
    case WITH_BASELINE:
      return document && sl_document_get_baseline (document);
    default:
      return TRUE;
    }
}

void
sl_window_actions_update (SlWindow *self)
{
  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), action->name)),
                                 holds (self, action->condition));
  set_state (self, "follow", g_variant_new_boolean (self->pacer != NULL));
  if (!self->document)
    {
      gtk_widget_set_visible (GTK_WIDGET (self->run_button), FALSE);
      return;
    }

  const SlTrace *trace = sl_document_get_trace (self->document);
  const SlView *view = sl_document_get_view (self->document);
  const char *pane = sl_pane_area_get_shown (panes (self));
  for (const Action *action = action_table; action < action_table + G_N_ELEMENTS (action_table); action++)
    if (action->flag)
      set_state (self, action->name, g_variant_new_boolean (G_STRUCT_MEMBER (gboolean, view, action->flag)));
  gtk_widget_set_visible (GTK_WIDGET (self->compare_button), holds (self, WITH_BASELINE));
  set_state (self, "measure", g_variant_new_string (view->measure ? view->measure : ""));
  set_state (self, "metric", g_variant_new_string (trace->metric.name ? trace->metric.name : ""));
  set_state (self, "only", g_variant_new_string (view->status ? view->status : ""));
  set_state (self, "run", g_variant_new_take_string (g_strdup_printf ("%u", trace->run)));
  set_state (self, "no-leftovers", g_variant_new_boolean (trace->excerpt.only_that_run));
  set_state (self, "pane", g_variant_new_string (pane ? pane : ""));
}
