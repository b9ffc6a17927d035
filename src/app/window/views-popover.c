#include "app/window/views-popover.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/widgets/files.h"
#include "app/widgets/rows.h"
#include "query/view/view-file.h"

struct _SlViewsPopover
{
  GtkPopover parent_instance;
  GtkListBox *list;
  GtkWidget *list_section, *save_button;
  GtkEditable *name;
  SlDocument *document;
  SlPaneArea *panes;
  char *doomed; /* the view that the user is being asked about deleting or replacing */
};

G_DEFINE_FINAL_TYPE (SlViewsPopover, sl_views_popover, GTK_TYPE_POPOVER)

static const char *
view_name_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW)), "view");
}

static void
toast_outcome (SlViewsPopover *self, const GError *error, const char *format, const char *name)
{
  g_autofree char *text = error ? g_strdup (error->message) : g_strdup_printf (format, name);

  sl_document_toast (self->document, text);
}

static void
delete_view (SlViewsPopover *self)
{
  g_autoptr (GError) error = NULL;

  sl_view_delete (self->doomed, &error);
  toast_outcome (self, error, _ ("Deleted the view “%s”"), self->doomed);
}

/* `body` has a %s for the name. Takes `name`. */
static void
confirm (SlViewsPopover *self, char *name, const char *heading, const char *body, const char *verb, GCallback act)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, heading, NULL));

  g_free (self->doomed);
  self->doomed = name;
  gtk_popover_popdown (GTK_POPOVER (self));
  adw_message_dialog_format_body (dialog, body, name);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "act", verb, NULL);
  adw_message_dialog_set_response_appearance (dialog, "act", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_object (dialog, "response::act", act, self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
ask_to_delete (SlViewsPopover *self, GtkWidget *button)
{
  confirm (self, g_strdup (view_name_of (button)), _ ("Delete View?"), _ ("“%s” will be deleted for good."),
           _ ("_Delete"), G_CALLBACK (delete_view));
}

static gboolean
is_for_another (const SlViewEntry *entry, SlDocument *document)
{
  return entry->view && entry->view->producer
         && !g_str_equal (entry->view->producer, sl_document_get_trace (document)->producer->name);
}

static int32_t
rank_of (const SlViewEntry *entry, SlDocument *document)
{
  return is_for_another (entry, document) ? 2 : !entry->path;
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer document)
{
  return rank_of (*(SlViewEntry *const *) a, document) - rank_of (*(SlViewEntry *const *) b, document);
}

GPtrArray *
sl_views_list_for (SlDocument *document)
{
  GPtrArray *entries = sl_view_list ();

  for (guint i = entries->len; i-- > 0;)
    if (!((SlViewEntry *) entries->pdata[i])->path && is_for_another (entries->pdata[i], document))
      g_ptr_array_remove_index (entries, i);
  g_ptr_array_sort_with_data (entries, compare_ranks, document);
  return entries;
}

void
sl_views_import (SlDocument *document, const char *const *paths)
{
  g_autoptr (GError) error = NULL;

  for (; *paths && !error; paths++)
    {
      g_autofree char *name = sl_view_import (*paths, &error);
      g_autofree char *text = name ? g_strdup_printf (_ ("Saved the view “%s”"), name) : NULL;

      sl_document_toast (document, error ? error->message : text);
    }
}

static gboolean
write_json (gpointer json, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  sl_output_printf (output, "%s\n", (const char *) json);
  return TRUE;
}

void
sl_views_export (GtkWidget *parent, SlDocument *document, const char *name)
{
  static const SlWriter writer = { write_json, g_free };
  g_autoptr (GError) error = NULL;
  g_autoptr (SlView) view = sl_view_find (name, &error);
  g_autofree char *file = g_strdelimit (g_strconcat (name, ".json", NULL), "/", '-');

  if (view)
    sl_files_save_as (parent, document, _ ("Export View"), file, &writer, sl_view_to_json (view));
  else
    sl_document_toast (document, error->message);
}

static void
export_row (SlViewsPopover *self, GtkWidget *button)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  sl_views_export (GTK_WIDGET (self), self->document, view_name_of (button));
}

static void
add_button (SlViewsPopover *self, GtkWidget *row, const char *icon, const char *label, GCallback clicked)
{
  GtkWidget *button = sl_icon_button_new (icon, label);

  g_signal_connect_swapped (button, "clicked", clicked, self);
  sl_row_add_suffix (row, button);
}

static void
add_row (SlViewsPopover *self, const SlViewEntry *entry)
{
  g_autofree char *other
      = is_for_another (entry, self->document) ? g_strdup_printf (_ ("Made for %s"), entry->view->producer) : NULL;
  GtkWidget *row = entry->path ? sl_row_new (entry->name,
                                             other         ? other
                                             : entry->view ? entry->view->description
                                                           : entry->problem,
                                             FALSE)
                               : sl_row_new (_ (entry->view->name), _ (entry->view->description), FALSE);

  g_object_set_data_full (G_OBJECT (row), "view", g_strdup (entry->name), g_free);
  if (!entry->view)
    sl_row_add_suffix (row, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  else if (entry->path)
    add_button (self, row, "document-save-symbolic", _ ("Export View"), G_CALLBACK (export_row));
  if (entry->path)
    add_button (self, row, "user-trash-symbolic", _ ("Delete View"), G_CALLBACK (ask_to_delete));
  gtk_list_box_append (self->list, row);
}

static void
fill (SlViewsPopover *self)
{
  g_autoptr (GPtrArray) entries = sl_views_list_for (self->document);

  sl_list_box_clear (self->list);
  for (guint i = 0; i < entries->len; i++)
    add_row (self, entries->pdata[i]);
  gtk_widget_set_visible (self->list_section, entries->len > 0);
}

static void
apply_row (SlViewsPopover *self, GtkWidget *row)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  sl_edit_apply_view (self->document, view_name_of (row));
}

static char *
typed_name (SlViewsPopover *self)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (self->name)));
}

