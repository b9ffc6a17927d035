#include "app/panes/sql/sql-completion.h"

#include "query/sql/sql.h"
#include "query/sql/suggest.h"

#define SL_TYPE_SQL_PROPOSAL (sl_sql_proposal_get_type ())
G_DECLARE_FINAL_TYPE (SlSqlProposal, sl_sql_proposal, SL, SQL_PROPOSAL, GObject)

struct _SlSqlProposal
{
  GObject parent_instance;
  SlSuggestion suggestion;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (SlSqlProposal, sl_sql_proposal, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void
sl_sql_proposal_class_init (SlSqlProposalClass *klass)
{
}

static void
sl_sql_proposal_init (SlSqlProposal *self)
{
}

#define SL_TYPE_SQL_COMPLETION (sl_sql_completion_get_type ())
G_DECLARE_FINAL_TYPE (SlSqlCompletion, sl_sql_completion, SL, SQL_COMPLETION, GObject)

struct _SlSqlCompletion
{
  GObject parent_instance;
  SlTable *tables, *columns;
};

static GArray *
suggest (const SlSqlCompletion *self, GtkTextBuffer *buffer)
{
  g_autofree char *text = NULL;
  gint n_before;

  g_object_get (buffer, "text", &text, "cursor-position", &n_before, NULL);
  return sl_sql_suggest (text, (size_t) (g_utf8_offset_to_pointer (text, n_before) - text), self->tables,
                         self->columns);
}

static void
refilter (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context, GListModel *model)
{
  g_autoptr (GArray) found
      = suggest (SL_SQL_COMPLETION (provider), GTK_TEXT_BUFFER (gtk_source_completion_context_get_buffer (context)));
  g_autoptr (GPtrArray) proposals = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < found->len; i++)
    {
      SlSqlProposal *proposal = g_object_new (SL_TYPE_SQL_PROPOSAL, NULL);

      proposal->suggestion = g_array_index (found, SlSuggestion, i);
      g_ptr_array_add (proposals, proposal);
    }
  g_list_store_splice (G_LIST_STORE (model), 0, g_list_model_get_n_items (model), proposals->pdata, proposals->len);
}

static GListModel *
populate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context, GError **error)
{
  GListModel *model = G_LIST_MODEL (g_list_store_new (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL));

  refilter (provider, context, model);
  return model;
}

static gboolean
is_trigger (GtkSourceCompletionProvider *provider, const GtkTextIter *iter, gunichar typed)
{
  return typed == '.';
}

static void
display (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
  const SlSuggestion *suggestion = &SL_SQL_PROPOSAL (proposal)->suggestion;
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column (cell);
  const char *text = column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT ? suggestion->word
                     : column == GTK_SOURCE_COMPLETION_COLUMN_AFTER    ? suggestion->remark
                     : column == GTK_SOURCE_COMPLETION_COLUMN_COMMENT  ? suggestion->about
                                                                       : "";

  gtk_source_completion_cell_set_text (cell, *text ? text : NULL);
}

static gboolean
ends_word (gunichar c, gpointer data)
{
  return !g_unichar_isalnum (c) && c != '_';
}

/* Gives how many characters of a word are before the cursor. */
static gint
find_typed (GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end)
{
  gtk_text_buffer_get_iter_at_mark (buffer, end, gtk_text_buffer_get_insert (buffer));
  *start = *end;
  if (gtk_text_iter_backward_find_char (start, ends_word, NULL, NULL))
    gtk_text_iter_forward_char (start);
  return gtk_text_iter_get_offset (end) - gtk_text_iter_get_offset (start);
}

static void
complete (GtkTextBuffer *buffer, const char *word)
{
  GtkTextIter start, end;

  find_typed (buffer, &start, &end);
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert_at_cursor (buffer, word, -1);
  gtk_text_buffer_end_user_action (buffer);
}

static void
activate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GtkSourceCompletionProposal *proposal)
{
  complete (GTK_TEXT_BUFFER (gtk_source_completion_context_get_buffer (context)),
            SL_SQL_PROPOSAL (proposal)->suggestion.word);
}

/* No suggestion is selected at first, since Enter after `FROM slice s` must start a line. Tab takes the first. */
static gboolean
on_key (GtkEventController *controller, guint key, guint code, GdkModifierType modifiers, SlSqlCompletion *self)
{
  GtkWidget *editor = gtk_event_controller_get_widget (controller);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor));
  GtkTextIter start, end;

  if (key != GDK_KEY_Tab || modifiers & GDK_CONTROL_MASK || gtk_text_buffer_get_has_selection (buffer)
      || find_typed (buffer, &start, &end) == 0)
    return FALSE;

  g_autoptr (GArray) found = suggest (self, buffer);
  if (found->len == 0)
    return FALSE;
  complete (buffer, g_array_index (found, SlSuggestion, 0).word);
  gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (editor)));
  return TRUE;
}

static void
implement_provider (GtkSourceCompletionProviderInterface *interface)
{
  interface->populate = populate;
  interface->refilter = refilter;
  interface->is_trigger = is_trigger;
  interface->display = display;
  interface->activate = activate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (SlSqlCompletion, sl_sql_completion, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER, implement_provider))

static void
sl_sql_completion_finalize (GObject *object)
{
  sl_table_unref (SL_SQL_COMPLETION (object)->tables);
  sl_table_unref (SL_SQL_COMPLETION (object)->columns);
  G_OBJECT_CLASS (sl_sql_completion_parent_class)->finalize (object);
}

static void
sl_sql_completion_class_init (SlSqlCompletionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_sql_completion_finalize;
}

static void
sl_sql_completion_init (SlSqlCompletion *self)
{
}

void
sl_sql_completion_attach (GtkSourceView *editor)
{
  g_autoptr (SlSqlCompletion) self = g_object_new (SL_TYPE_SQL_COMPLETION, NULL);
  g_autoptr (SlTrace) trace = sl_trace_new ();
  g_autoptr (SlScope) nothing = sl_scope_new (trace, NULL, NULL, NULL);

  self->tables = sl_sql_run (nothing, ".tables", &(SlText){ NULL }, NULL, NULL);
  self->columns = sl_sql_run (nothing, ".schema", &(SlText){ NULL }, NULL, NULL);
  if (!self->tables || !self->columns)
    return;
  gtk_source_completion_add_provider (gtk_source_view_get_completion (editor), GTK_SOURCE_COMPLETION_PROVIDER (self));

  GtkEventController *keys = gtk_event_controller_key_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_key), self, 0);
  gtk_widget_add_controller (GTK_WIDGET (editor), keys);
}
