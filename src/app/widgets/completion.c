#include "app/widgets/completion.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/rows.h"
#include "query/filter/filter.h"

enum
{
  MAX_ROWS = 10,
};

struct _SlCompletion
{
  GtkPopover parent_instance;
  GtkListBox *list;
  GtkEditable *entry;
  SlDocument *document;
  GStrv words;
  int start;        /* in characters, of what a word replaces */
  gboolean typing;  /* the last thing to happen was an edit */
  guint refreshing; /* the cursor moves only after the text has changed */
};

G_DEFINE_FINAL_TYPE (SlCompletion, sl_completion, GTK_TYPE_POPOVER)

static GtkWidget *
text_widget (SlCompletion *self)
{
  return GTK_WIDGET (gtk_editable_get_delegate (self->entry));
}

static void
dismiss (SlCompletion *self)
{
  self->typing = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
point_at_word (SlCompletion *self)
{
  graphene_rect_t cursor;
  graphene_point_t place;
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));

  gtk_text_compute_cursor_extents (GTK_TEXT (text_widget (self)), self->start, &cursor, NULL);
  if (gtk_widget_compute_point (text_widget (self), parent, &cursor.origin, &place))
    gtk_popover_set_pointing_to (GTK_POPOVER (self),
                                 &(GdkRectangle){ MAX ((int) place.x - 18, 0), 0, 1, gtk_widget_get_height (parent) });
}

static void
offer_words (SlCompletion *self, gboolean even_for_nothing)
{
  const char *const *keys = sl_document_get_keys (self->document);
  const char *text = gtk_editable_get_text (self->entry);
  size_t cursor = g_utf8_offset_to_pointer (text, gtk_editable_get_position (self->entry)) - text;
  size_t start = cursor;

  g_strfreev (self->words);
  self->words = sl_filter_complete (text, cursor, keys ? keys : (const char *const[]){ NULL }, &start);
  self->start = g_utf8_pointer_to_offset (text, text + start);

  /* The list is never shown empty: the window system's answer to that size could arrive when it has rows again. */
  gboolean offered = self->words[0] && (start < cursor || even_for_nothing);
  if (offered)
    {
      sl_list_box_clear (self->list);
      for (int i = 0; i < MAX_ROWS && self->words[i]; i++)
        gtk_list_box_append (self->list, sl_row_new (self->words[i], NULL, FALSE));
      point_at_word (self);
    }
  gtk_widget_set_visible (GTK_WIDGET (self), offered);
}

static gboolean
refresh (gpointer data)
{
  SlCompletion *self = data;

  self->refreshing = 0;
  if (self->typing)
    offer_words (self, FALSE);
  return G_SOURCE_REMOVE;
}

static void
queue_refresh (SlCompletion *self)
{
  if (self->refreshing == 0)
    self->refreshing = g_idle_add_full (G_PRIORITY_HIGH, refresh, self, NULL);
}

static void
on_text_changed (SlCompletion *self)
{
  self->typing = gtk_widget_is_focus (text_widget (self));
  queue_refresh (self);
}

static void
accept_row (SlCompletion *self, GtkListBoxRow *row)
{
  int position = self->start;

  gtk_editable_delete_text (self->entry, position, gtk_editable_get_position (self->entry));
  gtk_editable_insert_text (self->entry, self->words[gtk_list_box_row_get_index (row)], -1, &position);
  gtk_editable_set_position (self->entry, position);
  dismiss (self);
}

static void
move_choice (SlCompletion *self, int step)
{
  GtkListBoxRow *chosen = gtk_list_box_get_selected_row (self->list);
  int n_rows = MIN ((int) g_strv_length (self->words), MAX_ROWS);
  int index = chosen ? gtk_list_box_row_get_index (chosen) + step : MIN (step, 0);

  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, (index + n_rows) % n_rows));
}

gboolean
sl_completion_handle_key (SlCompletion *self, guint key)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    {
      if (key == GDK_KEY_Down)
        offer_words (self, TRUE);
      return key == GDK_KEY_Down;
    }

  GtkListBoxRow *chosen = gtk_list_box_get_selected_row (self->list);
  gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    move_choice (self, key == GDK_KEY_Down ? 1 : -1);
  else if (key == GDK_KEY_Tab || (is_enter && chosen))
    accept_row (self, chosen ? chosen : gtk_list_box_get_row_at_index (self->list, 0));
  else
    {
      if (is_enter || key == GDK_KEY_Escape)
        dismiss (self);
      return key == GDK_KEY_Escape;
    }
  return TRUE;
}

static void
on_cursor_moved (SlCompletion *self)
{
  if (self->refreshing == 0)
    dismiss (self);
}

/* Looking for the keys now has them ready by the first letter. */
static void
on_focus_changed (SlCompletion *self)
{
  if (gtk_widget_has_focus (text_widget (self)))
    sl_document_get_keys (self->document);
  else
    dismiss (self);
}

static void
sl_completion_finalize (GObject *object)
{
  SlCompletion *self = SL_COMPLETION (object);

  g_clear_handle_id (&self->refreshing, g_source_remove);
  g_object_unref (self->document);
  g_strfreev (self->words);
  G_OBJECT_CLASS (sl_completion_parent_class)->finalize (object);
}

static void
sl_completion_class_init (SlCompletionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_completion_finalize;
}

static void
sl_completion_init (SlCompletion *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  g_object_set (self, "child", self->list, "autohide", FALSE, "has-arrow", FALSE, "can-focus", FALSE, "halign",
                GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "list-popover");
  gtk_widget_add_css_class (GTK_WIDGET (self), "completion");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Completions"), -1);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (accept_row), self);
}

GtkWidget *
sl_completion_new (SlDocument *document, GtkEditable *entry)
{
  SlCompletion *self = g_object_new (SL_TYPE_COMPLETION, NULL);

  self->document = g_object_ref (document);
  self->entry = entry;
  g_signal_connect_object (entry, "changed", G_CALLBACK (on_text_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (entry, "notify::cursor-position", G_CALLBACK (on_cursor_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (text_widget (self), "notify::has-focus", G_CALLBACK (on_focus_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "keys-changed", G_CALLBACK (queue_refresh), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
