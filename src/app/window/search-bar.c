#include "app/window/search-bar.h"

#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/widgets/completion.h"
#include "app/widgets/key-picker.h"
#include "app/widgets/rows.h"
#include "model/format.h"
#include "query/filter/filter.h"

struct _SlSearchBar
{
  GtkBox parent_instance;
  GtkEditable *entry;
  GtkLabel *status;
  GtkWidget *match_tools;
  GtkMenuButton *track_button;

  SlDocument *document;
  GtkWidget *completion;
  char *filter;     /* the view's, when it was last seen */
  char *mistake;    /* what is wrong with the typed text, or NULL */
  int pending_step; /* +1 or −1, for when the matches arrive */
};

G_DEFINE_FINAL_TYPE (SlSearchBar, sl_search_bar, GTK_TYPE_BOX)

static guint done_signal;

static char *
count_text (SlDocument *document)
{
  SlScope *matches = sl_document_get_matches (document);
  SlSpanRef selection = sl_document_get_selection (document);

  if (!matches->filter)
    return NULL;

  uint64_t n_matches = sl_scope_count (matches);
  g_autofree char *count = sl_format_count (n_matches);
  g_autofree char *mistyped = n_matches == 0 ? sl_filter_mistyped_key (matches->filter) : NULL;
  if (mistyped)
    return g_strdup_printf (_ ("No matches; “%s” is not a key"), mistyped);
  if (n_matches == 0)
    return g_strdup (_ ("No matches"));
  if (selection == SL_NO_SPAN || !sl_scope_passes (matches, selection))
    return g_strdup_printf (ngettext ("%s match", "%s matches", n_matches), count);

  g_autofree char *position = sl_format_count (sl_scope_position (matches, selection) + 1);
  /* Translators: as in "31 of 8,204". */
  return g_strdup_printf (_ ("%s of %s"), position, count);
}

static void
update_status (SlSearchBar *self)
{
  g_autofree char *text = self->mistake ? g_strdup (self->mistake) : count_text (self->document);

  gtk_label_set_text (self->status, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->mistake);
  sl_set_css_class (GTK_WIDGET (self->status), "error", self->mistake != NULL);
  sl_set_css_class (GTK_WIDGET (self->status), "dim-label", self->mistake == NULL);
  sl_set_css_class (GTK_WIDGET (self->entry), "mistaken", self->mistake != NULL);
  gtk_widget_set_visible (self->match_tools, self->filter && !self->mistake);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                               self->mistake ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}

static void
insert_at (PangoAttrList *list, PangoAttribute *attribute, SlFilterPlace place)
{
  attribute->start_index = place.offset;
  attribute->end_index = place.offset + place.length;
  pango_attr_list_insert (list, attribute);
}

/* Where something is missing, it marks the character before. */
static PangoAttrList *
mark_place (const char *text, SlFilterPlace place)
{
  PangoAttrList *list = pango_attr_list_new ();
  const char *before = g_utf8_find_prev_char (text, text + place.offset);

  if (place.length == 0 && before)
    place = (SlFilterPlace){ before - text, text + place.offset - before };
  insert_at (list, pango_attr_underline_new (PANGO_UNDERLINE_ERROR), place);
  insert_at (list, pango_attr_underline_color_new (0xe0e0, 0x1b1b, 0x2424), place);
  insert_at (list, pango_attr_background_new (0xe0e0, 0x1b1b, 0x2424), place);
  insert_at (list, pango_attr_background_alpha_new (0x4000), place);
  return list;
}

static void
apply_text (SlSearchBar *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  g_autoptr (GError) error = NULL;
  SlFilterPlace place;
  g_autoptr (SlFilter) filter = sl_filter_parse (text, &place, &error);
  g_autoptr (PangoAttrList) marks = filter ? NULL : mark_place (text, place);

  g_free (self->mistake);
  self->mistake = error ? g_strdup (error->message) : NULL;
  gtk_text_set_attributes (GTK_TEXT (gtk_editable_get_delegate (self->entry)), marks);
  if (filter)
    {
      g_free (self->filter);
      self->filter = sl_filter_is_empty (filter) ? NULL : g_strdup (text);
      sl_edit_filter (self->document, text);
    }
  update_status (self);
}

static gboolean
is_being_typed (SlSearchBar *self)
{
  return gtk_widget_is_focus (GTK_WIDGET (gtk_editable_get_delegate (self->entry)));
}

