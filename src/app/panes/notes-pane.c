/* The Notes pane: the user's marks, with a field that searches them. */
#include <glib/gi18n-lib.h>

#include "app/panes/panes.h"
#include "app/panes/table-pane-private.h"
#include "app/widgets/note-dialog.h"
#include "query/aggregate/mark-table.h"

#define SL_TYPE_NOTES_PANE (sl_notes_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlNotesPane, sl_notes_pane, SL, NOTES_PANE, SlTablePane)

struct _SlNotesPane
{
  SlTablePane parent_instance;
  GtkWidget *panel, *buttons;
  GtkEditable *search;
  GtkLabel *text;
  GArray *chosen; /* the mark of the selected row, or none */
};

G_DEFINE_FINAL_TYPE (SlNotesPane, sl_notes_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  const SlTrace *trace;
  GPtrArray *context; /* has the marks */
  char *search;
  SlTable *table;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  g_ptr_array_unref (request->context);
  g_free (request->search);
  sl_table_unref (request->table);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->table = sl_mark_table_new (request->trace, request->context->pdata[0], request->search);
  return TRUE;
}

static void
request_done (gpointer owner, gpointer data)
{
  const Request *request = data;
  SlTableContent content = {
    .name = "marks",
    .table = request->table,
    .context = request->context,
    .order = "start_ns",
    .footer = _ ("Double-click a note to go there. Shift+M in the timeline adds one."),
    .when_empty = _ ("No Notes"),
    .advice = _ ("No note has that text."),
  };

  sl_table_pane_show (owner, &content);
}

static void
sl_notes_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  Request request = { sl_document_get_trace (document), g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                      g_strdup (gtk_editable_get_text (SL_NOTES_PANE (pane)->search)) };

  g_ptr_array_add (request.context, sl_bookmarks_copy (sl_document_get_marks (document)));
  sl_pane_start (pane, &work, g_memdup2 (&request, sizeof request));
}

static void
sl_notes_pane_selected (SlTablePane *pane, const SlTreeTableRow *unused, const GPtrArray *context)
{
  SlNotesPane *self = SL_NOTES_PANE (pane);
  SlTreeTableRow row;
  const SlBookmark *mark = sl_table_pane_get_row (pane, &row)
                               ? sl_bookmark_at (context->pdata[0], (guint) sl_table_source_row (row.table, row.row))
                               : NULL;

  g_array_set_size (self->chosen, 0);
  if (mark)
    sl_bookmarks_put (self->chosen, mark);
  gtk_label_set_text (self->text, mark && mark->note ? mark->note : "");
  gtk_widget_set_sensitive (self->buttons, mark != NULL);
}

static void
edit_note (SlNotesPane *self)
{
  sl_note_dialog_present (GTK_WIDGET (self), sl_pane_get_document (SL_PANE (self)), sl_bookmark_at (self->chosen, 0));
}

static void
remove_mark (SlNotesPane *self)
{
  sl_document_remove_mark (sl_pane_get_document (SL_PANE (self)), sl_bookmark_at (self->chosen, 0));
}

static void
sl_notes_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_pane_follow (pane, "marks-changed");
  sl_pane_follow (pane, "trace-changed");
}

static void
sl_notes_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  const char *search = gtk_editable_get_text (SL_NOTES_PANE (pane)->search);

  if (*search)
    g_strv_builder_add_many (options, "--search", search, NULL);
  SL_PANE_CLASS (sl_notes_pane_parent_class)->add_options (pane, options);
}

static void
sl_notes_pane_finalize (GObject *object)
{
  g_array_unref (SL_NOTES_PANE (object)->chosen);
  G_OBJECT_CLASS (sl_notes_pane_parent_class)->finalize (object);
}

static void
sl_notes_pane_class_init (SlNotesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_notes_pane_finalize;
  SL_PANE_CLASS (klass)->attach = sl_notes_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_notes_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_notes_pane_add_options;
  SL_TABLE_PANE_CLASS (klass)->selected = sl_notes_pane_selected;

  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("notes-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlNotesPane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlNotesPane, buttons);
  gtk_widget_class_bind_template_child (widget_class, SlNotesPane, search);
  gtk_widget_class_bind_template_child (widget_class, SlNotesPane, text);
  gtk_widget_class_bind_template_callback (widget_class, sl_pane_invalidate);
  gtk_widget_class_bind_template_callback (widget_class, edit_note);
  gtk_widget_class_bind_template_callback (widget_class, remove_mark);
}

static void
sl_notes_pane_init (SlNotesPane *self)
{
  self->chosen = sl_bookmarks_copy (NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_table_pane_add_panel (SL_TABLE_PANE (self), self->panel);
}

GtkWidget *
sl_notes_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_NOTES_PANE, document);
}