static void
on_name_changed (SlViewsPopover *self)
{
  g_autofree char *name = typed_name (self);

  gtk_widget_set_sensitive (self->save_button, *name != '\0');
}

static void
write_view (SlViewsPopover *self)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));
  g_autofree char *name = typed_name (self);
  const char *pane = sl_pane_area_get_shown (self->panes);
  const char *producer = sl_document_get_trace (self->document)->producer->name;
  g_autoptr (GError) error = NULL;

  sl_view_set (&view->name, name);
  sl_view_set (&view->description, NULL);
  sl_view_set (&view->producer, g_str_equal (producer, sl_producer_other.name) ? NULL : producer);
  sl_view_set (&view->pane, g_strcmp0 (pane, "compare") == 0 || g_strcmp0 (pane, "notes") == 0 ? NULL : pane);
  gtk_popover_popdown (GTK_POPOVER (self));
  if (sl_view_save (view, &error))
    gtk_editable_set_text (self->name, "");
  toast_outcome (self, error, _ ("Saved the view “%s”"), name);
}

static gboolean
is_saved (const char *name)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();

  for (guint i = 0; i < entries->len; i++)
    {
      const SlViewEntry *entry = entries->pdata[i];

      if (entry->path && entry->view && g_str_equal (entry->name, name))
        return TRUE;
    }
  return FALSE;
}

static void
save_view (SlViewsPopover *self)
{
  g_autofree char *name = typed_name (self);

  if (is_saved (name))
    confirm (self, g_steal_pointer (&name), _ ("Replace View?"), _ ("A view called “%s” is saved already."),
             _ ("_Replace"), G_CALLBACK (write_view));
  else if (*name != '\0')
    write_view (self);
}

static void
sl_views_popover_show (GtkWidget *widget)
{
  fill (SL_VIEWS_POPOVER (widget));
  GTK_WIDGET_CLASS (sl_views_popover_parent_class)->show (widget);
}

static void
sl_views_popover_finalize (GObject *object)
{
  SlViewsPopover *self = SL_VIEWS_POPOVER (object);

  g_object_unref (self->document);
  g_free (self->doomed);
  G_OBJECT_CLASS (sl_views_popover_parent_class)->finalize (object);
}

static void
sl_views_popover_class_init (SlViewsPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_views_popover_finalize;
  widget_class->show = sl_views_popover_show;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/views-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, SlViewsPopover, list);
  gtk_widget_class_bind_template_child (widget_class, SlViewsPopover, list_section);
  gtk_widget_class_bind_template_child (widget_class, SlViewsPopover, name);
  gtk_widget_class_bind_template_child (widget_class, SlViewsPopover, save_button);
  gtk_widget_class_bind_template_callback (widget_class, apply_row);
  gtk_widget_class_bind_template_callback (widget_class, on_name_changed);
  gtk_widget_class_bind_template_callback (widget_class, save_view);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
sl_views_popover_init (SlViewsPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
sl_views_popover_new (SlDocument *document, SlPaneArea *panes)
{
  SlViewsPopover *self = g_object_new (SL_TYPE_VIEWS_POPOVER, NULL);

  self->document = g_object_ref (document);
  self->panes = panes;
  return GTK_WIDGET (self);
}
