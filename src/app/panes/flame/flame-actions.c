/* The actions of the Flamegraph pane. Those that need a frame take the one at the cursor. */
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/panes/flame/flame-pane-private.h"
#include "app/widgets/files.h"
#include "flame/flame-text.h"
#include "query/filter/filter.h"

static SlDocument *
document_of (SlFlamePane *self)
{
  return sl_pane_get_document (SL_PANE (self));
}

/* With no graph, it has no label and no span. */
static SlFlameBox
cursor_of (SlFlamePane *self)
{
  SlFlameBox box = { { .span = SL_NO_SPAN, .label = SL_NONE }, SL_NONE };

  sl_flame_view_get_cursor (self->view, &box);
  return box;
}

static const char *
label_at_cursor (SlFlamePane *self)
{
  return sl_interner_get (self->shown->tree->labels, cursor_of (self).frame.label).bytes;
}

static gboolean
has_graph (SlFlamePane *self)
{
  return self->zoom.graph != NULL;
}

static gboolean
is_zoomed (SlFlamePane *self)
{
  return has_graph (self) && (self->zoom.frame != 0 || self->zoom.from_rank != SL_NONE);
}

static gboolean
is_zoomed_or_focused (SlFlamePane *self)
{
  return is_zoomed (self) || self->focus;
}

static gboolean
has_label (SlFlamePane *self)
{
  return cursor_of (self).frame.label != SL_NONE;
}

static gboolean
has_span (SlFlamePane *self)
{
  return cursor_of (self).frame.span != SL_NO_SPAN;
}

static void
zoom_out (SlFlamePane *self)
{
  SlFlameZoom zoom = self->zoom;

  if (zoom.from_rank == SL_NONE)
    zoom.frame = zoom.graph->frames.items[zoom.frame].parent;
  zoom.from_rank = SL_NONE;
  sl_flame_pane_zoom (self, zoom);
}

/* On the frame that is zoomed to, it backs out. */
static void
zoom_in (SlFlamePane *self)
{
  SlFlameBox box = cursor_of (self);

  if (is_zoomed (self) && box.index == self->zoom.frame)
    zoom_out (self);
  else
    sl_flame_pane_zoom (self, sl_flame_box_zoom (self->shown->graph, &box));
}

static void
reset (SlFlamePane *self)
{
  sl_flame_pane_zoom (self, (SlFlameZoom){ 0 });
}

static void
focus (SlFlamePane *self)
{
  sl_flame_pane_set_focus (self, label_at_cursor (self));
}

static void
unfocus (SlFlamePane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  sl_flame_pane_set_focus (self, NULL);
}

static void
go_back (SlFlamePane *self)
{
  if (is_zoomed (self))
    reset (self);
  else
    unfocus (self);
}

static void
toggle_inverted (SlFlamePane *self)
{
  gtk_toggle_button_set_active (self->settings->inverted ? self->top_down_button : self->inverted_button, TRUE);
}

static void
reveal (SlFlamePane *self)
{
  sl_document_reveal_span_of (document_of (self), self->shown->tree->scope->trace, cursor_of (self).frame.span);
}

static void
select_function (SlFlamePane *self)
{
  sl_document_select_function (document_of (self), self->shown->tree->scope->trace, cursor_of (self).frame.span);
}

static void
show_source (SlFlamePane *self)
{
  reveal (self);
  sl_document_show_pane (document_of (self), "source");
}

