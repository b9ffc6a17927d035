#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/document/settings.h"
#include "app/document/spool.h"
#include "app/widgets/files.h"
#include "app/widgets/rows.h"
#include "app/window/facts.h"
#include "app/window/recent-list.h"

G_DEFINE_FINAL_TYPE (SlWindow, sl_window, ADW_TYPE_APPLICATION_WINDOW)

void
sl_window_toast (SlWindow *self, const char *text)
{
  sl_toast_show (self->toast, text);
}

void
sl_window_toast_error (gpointer owner, const GError *error)
{
  sl_window_toast (owner, error->message);
}

void
sl_window_show_page (SlWindow *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->pages, name);
  sl_progress_redirect (self->progress, g_str_equal (name, "loading") ? self->loading_bar : NULL);
  sl_window_actions_update (self);
}

gboolean
sl_window_is_waiting (SlWindow *self)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->pages), "waiting") == 0;
}

static void
drop_document (SlWindow *self)
{
  if (!self->document)
    return;
  g_clear_pointer (&self->keeper, sl_keeper_free);
  g_signal_handlers_disconnect_by_data (self->document, self);
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  self->workspace = NULL;
  adw_bin_set_child (self->workspace_bin, NULL);
  g_clear_object (&self->document);
}

void
sl_window_show_document (SlWindow *self, SlDocument *document)
{
  static const char *const changes[] = { "view-changed",     "range-changed", "matches-changed",
                                         "baseline-changed", "marks-changed", "selection-changed" };
  SlKeeper *keeper = sl_keeper_new (document, self->first_view, self->first_selection);
  SlWorkspace *workspace = sl_workspace_new (document, sl_keeper_get_first_pane (keeper));

  self->document = g_object_ref (document);
  self->workspace = workspace;
  self->keeper = keeper;
  adw_bin_set_child (self->workspace_bin, GTK_WIDGET (workspace));

  g_signal_connect_swapped (document, "trace-changed", G_CALLBACK (sl_window_show_status), self);
  g_signal_connect_swapped (document, "trace-changed", G_CALLBACK (sl_window_take_next_baseline), self);
  g_signal_connect_swapped (document, "trace-changed", G_CALLBACK (sl_window_show_runs), self);
  g_signal_connect_swapped (document, "toast", G_CALLBACK (sl_window_toast), self);
  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    g_signal_connect_swapped (document, changes[i], G_CALLBACK (sl_window_actions_update), self);
  g_signal_connect_object (sl_workspace_get_panes (workspace), "changed", G_CALLBACK (sl_window_actions_update), self,
                           G_CONNECT_SWAPPED);

  sl_facts_attach (self->facts_button, document);
  gtk_window_set_title (GTK_WINDOW (self), sl_document_get_title (document));
  adw_window_title_set_title (self->title, sl_document_get_title (document));
  sl_window_show_status (self);
  sl_window_show_page (self, "trace");
  sl_keeper_attach (keeper, workspace);
  sl_window_show_runs (self);
  sl_workspace_focus_timeline (workspace);
}

static gboolean
on_drop (SlWindow *self, const GValue *value)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const GSList *link = g_value_get_boxed (value); link; link = link->next)
    {
      g_autofree char *path = sl_file_path (link->data);

      g_strv_builder_add (builder, path);
    }

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  if (paths[0])
    sl_window_open (self, (const char *const *) paths);
  return paths[0] != NULL;
}

static gboolean
on_unhandled_key (SlWindow *self, guint key, guint code, GdkModifierType modifiers, GtkEventControllerKey *controller)
{
  if (key == GDK_KEY_Escape && sl_toast_dismiss (self->toast))
    return TRUE;
  if (key == GDK_KEY_Escape && g_action_group_get_action_enabled (G_ACTION_GROUP (self), "cancel-loading"))
    {
      sl_window_cancel_loading (self);
      return TRUE;
    }
  /* Not as accelerators, which would take these keys from a text field. */
  if (gdk_keyval_to_lower (key) == GDK_KEY_z && (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) == GDK_CONTROL_MASK)
    return gtk_widget_activate_action (GTK_WIDGET (self), modifiers & GDK_SHIFT_MASK ? "win.redo" : "win.undo", NULL);
  return self->workspace && sl_workspace_handle_key (self->workspace, controller, key, modifiers);
}

static void
on_active_changed (SlWindow *self)
{
  if (gtk_window_is_active (GTK_WINDOW (self)))
    sl_window_check_for_change (self);
}

