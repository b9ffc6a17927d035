#include "app/panes/flame/flame-pane.h"

#include <glib/gi18n-lib.h>

#include "app/panes/flame/flame-pane-private.h"
#include "flame/flame-colors.h"
#include "flame/flame-text.h"
#include "model/format.h"
#include "query/keys/key.h"

enum
{
  NAME_CHARS = 300,
  LEGEND_STEPS = 4, /* on each side of grey */
};

G_DEFINE_FINAL_TYPE (SlFlamePane, sl_flame_pane, SL_TYPE_PANE)

static void
on_pointed (SlFlamePane *self)
{
  SlFlameBox box;
  gboolean has_box = sl_flame_view_get_pointed (self->view, &box);
  g_autofree char *name = has_box ? sl_flame_frame_name (self->shown->tree, &box.frame, NAME_CHARS) : g_strdup ("");
  g_autofree char *facts = has_box ? sl_flame_frame_facts (self->shown->tree, &box.frame) : g_strdup ("");

  sl_flame_pane_update_actions (self);
  if (g_str_equal (name, gtk_label_get_text (self->name_label))
      && g_str_equal (facts, gtk_label_get_text (self->facts_label)))
    return;

  g_autofree char *description = g_strjoin (", ", name, facts, NULL);
  gtk_label_set_text (self->name_label, name);
  gtk_label_set_text (self->facts_label, facts);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void
show_share (SlFlamePane *self, const SlFlameGraph *graph)
{
  gtk_widget_set_visible (GTK_WIDGET (self->share_label), graph && graph->searched);
  if (!graph || !graph->searched)
    return;

  g_autofree char *share = sl_flame_format_share (graph->tree, graph->matched);
  g_autofree char *weight = sl_flame_format_weight (graph->tree, graph->matched);
  /* Translators: a percentage, then the time or the count that it stands for */
  g_autofree char *text = g_strdup_printf (_ ("%s of the total · %s"), share, weight);
  gtk_label_set_text (self->share_label, graph->matched > 0 ? text : _ ("No matches"));
}

static const char *
why_empty (const SlFlameRequest *request)
{
  if (request->focus)
    return _ ("The function in focus does not occur here.");
  if (request->runs.view->weight == SL_WEIGHT_TIME && sl_scope_count (request->scope) > 0)
    return _ ("Nothing here takes any time. Choose Count to see how often it happens.");
  return _ ("No spans pass the filter in this range.");
}

static void
name_weight (SlFlamePane *self, const SlCallTree *tree)
{
  gboolean is_time
      = tree->kind != SL_KIND_SAMPLE || g_str_equal (sl_trace_units (tree->scope->trace, tree->kind)->unit, "ns");

  gtk_button_set_label (GTK_BUTTON (self->time_button), is_time ? _ ("Time") : _ ("Weight"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->time_button),
                               is_time ? _ ("Width is time") : _ ("Width is the metric"));
}

/* Takes `request`. With no request, `failure` is shown. */
static void
show_result (SlFlamePane *self, SlFlameRequest *request, const char *failure)
{
  SlFlameRequest *earlier = self->shown;
  const SlFlameGraph *graph = request && request->graph->frames.items[0].total > 0 ? request->graph : NULL;

  self->shown = request;
  self->zoom = graph ? graph->zoom : (SlFlameZoom){ 0 };
  sl_flame_view_set_graph (self->view, graph, self->recentre);
  self->recentre = FALSE;
  sl_clear_later (&earlier, sl_flame_request_free);

  show_share (self, graph);
  gtk_widget_set_visible (self->legend, request && request->tree->base_total);
  gtk_label_set_text (self->less_label, request && request->tree->is_reversed ? _ ("Halved or gone") : _ ("Halved"));
  gtk_label_set_text (self->more_label, request && request->tree->is_reversed ? _ ("Doubled") : _ ("Doubled or new"));
  if (request)
    name_weight (self, request->tree);
  if (request)
    sl_kind_switch_show (self->kind_switch, request->kinds, request->runs.view->kind);
  if (!graph)
    gtk_label_set_text (self->message_label, request ? why_empty (request) : failure);
  gtk_stack_set_visible_child_name (self->stack, graph ? "graph" : "message");
  /* On a page that is not showing, it would still wake the window for every frame. */
  gtk_spinner_stop (self->spinner);
}

static void
on_done (gpointer owner, gpointer data)
{
  SlFlameRequest *request = data;

  show_result (owner, g_memdup2 (request, sizeof *request), NULL);
  *request = (SlFlameRequest){ 0 };
}

static void
on_failed (gpointer owner, const GError *error)
{
  g_autofree char *message = sl_format_line (sl_text (error->message), NAME_CHARS);

  show_result (owner, NULL, message);
}

SlFlameRequest *
sl_flame_pane_new_request (SlFlamePane *self)
{
  SlFlameRequest *request = sl_flame_request_new (sl_pane_get_document (SL_PANE (self)), self->shown);

  request->focus = g_strdup (self->focus);
  return request;
}

static void
sl_flame_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { sl_flame_request_run, on_done, sl_flame_request_free, on_failed };
  SlFlamePane *self = SL_FLAME_PANE (pane);
  SlFlameRequest *request = sl_flame_pane_new_request (self);

  request->search = g_strdup (gtk_editable_get_text (self->search));
  request->zoom = self->zoom;
  if (request->zoom.graph)
    sl_flame_graph_ref (request->zoom.graph);
  sl_pane_start (pane, &work, request);
}

void
sl_flame_pane_zoom (SlFlamePane *self, SlFlameZoom zoom)
{
  self->zoom = zoom;
  self->recentre = TRUE;
  sl_pane_invalidate (SL_PANE (self));
}

