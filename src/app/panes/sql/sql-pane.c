/* The SQL pane: an editor, and beside it the result of the view's query. Running a query puts it in the view. */
#include <glib/gi18n-lib.h>

#include "app/document/view-edits.h"
#include "app/panes/panes.h"
#include "app/panes/sql/sql-completion.h"
#include "app/panes/sql/sql-menu.h"
#include "app/panes/table-pane.h"
#include "app/widgets/menu.h"
#include "app/widgets/source-style.h"
#include "base/error.h"
#include "model/format.h"
#include "query/sql/query-tracks.h"
#include "query/sql/sql.h"

#define EXAMPLE "SELECT name, count(*) AS n, sum(%s) AS total\nFROM slice\nGROUP BY name\nORDER BY total DESC"

enum
{
  EDITOR_WIDTH = 480,
  NARROW_EDITOR_WIDTH = 300,
  LONGEST_COLOURED_LINE = 2000, /* characters; the time to colour one grows with its square */
};

#define SL_TYPE_SQL_PANE (sl_sql_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlSqlPane, sl_sql_pane, SL, SQL_PANE, SlTablePane)

struct _SlSqlPane
{
  SlTablePane parent_instance;
  GtkWidget *panel;
  GtkSourceView *editor;
  GtkTextBuffer *buffer;
  GtkMenuButton *queries_button;
  AdwSplitButton *track_button;

  char *query; /* the view's, when it last changed */
  gboolean is_stopped;
  gboolean keeps_text; /* while the pane itself changes the view */
};

G_DEFINE_FINAL_TYPE (SlSqlPane, sl_sql_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  SlScope *scope;
  char *query;
  SlTable *table;
  GError *error;
  SlText mistake;
  int64_t microseconds;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  sl_scope_unref (request->scope);
  sl_table_unref (request->table);
  g_clear_error (&request->error);
  g_free (request->query);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;
  int64_t start = g_get_monotonic_time ();

  request->table = sl_sql_run (request->scope, request->query, &request->mistake, job, &request->error);
  request->microseconds = g_get_monotonic_time () - start;
  return TRUE;
}

static char *
get_text (SlSqlPane *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  return gtk_text_iter_get_text (&start, &end);
}

static void
unmark (SlSqlPane *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, "mistake", &start, &end);
}

static void
on_text_changed (SlSqlPane *self)
{
  GtkTextIter line;
  gboolean are_short = TRUE;

  unmark (self);
  gtk_text_buffer_get_start_iter (self->buffer, &line);
  do
    are_short = gtk_text_iter_get_chars_in_line (&line) <= LONGEST_COLOURED_LINE;
  while (are_short && gtk_text_iter_forward_line (&line));
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      are_short ? gtk_source_language_manager_get_language (gtk_source_language_manager_get_default (), "sql") : NULL);
}

static void
mark (SlSqlPane *self, const char *query, SlText mistake)
{
  g_autofree char *text = get_text (self);
  const char *part = strstr (text, query), *place = part ? part + (mistake.bytes - query) : NULL;
  GtkTextIter start, end;

  if (!place)
    return;
  gtk_text_buffer_get_iter_at_offset (self->buffer, &start, (int) g_utf8_pointer_to_offset (text, place));
  gtk_text_buffer_get_iter_at_offset (self->buffer, &end,
                                      (int) g_utf8_pointer_to_offset (text, place + mistake.length));
  gtk_text_buffer_place_cursor (self->buffer, &start);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self->editor), gtk_text_buffer_get_insert (self->buffer));
  if (mistake.length == 0)
    gtk_text_iter_backward_char (&start);
  gtk_text_buffer_apply_tag_by_name (self->buffer, "mistake", &start, &end);
}

static void
show_error (SlSqlPane *self, const Request *request)
{
  gboolean is_wrong = g_error_matches (request->error, SL_ERROR, SL_ERROR_USAGE);
  SlSqlPlace place = sl_sql_place (request->query, request->mistake);
  g_autofree char *where = g_strdup_printf (_ ("Mistake in Line %u, Column %u"), place.line, place.column);
  g_autofree char *message = sl_format_line (sl_text (request->error->message), 400);

  if (is_wrong && request->mistake.bytes)
    mark (self, request->query, request->mistake);
  sl_table_pane_say (SL_TABLE_PANE (self), "dialog-warning-symbolic",
                     is_wrong && request->mistake.bytes ? where : _ ("The Query Failed"), message);
}

static void
offer_track (SlSqlPane *self, const SlTable *table)
{
  g_autoptr (GMenu) menu = g_menu_new (), splits = g_menu_new ();

  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    {
      const SlColumn *column = sl_table_column (table, i);
      g_autoptr (GString) label = g_string_new (column->title);

      g_string_replace (label, "_", "__", 0);
      if (!g_strv_contains ((const char *const[]){ "ts", "dur", "value", NULL }, column->id))
        sl_menu_append (splits, label->str, "sql.add-track", g_variant_new_string (column->id));
    }
  g_menu_append_section (menu, _ ("A Track for Each"), G_MENU_MODEL (splits));
  adw_split_button_set_menu_model (self->track_button,
                                   g_menu_model_get_n_items (G_MENU_MODEL (splits)) > 0 ? G_MENU_MODEL (menu) : NULL);
  adw_split_button_set_label (self->track_button, sl_result_shape (table) == SL_RESULT_COUNTER ? _ ("_Add as Counter")
                                                                                               : _ ("_Add as Track"));
  gtk_widget_set_visible (GTK_WIDGET (self->track_button), sl_result_shape (table) != SL_RESULT_OTHER);
}