static void
follow_view (SlSearchBar *self)
{
  const char *filter = sl_document_get_view (self->document)->filter;

  /* Text with a mistake stays only while it is being typed. */
  if (g_strcmp0 (filter, self->filter) == 0 && (!self->mistake || is_being_typed (self)))
    return;
  g_free (self->filter);
  self->filter = g_strdup (filter);
  g_clear_pointer (&self->mistake, g_free);
  /* Setting the text first empties it, which would empty the view's filter. */
  g_signal_handlers_block_by_func (self->entry, apply_text, self);
  gtk_editable_set_text (self->entry, self->filter ? self->filter : "");
  g_signal_handlers_unblock_by_func (self->entry, apply_text, self);
  gtk_text_set_attributes (GTK_TEXT (gtk_editable_get_delegate (self->entry)), NULL);
  update_status (self);
}

static SlSpanRef
find_match (SlDocument *document, gboolean forward)
{
  SlScope *matches = sl_document_get_matches (document);
  SlSpanRef (*step) (const SlScope *, SlSpanRef) = forward ? sl_scope_next : sl_scope_previous;
  SlSpanRef match = sl_document_get_selection (document);
  SlRange viewport;

  if (match == SL_NO_SPAN && forward && sl_document_get_viewport (document, &viewport))
    match = sl_scope_first_from (matches, viewport.from);
  else
    match = step (matches, match);
  return match == SL_NO_SPAN ? step (matches, SL_NO_SPAN) : match;
}

void
sl_search_bar_step (SlSearchBar *self, gboolean forward)
{
  apply_text (self);
  self->pending_step = 0;
  if (self->mistake || !self->filter)
    return;
  if (g_strcmp0 (sl_document_get_matches (self->document)->filter, self->filter) != 0)
    {
      self->pending_step = forward ? 1 : -1;
      return;
    }

  SlSpanRef match = find_match (self->document, forward);
  if (match != SL_NO_SPAN)
    sl_document_reveal_span (self->document, match);
}

void
sl_search_bar_clear (SlSearchBar *self)
{
  gtk_editable_set_text (self->entry, "");
}

static void
on_matches_changed (SlSearchBar *self)
{
  int step = self->pending_step;

  self->pending_step = 0;
  update_status (self);
  if (step != 0)
    sl_search_bar_step (self, step > 0);
}

static gboolean
on_key_pressed (SlSearchBar *self, guint key, guint code, GdkModifierType modifiers)
{
  if (sl_completion_handle_key (SL_COMPLETION (self->completion), key))
    return TRUE;
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_ISO_Enter)
    sl_search_bar_step (self, !(modifiers & GDK_SHIFT_MASK));
  else if (key == GDK_KEY_Escape)
    g_signal_emit (self, done_signal, 0);
  else
    return FALSE;
  return TRUE;
}

gboolean
sl_search_bar_start (SlSearchBar *self)
{
  GtkEditable *entry = self->entry;

  if (!gtk_widget_grab_focus (GTK_WIDGET (entry)))
    return FALSE;
  gtk_editable_select_region (entry, 0, -1);
  return TRUE;
}

static void
sl_search_bar_finalize (GObject *object)
{
  SlSearchBar *self = SL_SEARCH_BAR (object);

  g_object_unref (self->document);
  g_free (self->filter);
  g_free (self->mistake);
  G_OBJECT_CLASS (sl_search_bar_parent_class)->finalize (object);
}

static void
sl_search_bar_class_init (SlSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_search_bar_finalize;
  done_signal = g_signal_new ("done", SL_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, status);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, match_tools);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, track_button);
  gtk_widget_class_bind_template_callback (widget_class, apply_text);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
sl_search_bar_init (SlSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

SlSearchBar *
sl_search_bar_new (SlDocument *document)
{
  SlSearchBar *self = g_object_new (SL_TYPE_SEARCH_BAR, NULL);
  GtkWidget *picker = sl_key_picker_new (document, _ ("One Track, Not Split"));

  self->document = g_object_ref (document);
  self->completion = sl_completion_new (document, self->entry);
  gtk_widget_set_parent (self->completion, GTK_WIDGET (self));
  gtk_menu_button_set_popover (self->track_button, picker);
  follow_view (self);

  g_signal_connect_object (picker, "picked", G_CALLBACK (sl_edit_add_filter_track), document, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (follow_view), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "matches-changed", G_CALLBACK (on_matches_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update_status), self, G_CONNECT_SWAPPED);
  return self;
}
