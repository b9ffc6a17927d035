/* Says what is under the pointer, at once and beside it, and tells assistive technology what is selected. */
#include <glib/gi18n-lib.h>

#include "app/timeline/timeline-private.h"
#include "model/format.h"

enum
{
  TITLE_CHARS = 90,
  DETAIL_CHARS = 240,
};

typedef struct
{
  char *title, *detail, *facts;
} Words;

static void
clear_words (Words *words)
{
  g_free (words->title);
  g_free (words->detail);
  g_free (words->facts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, clear_words)

static char *
span_facts (const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);
  gboolean is_instant = sl_trace_row (trace, ref)->kind == SL_KIND_INSTANT;
  g_autofree char *time
      = is_instant ? sl_format_moment (trace, span.start, 1) : sl_format_time (trace, span.end - span.start);
  GString *facts = g_string_new (NULL);

  g_string_printf (facts, is_instant ? _ ("at %s") : span.unfinished ? _ ("%s, unfinished") : "%s", time);
  if (*sl_trace_name (trace, span)->cat)
    sl_append_line (g_string_append (facts, " · "), sl_text (sl_trace_name (trace, span)->cat), TITLE_CHARS / 2);
  return g_string_free (facts, FALSE);
}

/* Where a key has replaced the name, the name becomes the detail. */
static Words
describe_span (const SlLayout *layout, const SlColoring *coloring, SlSpanRef ref)
{
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL), third = g_string_new (NULL);
  SlText name = sl_text (sl_trace_name (layout->trace, sl_trace_span (layout->trace, ref))->name), label, detail;

  sl_coloring_label (coloring, layout->trace, ref, (GString *[]){ first, second, third }, &label, &detail);
  if (label.bytes != name.bytes && label.bytes != third->str && !sl_text_equal (label, name))
    detail = name;
  return (Words){ sl_format_line (label, TITLE_CHARS), sl_format_line (detail, DETAIL_CHARS),
                  span_facts (layout->trace, ref) };
}

static Words
describe_entry (const SlEntry *entry)
{
  g_autofree char *count = sl_format_count ((int64_t) entry->n_spans);
  char *facts = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s span", "%s spans", entry->n_spans), count);

  if (entry->n_spans == 0)
    *facts = '\0';
  return (Words){ sl_format_line (sl_text (entry->title), TITLE_CHARS), g_strdup (entry->tag), facts };
}

/* The value at the pointer, and if its pixel holds others too, their range. */
static Words
describe_counter (const SlScene *scene, const SlSlot *slot, double x)
{
  const SlEntry *entry = sl_layout_entry (scene->layout, slot->entry);
  const SlSeries *series
      = &(slot->rate ? scene->layout->zoom_index->rates : scene->layout->zoom_index->values)[entry->counter];
  double half_unit = sl_scene_plot_width (scene) / scene->viewport.length / 2;
  uint64_t first = sl_counter_count_until (series->counter, sl_scene_time (scene, x - half_unit), 0);
  uint64_t end = sl_counter_count_until (series->counter, sl_scene_time (scene, x + 1 - half_unit), first);

  if (end == 0)
    return (Words){ 0 };

  SlBounds bounds = sl_series_bounds (series, first - (first > 0), end);
  g_autofree char *value = sl_format_number (sl_series_value (series, end - 1));
  g_autofree char *min = sl_format_number (bounds.min), *max = sl_format_number (bounds.max);
  g_autofree char *time = sl_format_moment (scene->layout->trace, series->counter->times[end - 1], 1);
  return (Words){ g_strconcat (value, series->rate_per > 1 ? "/s" : "", NULL),
                  bounds.min < bounds.max ? g_strdup_printf (_ ("%s to %s in this pixel"), min, max) : NULL,
                  g_strdup_printf (_ ("since %s"), time) };
}

static Words
describe_ruler (SlTimeline *self)
{
  const SlScene *scene = &self->scene;
  const SlBookmark *mark = sl_scene_mark_at (scene, sl_document_get_marks (self->document), self->pointer_x);

  return (Words){ sl_format_moment (self->layout->trace, sl_scene_time (scene, self->pointer_x),
                                    MAX ((int64_t) (scene->viewport.length / sl_scene_plot_width (scene)), 1)),
                  mark && mark->note ? sl_format_line (sl_text (mark->note), DETAIL_CHARS) : NULL };
}