static char *
describe_result (const Request *request)
{
  uint64_t n_rows = sl_table_n_rows (request->table);
  SlTarget first = n_rows > 0 ? sl_table_target (request->table, 0) : SL_NO_TARGET;
  g_autofree char *count = sl_format_count ((int64_t) n_rows);
  g_autofree char *time = sl_format_time (NULL, request->microseconds * 1000);
  g_autofree char *size = g_strdup_printf (ngettext ("%s row in %s.", "%s rows in %s.", n_rows), count, time);

  return g_strjoin (
      " ", size,
      first.span != SL_NO_SPAN || !sl_range_is_all (first.range) ? _ ("Double-click one to go there.") : NULL, NULL);
}

static void
request_done (gpointer owner, gpointer data)
{
  SlSqlPane *self = owner;
  const Request *request = data;

  gtk_widget_action_set_enabled (owner, "sql.stop", FALSE);
  if (!request->table)
    show_error (self, request);
  else if (sl_table_n_columns (request->table) == 0)
    sl_table_pane_say (owner, "emblem-ok-symbolic", _ ("No Result"),
                       _ ("Tables and views last for one run, so end the same text with a SELECT."));
  else
    {
      g_autofree char *footer = describe_result (request);
      SlTableContent content = {
        .name = "query",
        .table = request->table,
        .footer = footer,
        .when_empty = _ ("No Rows"),
        .advice
        = sl_scope_is_everything (request->scope) ? "" : _ ("The filter and the selected range narrow the tables."),
      };

      offer_track (self, request->table);
      sl_table_pane_show (owner, &content);
    }
}

static void
sl_sql_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  SlSqlPane *self = SL_SQL_PANE (pane);

  unmark (self);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "sql.stop", self->query && !self->is_stopped);
  if (!self->query)
    sl_table_pane_say (SL_TABLE_PANE (self), "system-search-symbolic", _ ("Ask in SQL"),
                       _ ("The tables are Perfetto’s. Ctrl+Enter runs the query."));
  else if (self->is_stopped)
    sl_table_pane_say (SL_TABLE_PANE (self), "media-playback-stop-symbolic", _ ("Stopped"), "");
  else
    sl_pane_start (
        pane, &work,
        g_memdup2 (&(Request){ sl_scope_ref (sl_pane_whole_scope (pane)), g_strdup (self->query) }, sizeof (Request)));
}

/* As one step that the editor can undo, so that no draft is lost. */
static void
show_query (SlSqlPane *self, const char *query)
{
  g_autofree char *text = get_text (self);
  GtkTextIter start, end;

  if (g_str_equal (text, query))
    return;
  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_delete (self->buffer, &start, &end);
  gtk_text_buffer_insert (self->buffer, &start, query, -1);
  gtk_text_buffer_end_user_action (self->buffer);
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_place_cursor (self->buffer, &start);
}

/* The editor stays as it is. */
static void
run_query (SlSqlPane *self, const char *query)
{
  self->keeps_text = TRUE;
  sl_edit_query (sl_pane_get_document (SL_PANE (self)), query);
  self->keeps_text = FALSE;
  if (self->query && *self->query != '.')
    sl_sql_history_add (query);
  self->is_stopped = FALSE;
  sl_table_pane_start_afresh (SL_TABLE_PANE (self));
}

/* A list of tables or columns is for looking things up, so it leaves the draft. */
void
sl_sql_pane_run (GtkWidget *pane, const char *query)
{
  if (*query != '.')
    show_query (SL_SQL_PANE (pane), query);
  run_query (SL_SQL_PANE (pane), query);
}

static void
on_view_changed (SlSqlPane *self)
{
  const char *query = sl_document_get_view (sl_pane_get_document (SL_PANE (self)))->query;

  if (g_strcmp0 (query, self->query) == 0)
    return;
  sl_view_set (&self->query, query);
  if (query && !self->keeps_text)
    show_query (self, query);
  self->is_stopped = FALSE;
  sl_table_pane_start_afresh (SL_TABLE_PANE (self));
}

static void
run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlSqlPane *self = SL_SQL_PANE (widget);
  GtkTextIter start, end;
  g_autofree char *text = gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end)
                              ? gtk_text_iter_get_text (&start, &end)
                              : get_text (self);

  gtk_source_completion_hide (gtk_source_view_get_completion (self->editor));
  run_query (self, text);
}

static void
stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SL_SQL_PANE (widget)->is_stopped = TRUE;
  sl_pane_invalidate (SL_PANE (widget));
}

