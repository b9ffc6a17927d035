#include "app/window/workspace.h"

#include <glib/gi18n-lib.h>

#include "app/document/settings.h"
#include "app/document/view-edits.h"
#include "app/timeline/timelines.h"
#include "app/widgets/key-picker.h"
#include "app/widgets/sample-menu.h"
#include "app/window/facts.h"
#include "app/window/views-popover.h"
#include "model/format.h"
#include "query/keys/key.h"

enum
{
  MAX_KEY_CHARS = 18,
  NARROW_WIDTH = 900,
};

struct _SlWorkspace
{
  GtkBox parent_instance;
  GtkBox *toolbar;
  GtkMenuButton *group_button, *label_button, *views_button;
  GtkLabel *group_value, *label_value, *views_label;
  GtkPaned *paned;

  SlDocument *document;
  SlSearchBar *search_bar;
  GtkWidget *timelines;
  SlPaneArea *panes;
  double timeline_share; /* of the window's height; 0 until it is known */
};

G_DEFINE_FINAL_TYPE (SlWorkspace, sl_workspace, GTK_TYPE_BOX)

static void
show_key (GtkMenuButton *button, GtkLabel *value, const char *key, const char *without_key)
{
  g_autofree char *title = key ? sl_key_title (key) : g_strdup (without_key);
  g_autofree char *line = sl_format_line (sl_text (title), MAX_KEY_CHARS);

  gtk_label_set_text (value, line);
  sl_key_picker_set_current (SL_KEY_PICKER (gtk_menu_button_get_popover (button)), key);
}

/* In a narrow window, the search bar and its buttons take a row of their own. */
static void
adapt (SlWorkspace *self)
{
  GtkNative *window = gtk_widget_get_native (GTK_WIDGET (self));
  GdkSurface *surface = window ? gtk_native_get_surface (window) : NULL;

  if (!self->document)
    return;
  gboolean is_narrow = surface && gdk_surface_get_width (surface) < NARROW_WIDTH;
  gboolean has_two_rows = is_narrow && sl_document_get_view (self->document)->filter;

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->toolbar),
                                  has_two_rows ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  sl_pane_area_set_narrow (self->panes, is_narrow);
}

static void
show_view (SlWorkspace *self)
{
  const SlView *view = sl_document_get_view (self->document);

  show_key (self->group_button, self->group_value, view->group ? view->group : "thread", NULL);
  show_key (self->label_button, self->label_value, view->label, _ ("Default"));
  adapt (self);
}

static void
attach_picker (SlWorkspace *self, GtkMenuButton *button, const char *reset_label, GCallback picked)
{
  GtkWidget *picker = sl_key_picker_new (self->document, reset_label);

  g_signal_connect_object (picker, "picked", picked, self->document, G_CONNECT_SWAPPED);
  gtk_menu_button_set_popover (button, picker);
}

static void
show_producer (SlWorkspace *self)
{
  const SlProducer *producer = sl_document_get_trace (self->document)->producer;
  g_autofree char *label = producer->has_views ? g_strdup_printf (_ ("_Views for %s"), producer->title) : NULL;
  gboolean has_times = !sl_document_get_trace (self->document)->profile.lacks_times;

  gtk_widget_set_visible (self->timelines, has_times);
  gtk_widget_set_visible (GTK_WIDGET (self->group_button), has_times);
  gtk_widget_set_visible (GTK_WIDGET (self->label_button), has_times);
  gtk_label_set_label (self->views_label, label ? label : _ ("_Views"));
}

static gboolean
timeline_has_focus (SlWorkspace *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root ? gtk_root_get_focus (root) : NULL;

  return focus && gtk_widget_is_ancestor (focus, self->timelines);
}

/* A span picked in the timeline wants its details, unless its source is on show. One picked in a pane leaves that pane
 * in place. */
static void
follow_selection (SlWorkspace *self)
{
  const char *shown = sl_pane_area_get_shown (self->panes);

  if (sl_document_get_selection (self->document) != SL_NO_SPAN && shown && !g_str_equal (shown, "source")
      && timeline_has_focus (self))
    sl_pane_area_show (self->panes, "details");
}