static Words
describe_hit (SlTimeline *self, const SlHit *hit)
{
  const SlScene *scene = &self->scene;
  const SlEntry *entry = hit->slot ? sl_layout_entry (self->layout, hit->slot->entry) : NULL;

  if (sl_scene_is_partial (scene) && hit->place.entry == SL_NONE
      && self->pointer_x > sl_scene_x (scene, self->layout->trace->duration) && hit->zone != SL_ZONE_HEADER)
    return (Words){ 0 };
  if (hit->zone == SL_ZONE_RULER)
    return describe_ruler (self);
  if (entry && hit->place.entry != SL_NONE)
    return describe_span (self->layout, &self->layout->colorings[entry->coloring],
                          sl_layout_ref_at (self->layout, hit->place));
  if (entry && hit->zone == SL_ZONE_PLOT && entry->type == SL_ENTRY_COUNTER)
    return describe_counter (scene, hit->slot, self->pointer_x);
  if (entry && hit->zone == SL_ZONE_HEADER && strlen (entry->folded) * 7 + 60 > (size_t) scene->header_width)
    return describe_entry (entry);
  return (Words){ 0 };
}

static void
set_line (GtkLabel *label, const char *text)
{
  gtk_label_set_label (label, text ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text && *text);
}

static SlRect
highlight_of (SlTimeline *self, const SlHit *hit)
{
  const SlScene *scene = &self->scene;
  const SlPort *port = &scene->ports[hit->shelf];
  SlRect rect = { 0 };

  if (hit->slot && hit->place.entry != SL_NONE)
    rect = sl_scene_box (scene, hit->shelf, hit->slot, hit->place);
  else if (hit->slot && hit->zone == SL_ZONE_PLOT
           && sl_layout_entry (self->layout, hit->slot->entry)->type == SL_ENTRY_COUNTER)
    rect = (SlRect){ (float) self->pointer_x, sl_scene_y (scene, hit->shelf, hit->slot->top), 2,
                     (float) hit->slot->height };

  float left = MAX (rect.x, sl_scene_plot_left (scene)), top = MAX (rect.y, port->top);
  return (SlRect){ left, top,
                   MIN (rect.x + rect.width, sl_scene_plot_left (scene) + sl_scene_plot_width (scene)) - left,
                   MIN (rect.y + rect.height, port->top + port->height) - top };
}

static const char *
cursor_of (const SlHit *hit)
{
  static const char *const cursors[SL_ZONE_PLOT + 1] = {
    [SL_ZONE_OVERVIEW] = "grab", [SL_ZONE_DIVIDER] = "col-resize", [SL_ZONE_PIN] = "pointer", [SL_ZONE_FOOT] = "pointer"
  };

  return cursors[hit->zone];
}

static void
set_hovered_entry (SlTimeline *self, uint32_t entry)
{
  if (self->scene.hovered_entry != entry)
    sl_canvas_invalidate (self->canvas);
  self->scene.hovered_entry = entry;
}

void
sl_timeline_hide_hover (SlTimeline *self)
{
  gtk_widget_set_visible (self->tip, FALSE);
  sl_canvas_set_highlight (self->canvas, (SlRect){ 0 }, 0);
  set_hovered_entry (self, SL_NONE);
}

void
sl_timeline_update_hover (SlTimeline *self)
{
  if (!self->layout || !self->has_pointer || (self->drag.kind && self->drag.moved) || self->held_keys)
    {
      sl_timeline_hide_hover (self);
      return;
    }

  SlHit hit = sl_scene_hit (&self->scene, self->pointer_x, self->pointer_y);
  g_auto (Words) words = describe_hit (self, &hit);
  set_line (self->tip_title, words.title);
  set_line (self->tip_detail, words.detail);
  set_line (self->tip_facts, words.facts);
  gtk_widget_set_visible (self->tip, words.title != NULL);
  if (words.title)
    gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas), cursor_of (&hit));
  sl_canvas_set_highlight (self->canvas, highlight_of (self, &hit), self->scene.theme->text);
  set_hovered_entry (self, hit.slot && self->pointer_x < self->scene.header_width ? hit.slot->entry : SL_NONE);
}

static void
append_words (GString *out, Words words)
{
  const char *const parts[] = { words.title, words.detail, words.facts };

  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] && *parts[i])
      g_string_append_printf (out, ", %s", parts[i]);
  clear_words (&words);
}

/* Screen readers speak the name of the focused widget when it changes. */
void
sl_timeline_update_accessible (SlTimeline *self)
{
  SlSpanRef span = sl_document_get_selection (self->document);
  g_autoptr (GString) name = g_string_new (_ ("Tracks"));

  if (span != SL_NO_SPAN)
    append_words (name, describe_span (self->layout, &(SlColoring){ 0 }, span));
  if (self->current_entry != SL_NONE)
    append_words (name, describe_entry (sl_layout_entry (self->layout, self->current_entry)));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}