static void
add_track (GtkWidget *widget, const char *action, GVariant *column)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (widget));
  const SlView *view = sl_document_get_view (document);

  if (view->query)
    sl_edit_add_query_track (document, sl_sql_find_name (view, view->query), g_variant_get_string (column, NULL));
}

static void
save (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = get_text (SL_SQL_PANE (widget));

  sl_sql_ask_to_save (widget, sl_pane_get_document (SL_PANE (widget)), text);
}

static void
remove_saved (GtkWidget *widget, const char *action, GVariant *name)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (widget));
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));

  sl_view_set_query (view, g_variant_get_string (name, NULL), NULL);
  sl_document_set_view (document, view);
}

static void
clear_history (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_sql_history_clear ();
}

static void
fill_menu (GtkMenuButton *button, gpointer pane)
{
  g_autoptr (GMenuModel) menu = sl_sql_menu_new (sl_document_get_view (sl_pane_get_document (pane)));

  gtk_menu_button_set_menu_model (button, menu);
}

static void
sl_sql_pane_adapt (SlPane *pane)
{
  sl_table_pane_resize_panel (SL_TABLE_PANE (pane), sl_pane_is_narrow (pane) ? NARROW_EDITOR_WIDTH : EDITOR_WIDTH);
}

/* It is selected, so that typing replaces it. */
static void
show_example (SlSqlPane *self, const SlTrace *trace)
{
  g_autofree char *example = g_strdup_printf (EXAMPLE, trace->profile.lacks_times ? "view_dur" : "dur");

  gtk_text_buffer_set_text (self->buffer, example, -1);
  g_signal_emit_by_name (self->editor, "select-all", TRUE);
}

static void
sl_sql_pane_attach (SlPane *pane, SlDocument *document)
{
  show_example (SL_SQL_PANE (pane), sl_document_get_trace (document));
  sl_sql_pane_adapt (pane);
  sl_pane_follow (pane, "scope-changed");
  g_signal_connect_object (document, "view-changed", G_CALLBACK (on_view_changed), pane, G_CONNECT_SWAPPED);
  on_view_changed (SL_SQL_PANE (pane));
}

/* The query is an operand, and the space keeps one that starts with a comment from being an option. */
static void
sl_sql_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  const char *query = SL_SQL_PANE (pane)->query ? SL_SQL_PANE (pane)->query : ".tables";
  g_autofree char *operand = g_strconcat (*query == '-' || *query == '@' ? " " : "", query, NULL);

  SL_PANE_CLASS (sl_sql_pane_parent_class)->add_options (pane, options);
  g_strv_builder_add (options, operand);
}

static gboolean
sl_sql_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SL_SQL_PANE (widget)->editor));
}

static void
sl_sql_pane_finalize (GObject *object)
{
  g_free (SL_SQL_PANE (object)->query);
  G_OBJECT_CLASS (sl_sql_pane_parent_class)->finalize (object);
}

static void
sl_sql_pane_class_init (SlSqlPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_sql_pane_finalize;
  widget_class->grab_focus = sl_sql_pane_grab_focus;
  SL_PANE_CLASS (klass)->attach = sl_sql_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_sql_pane_refresh;
  SL_PANE_CLASS (klass)->adapt = sl_sql_pane_adapt;
  SL_PANE_CLASS (klass)->add_options = sl_sql_pane_add_options;
  gtk_widget_class_install_action (widget_class, "sql.run", NULL, run);
  gtk_widget_class_install_action (widget_class, "sql.stop", NULL, stop);
  gtk_widget_class_install_action (widget_class, "sql.add-track", "s", add_track);
  gtk_widget_class_install_action (widget_class, "sql.save", NULL, save);
  gtk_widget_class_install_action (widget_class, "sql.remove", "s", remove_saved);
  gtk_widget_class_install_action (widget_class, "sql.clear-history", NULL, clear_history);

  gtk_source_init ();
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("sql-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlSqlPane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlSqlPane, editor);
  gtk_widget_class_bind_template_child (widget_class, SlSqlPane, queries_button);
  gtk_widget_class_bind_template_child (widget_class, SlSqlPane, track_button);
}

static void
sl_sql_pane_init (SlSqlPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor));
  sl_source_buffer_follow_style (GTK_SOURCE_BUFFER (self->buffer));
  gtk_text_buffer_create_tag (self->buffer, "mistake", "underline", PANGO_UNDERLINE_ERROR, "underline-rgba",
                              &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 1 }, "background-rgba",
                              &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 0.2F }, NULL);
  /* "changed" comes in the middle of an edit, when the language must stay. */
  g_signal_connect_object (self->buffer, "insert-text", G_CALLBACK (on_text_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (self->buffer, "delete-range", G_CALLBACK (on_text_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  sl_sql_completion_attach (self->editor);
  gtk_menu_button_set_create_popup_func (self->queries_button, fill_menu, self, NULL);
  sl_table_pane_add_wide_panel (SL_TABLE_PANE (self), self->panel);
  sl_table_pane_add_to_footer (SL_TABLE_PANE (self), GTK_WIDGET (self->track_button));
}

GtkWidget *
sl_sql_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_SQL_PANE, document);
}