void
sl_flame_pane_set_focus (SlFlamePane *self, const char *label)
{
  g_autofree char *line = label ? sl_format_line (sl_text (label), NAME_CHARS) : NULL;

  g_free (self->focus);
  self->focus = g_strdup (label);
  gtk_label_set_text (self->focus_label, line ? line : "");
  gtk_widget_set_visible (self->focus_button, label != NULL);
  gtk_widget_set_visible (self->direction_box, label == NULL);
  sl_flame_pane_zoom (self, (SlFlameZoom){ 0 });
  sl_flame_pane_update_actions (self);
}

static void
show_keys (SlFlamePane *self, const char *const *keys)
{
  g_autoptr (GString) titles = g_string_new (NULL);

  for (const char *const *key = keys; *key; key++)
    {
      g_autofree char *title = sl_key_title (*key);
      g_string_append (titles, key == keys ? "" : ", ");
      sl_append_line (titles, sl_text (title), NAME_CHARS);
    }

  /* Translators: the keys that a flamegraph's frames are labelled by, such as "Name" */
  g_autofree char *label = g_strdup_printf (_ ("By: %s"), titles->str);
  gtk_label_set_text (self->key_label, label);
  sl_key_picker_set_current (SL_KEY_PICKER (gtk_menu_button_get_popover (self->key_button)), keys[0]);
}

/* Most changes of the view are of no concern here, and must not restart the work. */
static void
on_view_changed (SlFlamePane *self, SlDocument *document)
{
  const SlView *view = sl_document_get_view (document);
  g_autoptr (SlView) earlier = g_steal_pointer (&self->settings);

  self->settings = sl_view_copy (view);
  gtk_toggle_button_set_active (view->inverted ? self->inverted_button : self->top_down_button, TRUE);
  gtk_toggle_button_set_active (view->weight == SL_WEIGHT_COUNT ? self->count_button : self->time_button, TRUE);
  show_keys (self, (const char *const *) view->by);
  if (!earlier || earlier->inverted != view->inverted
      || !g_strv_equal ((const char *const *) earlier->by, (const char *const *) view->by))
    sl_flame_pane_set_focus (self, NULL);
  else if (earlier->weight != view->weight || !sl_view_same_comparison (earlier, view)
           || !sl_view_same_list (earlier->colors, view->colors))
    sl_pane_invalidate (SL_PANE (self));
}

static void
on_toggled (SlFlamePane *self, GtkToggleButton *button)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (self));
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));

  if (button == self->inverted_button)
    view->inverted = gtk_toggle_button_get_active (button);
  else
    view->weight = gtk_toggle_button_get_active (button) ? SL_WEIGHT_COUNT : SL_WEIGHT_TIME;
  sl_document_set_view (document, view);
}

static void
on_key_picked (SlDocument *document, const char *key)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));

  sl_view_set_by (view, (const char *const[]){ key, NULL });
  sl_document_set_view (document, view);
}

static void
on_search_stopped (SlFlamePane *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
draw_legend (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  int32_t step = width / (2 * LEGEND_STEPS + 1);

  for (int32_t i = -LEGEND_STEPS; i <= LEGEND_STEPS; i++)
    {
      sl_color_set_source (cr, sl_flame_change_color ((double) i / LEGEND_STEPS, dark), 1);
      cairo_rectangle (cr, (i + LEGEND_STEPS) * step, 0, step, height);
      cairo_fill (cr);
    }
}

static void
sl_flame_pane_attach (SlPane *pane, SlDocument *document)
{
  SlFlamePane *self = SL_FLAME_PANE (pane);
  GtkWidget *picker = sl_key_picker_new (document, NULL);

  gtk_menu_button_set_popover (self->key_button, picker);
  g_signal_connect_object (picker, "picked", G_CALLBACK (on_key_picked), document, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow (pane, "baseline-changed");
  on_view_changed (self, document);
}

static void
focus_graph (SlFlamePane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
sl_flame_pane_dispose (GObject *object)
{
  SlFlamePane *self = SL_FLAME_PANE (object);

  if (self->settings)
    {
      g_signal_handlers_disconnect_by_data (self->view, self);
      sl_flame_view_set_graph (self->view, NULL, FALSE);
    }
  sl_clear_later (&self->shown, sl_flame_request_free);
  g_clear_pointer (&self->settings, sl_view_free);
  g_clear_pointer (&self->focus, g_free);
  G_OBJECT_CLASS (sl_flame_pane_parent_class)->dispose (object);
}

static void
sl_flame_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  if (SL_FLAME_PANE (pane)->focus)
    g_strv_builder_add_many (options, "--focus", SL_FLAME_PANE (pane)->focus, NULL);
}

static void
sl_flame_pane_class_init (SlFlamePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_flame_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_flame_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_flame_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_flame_pane_add_options;
  sl_flame_pane_install_actions (widget_class);

  g_type_ensure (SL_TYPE_FLAME_VIEW);
  g_type_ensure (SL_TYPE_KIND_SWITCH);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/flame/flame-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, view);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, stack);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, spinner);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, key_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, key_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, focus_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, share_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, name_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, facts_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, message_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, top_down_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, inverted_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, time_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, count_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, direction_box);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, focus_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, legend);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, legend_scale);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, search);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, kind_switch);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, less_label);
  gtk_widget_class_bind_template_child (widget_class, SlFlamePane, more_label);
  gtk_widget_class_bind_template_callback (widget_class, on_pointed);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, focus_graph);
  gtk_widget_class_bind_template_callback (widget_class, sl_pane_invalidate);
}

static void
sl_flame_pane_init (SlFlamePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->legend_scale, draw_legend, NULL, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (gtk_widget_queue_draw),
                           self->legend_scale, G_CONNECT_SWAPPED);
}

GtkWidget *
sl_flame_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_FLAME_PANE, document);
}