static void
remember_size (SlWindow *self)
{
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set (sl_settings (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (sl_settings (), "window-maximized", gtk_window_is_maximized (GTK_WINDOW (self)));
  if (self->workspace)
    sl_workspace_remember_layout (self->workspace);
}

static void
restore_size (SlWindow *self)
{
  int width, height;

  g_settings_get (sl_settings (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (width, 1), MAX (height, 1));
  if (g_settings_get_boolean (sl_settings (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
}

/* Not left to dispose, which waits for the last reference. */
static void
sl_window_unrealize (GtkWidget *widget)
{
  SlWindow *self = SL_WINDOW (widget);

  remember_size (self);
  g_clear_pointer (&self->keeper, sl_keeper_free);
  g_clear_pointer (&self->pacer, sl_pacer_free);
  sl_activity_cancel_all (self->activity);
  GTK_WIDGET_CLASS (sl_window_parent_class)->unrealize (widget);
}

static void
sl_window_dispose (GObject *object)
{
  SlWindow *self = SL_WINDOW (object);

  g_signal_handlers_disconnect_by_data (self->activity, self);
  g_clear_pointer (&self->pacer, sl_pacer_free);
  g_ptr_array_set_size (self->spools, 0);
  g_clear_pointer (&self->loader, sl_runner_free);
  g_clear_pointer (&self->baseline_loader, sl_runner_free);
  g_clear_pointer (&self->picture_copier, sl_runner_free);
  g_clear_pointer (&self->change_checker, sl_runner_free);
  g_clear_pointer (&self->watch, sl_watch_free);
  if (self->palette)
    gtk_popover_popdown (GTK_POPOVER (self->palette)); /* or its grab outlives it */
  g_clear_pointer (&self->palette, gtk_widget_unparent);
  sl_clear_later (&self->next_baseline, sl_trace_unref);
  drop_document (self);
  G_OBJECT_CLASS (sl_window_parent_class)->dispose (object);
}

static void
sl_window_finalize (GObject *object)
{
  SlWindow *self = SL_WINDOW (object);

  g_object_unref (self->activity);
  g_clear_pointer (&self->first_view, sl_view_free);
  g_free (self->first_selection);
  g_strfreev (self->paths);
  g_strfreev (self->read_paths);
  g_ptr_array_unref (self->spools);
  G_OBJECT_CLASS (sl_window_parent_class)->finalize (object);
}

static void
sl_window_class_init (SlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = sl_window_finalize;
  widget_class->unrealize = sl_window_unrealize;

  g_type_ensure (SL_TYPE_PROGRESS);
  g_type_ensure (SL_TYPE_RECENT_LIST);
  g_type_ensure (SL_TYPE_TOAST);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/window.ui");
  gtk_widget_class_bind_template_child (widget_class, SlWindow, title);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, facts_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, compare_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, run_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, toast);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, loading_page);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, loading_bar);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, waiting_page);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, changed_bar);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, stopped_bar);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, workspace_bin);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, progress);
  gtk_widget_class_bind_template_callback (widget_class, sl_window_dismiss_change);
  gtk_widget_class_bind_template_callback (widget_class, sl_window_open);
  gtk_widget_class_bind_template_callback (widget_class, on_unhandled_key);
  gtk_widget_class_bind_template_callback (widget_class, sl_close_popover_of);
}

static void
sl_window_init (SlWindow *self)
{
  GtkDropTarget *drop_target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  self->spools = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_spool_free);
  self->activity = sl_activity_new ();
  self->loader = sl_runner_new (self->activity, self);
  self->baseline_loader = sl_runner_new (self->activity, self);
  self->picture_copier = sl_runner_new (self->activity, self);
  self->change_checker = sl_runner_new (self->activity, self);

  self->excerpt = SL_WHOLE_TRACE;
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_toast_attach (self->toast, GTK_WINDOW (self));
  sl_progress_follow (self->progress, self->activity);
  sl_window_actions_install (self);
  restore_size (self);

  g_signal_connect_swapped (self->activity, "changed", G_CALLBACK (sl_window_update_stopped), self);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (on_active_changed), NULL);
  g_signal_connect_swapped (drop_target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self->pages), GTK_EVENT_CONTROLLER (drop_target));
}

SlWindow *
sl_window_new (GtkApplication *application)
{
  SlWindow *self = g_object_new (SL_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* So that a dialog blocks its own window only. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  return self;
}

gboolean
sl_window_is_vacant (SlWindow *self)
{
  return !self->document && !sl_runner_is_busy (self->loader) && !sl_window_is_waiting (self);
}

void
sl_window_set_first_view (SlWindow *self, const SlView *view)
{
  g_clear_pointer (&self->first_view, sl_view_free);
  self->first_view = view ? sl_view_copy (view) : NULL;
}

void
sl_window_set_first_selection (SlWindow *self, const char *selection)
{
  g_free (self->first_selection);
  self->first_selection = g_strdup (selection);
}