/* With no timeline, the source is where a span is. */
static void
follow_reveal (SlWorkspace *self)
{
  if (!gtk_widget_get_visible (self->timelines))
    sl_pane_area_show (self->panes, "source");
}

static void
follow_range (SlWorkspace *self)
{
  SlRange range;

  if (sl_document_get_range (self->document, &range)
      && g_strcmp0 (sl_pane_area_get_shown (self->panes), "details") == 0)
    sl_pane_area_show (self->panes, "summary");
}

/* While the panes are hidden their tabs sit below the GtkPaned, which then has nothing to drag and keeps its place. */
static void
place_panes (SlWorkspace *self)
{
  GtkWidget *panes = GTK_WIDGET (self->panes);
  gboolean shown = sl_pane_area_get_shown (self->panes) != NULL;
  GtkWidget *parent = gtk_widget_get_parent (panes);

  if (parent == (shown ? GTK_WIDGET (self->paned) : GTK_WIDGET (self)))
    return;
  if (parent)
    sl_workspace_focus_timeline (self);
  if (parent == GTK_WIDGET (self))
    gtk_box_remove (GTK_BOX (self), panes);
  gtk_paned_set_end_child (self->paned, shown ? panes : NULL);
  if (!shown)
    gtk_box_append (GTK_BOX (self), panes);
}

static void
restore_position (SlWorkspace *self)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
  int height = gtk_widget_get_height (window);

  if (height == 0)
    g_object_get (window, "default-height", &height, NULL);
  gtk_paned_set_position (self->paned, (int) (height * g_settings_get_double (sl_settings (), "pane-position") + 0.5));
}

/* Noted as it changes, since a window that is closing has no height any more. */
static void
note_position (SlWorkspace *self)
{
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));
  int height = window ? gtk_widget_get_height (GTK_WIDGET (window)) : 0;

  if (height > 0 && sl_pane_area_get_shown (self->panes) && gtk_widget_get_visible (self->timelines))
    self->timeline_share = MIN (1.0 * gtk_paned_get_position (self->paned) / height, 1);
}

void
sl_workspace_remember_layout (SlWorkspace *self)
{
  if (self->timeline_share > 0)
    g_settings_set_double (sl_settings (), "pane-position", self->timeline_share);
}

static void
sl_workspace_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sl_workspace_parent_class)->root (widget);
  restore_position (SL_WORKSPACE (widget));
}

static void
sl_workspace_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sl_workspace_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)), "notify::width", G_CALLBACK (adapt),
                           widget, G_CONNECT_SWAPPED);
  adapt (SL_WORKSPACE (widget));
}

static void
sl_workspace_dispose (GObject *object)
{
  SlWorkspace *self = SL_WORKSPACE (object);

  g_clear_object (&self->panes);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (sl_workspace_parent_class)->dispose (object);
}

static void
sl_workspace_class_init (SlWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_workspace_dispose;
  widget_class->root = sl_workspace_root;
  widget_class->realize = sl_workspace_realize;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, toolbar);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, group_button);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, group_value);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, label_button);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, label_value);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, views_button);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, views_label);
  gtk_widget_class_bind_template_child (widget_class, SlWorkspace, paned);
}