static void
start_search (SlFlamePane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
highlight (SlFlamePane *self)
{
  const char *label = label_at_cursor (self);
  g_autofree char *start = g_utf8_substring (label, 0, MIN (g_utf8_strlen (label, -1), 1000));

  gtk_editable_set_text (self->search, start);
}

/* The term for the spans that have the frame's label: their values of the keys, or their name where they have none. */
static char *
filter_for_cursor (SlFlamePane *self)
{
  const SlCallTree *tree = self->shown->tree;
  const SlTrace *trace = tree->scope->trace;
  SlSpanRef span = cursor_of (self).frame.span;
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *filter = g_string_new (NULL);
  gboolean has_value = FALSE;

  for (GStrv text = tree->keys; *text; text++)
    {
      g_autoptr (SlKey) key = sl_key_parse (*text, NULL);
      SlText value = sl_key_text (key, trace, span, scratch);
      g_autofree char *term = sl_filter_term (*text, value);

      g_string_append_printf (filter, "%s%s", filter->len > 0 ? " " : "", term);
      has_value |= value.length > 0;
    }
  if (!has_value)
    {
      g_autofree char *term
          = sl_filter_term ("name", sl_text (sl_trace_name (trace, sl_trace_span (trace, span))->name));
      g_string_append_printf (filter, " %s", term);
    }
  return g_string_free (filter, FALSE);
}

static void
hide_spans (SlFlamePane *self)
{
  g_autofree char *these = filter_for_cursor (self);

  sl_edit_hide_matching (document_of (self), these);
}

static void
copy_text (SlFlamePane *self, const char *text)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.copy-text", "s", text);
}

static void
copy_label (SlFlamePane *self)
{
  copy_text (self, label_at_cursor (self));
}

static void
copy_frame (SlFlamePane *self)
{
  SlFlameBox box = cursor_of (self);
  g_autofree char *name = sl_flame_frame_name (self->shown->tree, &box.frame, SIZE_MAX);
  g_autofree char *facts = sl_flame_frame_facts (self->shown->tree, &box.frame);
  g_autofree char *text = g_strjoin ("\t", name, facts, NULL);

  if (sl_document_may_export (document_of (self), self->shown->tree->scope->trace))
    copy_text (self, text);
}

static void
export_svg (SlFlamePane *self)
{
  static const SlWriter writer = { sl_flame_request_write_svg, sl_flame_request_free };

  sl_files_save (GTK_WIDGET (self), document_of (self), _ ("Export Flamegraph"), "-flamegraph.svg", &writer,
                 sl_flame_pane_new_request (self));
}

static void
export_folded (SlFlamePane *self)
{
  static const SlWriter writer = { sl_flame_request_write_folded, sl_flame_request_free };

  sl_files_save (GTK_WIDGET (self), document_of (self), _ ("Export Folded Stacks"), ".folded", &writer,
                 sl_flame_pane_new_request (self));
}

typedef struct
{
  const char *name;
  void (*activate) (SlFlamePane *self);
  gboolean (*applies) (SlFlamePane *self); /* NULL for always */
} Action;

static const Action actions[] = {
  { "flame.zoom", zoom_in, has_graph },
  { "flame.zoom-out", zoom_out, is_zoomed },
  { "flame.reset", reset, is_zoomed },
  { "flame.back", go_back, is_zoomed_or_focused },
  { "flame.focus", focus, has_label },
  { "flame.unfocus", unfocus },
  { "flame.toggle-inverted", toggle_inverted },
  { "flame.reveal", reveal, has_span },
  { "flame.source", show_source, has_span },
  { "flame.search", start_search },
  { "flame.highlight", highlight, has_label },
  { "flame.hide", hide_spans, has_span },
  { "flame.copy-label", copy_label, has_label },
  { "flame.export-folded", export_folded },
  { "flame.select", select_function, has_span },
  { "pane.copy", copy_frame, has_graph },
  { "pane.export", export_svg },
};

static void
activate (GtkWidget *widget, const char *name, GVariant *parameter)
{
  SlFlamePane *self = SL_FLAME_PANE (widget);

  for (const Action *action = actions; action < actions + G_N_ELEMENTS (actions); action++)
    if (g_str_equal (action->name, name) && (!action->applies || action->applies (self)))
      action->activate (self);
}

void
sl_flame_pane_install_actions (GtkWidgetClass *widget_class)
{
  for (const Action *action = actions; action < actions + G_N_ELEMENTS (actions); action++)
    gtk_widget_class_install_action (widget_class, action->name, NULL, activate);
}

void
sl_flame_pane_update_actions (SlFlamePane *self)
{
  for (const Action *action = actions; action < actions + G_N_ELEMENTS (actions); action++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), action->name, !action->applies || action->applies (self));
}