static void
sl_workspace_init (SlWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

SlWorkspace *
sl_workspace_new (SlDocument *document, const char *pane)
{
  SlWorkspace *self = g_object_new (SL_TYPE_WORKSPACE, NULL);

  self->document = g_object_ref (document);
  self->search_bar = sl_search_bar_new (document);
  self->timelines = sl_timelines_new (document);
  self->panes = g_object_ref_sink (sl_pane_area_new (document, pane ? pane : "summary"));

  gtk_box_prepend (self->toolbar, GTK_WIDGET (self->search_bar));
  gtk_paned_set_start_child (self->paned, self->timelines);
  attach_picker (self, self->group_button, NULL, G_CALLBACK (sl_edit_group_by));
  attach_picker (self, self->label_button, _ ("Name and Detail"), G_CALLBACK (sl_edit_label_by));
  gtk_menu_button_set_popover (self->views_button, sl_views_popover_new (document, self->panes));
  gtk_box_prepend (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->group_button))), sl_sample_button_new (document));
  show_producer (self);
  place_panes (self);
  show_view (self);

  g_signal_connect_object (document, "trace-changed", G_CALLBACK (show_producer), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (show_view), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (follow_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "reveal-span", G_CALLBACK (follow_reveal), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "range-changed", G_CALLBACK (follow_range), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->panes, "changed", G_CALLBACK (place_panes), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->paned, "notify::position", G_CALLBACK (note_position), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->search_bar, "done", G_CALLBACK (sl_workspace_focus_timeline), self);
  return self;
}

SlSearchBar *
sl_workspace_get_search_bar (SlWorkspace *self)
{
  return self->search_bar;
}

SlTimeline *
sl_workspace_get_timeline (SlWorkspace *self)
{
  return sl_timelines_get_later (SL_TIMELINES (self->timelines));
}

SlPaneArea *
sl_workspace_get_panes (SlWorkspace *self)
{
  return self->panes;
}

SlState *
sl_workspace_get_state (SlWorkspace *self)
{
  SlDocument *document = self->document;
  const SlTrace *trace = sl_document_get_trace (document);
  SlState *state = sl_state_new (trace, sl_document_get_view (document));

  sl_view_set (&state->view->pane, sl_pane_area_get_current (self->panes));
  state->table = g_strdup (sl_document_get_report_table (document));
  state->panes_hidden = !sl_pane_area_get_shown (self->panes);
  sl_document_get_viewport (document, &state->viewport);
  state->top_track = sl_timeline_get_top (sl_workspace_get_timeline (self), &state->top_offset);
  state->selection
      = sl_span_address_new (trace, sl_document_get_track_ids (document), sl_document_get_selection (document));
  g_array_unref (state->marks);
  state->marks = sl_bookmarks_copy (sl_document_get_marks (document));
  return state;
}

void
sl_workspace_focus_timeline (SlWorkspace *self)
{
  sl_timeline_focus_tracks (sl_workspace_get_timeline (self));
}

static gboolean
is_timeline_key (guint key, GdkModifierType modifiers)
{
  uint32_t letter = gdk_keyval_to_unicode (gdk_keyval_to_lower (key));

  if (modifiers == GDK_ALT_MASK)
    return key == GDK_KEY_Left;
  return modifiers == 0 && (key == GDK_KEY_Escape || (letter > 0 && letter < 128 && strchr ("wsadfm0+=-[]", letter)));
}

static gboolean
forward_to_timeline (SlWorkspace *self, GtkEventControllerKey *controller)
{
  sl_workspace_focus_timeline (self);
  if (!timeline_has_focus (self))
    return FALSE;

  GtkWidget *widget = gtk_root_get_focus (gtk_widget_get_root (self->timelines));
  while (!gtk_event_controller_key_forward (controller, widget) && !SL_IS_TIMELINE (widget))
    widget = gtk_widget_get_parent (widget);
  return TRUE;
}

gboolean
sl_workspace_handle_key (SlWorkspace *self, GtkEventControllerKey *controller, guint key, GdkModifierType modifiers)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  modifiers &= GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK;
  /* The editor passes on the Escape that closes its suggestions. */
  if (focus
      && (gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER)
          || (GTK_IS_TEXT_VIEW (focus) && gtk_text_view_get_editable (GTK_TEXT_VIEW (focus)))))
    return FALSE;
  if (modifiers == 0 && key == GDK_KEY_slash)
    return sl_search_bar_start (self->search_bar);
  if (modifiers == 0 && gdk_keyval_to_lower (key) == GDK_KEY_q)
    {
      sl_pane_area_toggle (self->panes);
      return TRUE;
    }
  return is_timeline_key (key, modifiers) && gtk_widget_get_visible (self->timelines) && !timeline_has_focus (self)
         && forward_to_timeline (self, controller);
}
