/* The Call Tree pane, and beside it the callers and callees of the selected row's function. */
#include <glib/gi18n-lib.h>

#include "app/panes/panes.h"
#include "app/panes/table-pane-private.h"
#include "app/widgets/kind-switch.h"
#include "query/calltree/call-table.h"
#include "query/keys/key.h"

enum
{
  MOST_NEIGHBOURS = 12,
  PANEL_WIDTH = 250,
  NARROW_PANEL_WIDTH = 160,
  MOST_HEAVY_LEVELS = 200, /* at a time; a tree table is for few expanded rows */
};

#define SL_TYPE_CALL_TREE_PANE (sl_call_tree_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlCallTreePane, sl_call_tree_pane, SL, CALL_TREE_PANE, SlTablePane)

struct _SlCallTreePane
{
  SlTablePane parent_instance;
  GtkWidget *panel;
  GtkCheckButton *inverted;
  SlKindSwitch *kind_switch;
  GtkBox *neighbours;

  SlView *settings;     /* as of the last refresh */
  SlScope *scope;       /* that `tree` is of */
  SlCallTree *tree;     /* or NULL */
  GHashTable *expanded; /* a set of paths */
  gboolean wants_heavy;
  uint64_t heavy;
  SlRunner *finder;
  SlTrace *listed; /* that the neighbours are of, or NULL */
};

G_DEFINE_FINAL_TYPE (SlCallTreePane, sl_call_tree_pane, SL_TYPE_TABLE_PANE)

static GHashTable *
copy_paths (GHashTable *paths)
{
  GHashTable *copy = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GList) keys = paths ? g_hash_table_get_keys (paths) : NULL;

  for (const GList *key = keys; key; key = key->next)
    g_hash_table_add (copy, g_memdup2 (key->data, sizeof (uint64_t)));
  return copy;
}

typedef struct
{
  SlScope *scope;
  SlView *view;
  SlCallTree *tree;
  GHashTable *expanded;
  gboolean wants_heavy;
  uint64_t heavy;
  GArray *branches;
  SlTable *flat;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  sl_scope_unref (request->scope);
  sl_view_free (request->view);
  sl_call_tree_unref (request->tree);
  g_hash_table_unref (request->expanded);
  g_clear_pointer (&request->branches, g_array_unref);
  g_clear_pointer (&request->flat, sl_table_unref);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;
  g_auto (GStrv) keys = sl_keys_in_full (request->scope->trace, (const char *const *) request->view->by, FALSE);
  const SlCallTableQuery query = { request->view->inverted, request->expanded,
                                   request->wants_heavy ? &request->heavy : NULL, MOST_HEAVY_LEVELS };

  if (!request->tree)
    request->tree
        = sl_call_tree_new_signed (request->scope, (const char *const *) keys, request->view->kind, job, error);
  request->branches = request->tree ? sl_call_branches_new (request->tree, query, job, error) : NULL;
  request->flat = request->branches ? sl_call_branches_flatten (request->branches) : NULL;
  return request->flat != NULL;
}

static void
request_done (gpointer owner, gpointer data)
{
  SlCallTreePane *self = owner;
  const Request *request = data;
  const SlTableContent content = {
    .name = "calltree",
    .table = request->flat,
    .branches = request->branches,
    .order = request->view->inverted ? "self_ns" : "total_ns",
    .footer = _ ("* expands the heaviest path below the selected row."),
    .when_empty = _ ("No Spans"),
    .keep_place = request->tree == self->tree,
  };

  sl_clear_later (&self->tree, sl_call_tree_unref);
  sl_clear_later (&self->scope, sl_scope_unref);
  g_hash_table_unref (self->expanded);
  self->tree = sl_call_tree_ref (request->tree);
  self->scope = sl_scope_ref (request->scope);
  self->expanded = g_hash_table_ref (request->expanded);
  self->wants_heavy = FALSE;
  sl_kind_switch_show (self->kind_switch, sl_scope_kinds (request->scope) & ~(1U << SL_KIND_INSTANT),
                       request->view->kind);
  sl_table_pane_show (owner, &content);
}

static void
sl_call_tree_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, sl_table_pane_failed };
  const SlCallTreePane *self = SL_CALL_TREE_PANE (pane);
  SlScope *scope = sl_pane_whole_scope (pane);
  Request request = { sl_scope_ref (scope),
                      sl_view_copy (sl_document_get_view (document)),
                      self->tree && self->scope == scope ? sl_call_tree_ref (self->tree) : NULL,
                      copy_paths (self->expanded),
                      self->wants_heavy,
                      self->heavy };

  sl_pane_start (pane, &work, g_memdup2 (&request, sizeof request));
}

static void
sl_call_tree_pane_toggled (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *context)
{
  SlCallTreePane *self = SL_CALL_TREE_PANE (pane);
  uint64_t path = sl_call_table_path (row->table, row->row);

  if (!g_hash_table_remove (self->expanded, &path))
    g_hash_table_add (self->expanded, g_memdup2 (&path, sizeof path));
  sl_pane_redo (SL_PANE (pane));
}

static void
expand_heaviest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlCallTreePane *self = SL_CALL_TREE_PANE (widget);
  SlTreeTableRow row;

  self->wants_heavy = TRUE;
  self->heavy = sl_table_pane_get_row (SL_TABLE_PANE (self), &row) ? sl_call_table_path (row.table, row.row) : 0;
  sl_pane_redo (SL_PANE (self));
}

typedef struct
{
  SlCallTree *tree;
  char *label;
  SlTable *tables[2]; /* callers and callees */
} Neighbours;

static void
neighbours_free (gpointer data)
{
  g_autofree Neighbours *neighbours = data;

  sl_call_tree_unref (neighbours->tree);
  g_free (neighbours->label);
  g_clear_pointer (&neighbours->tables[0], sl_table_unref);
  g_clear_pointer (&neighbours->tables[1], sl_table_unref);
}

static gboolean
neighbours_run (gpointer data, SlJob *job, GError **error)
{
  Neighbours *neighbours = data;

  for (size_t i = 0; i < G_N_ELEMENTS (neighbours->tables); i++)
    neighbours->tables[i] = sl_call_neighbours_new (neighbours->tree, neighbours->label, i == 0);
  return TRUE;
}

static GtkWidget *
new_label (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                       "max-width-chars", 1, "css-classes", (const char *const[]){ style, NULL }, NULL);
}

static GtkWidget *
new_neighbour (const SlTable *table, uint64_t row)
{
  g_autofree char *name = sl_table_shown (table, row, "name"), *total = sl_table_shown (table, row, "total_ns");
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6),
            *button = g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "tooltip-text", name, NULL);

  gtk_box_append (GTK_BOX (box), new_label (name, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", total, "css-classes",
                                               (const char *const[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(st)", sl_table_cell (table, row, 0, NULL).text.bytes,
                                    (guint64) sl_table_target (table, row).span);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "calltree.neighbours");
  return button;
}

static void
neighbours_done (gpointer owner, gpointer data)
{
  GtkBox *box = SL_CALL_TREE_PANE (owner)->neighbours;
  const Neighbours *neighbours = data;
  g_autofree char *name = sl_format_line (sl_text (neighbours->label), 100);

  sl_clear_later (&SL_CALL_TREE_PANE (owner)->listed, sl_trace_unref);
  SL_CALL_TREE_PANE (owner)->listed = sl_trace_ref (neighbours->tree->scope->trace);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box)));)
    gtk_box_remove (box, child);
  for (size_t i = 0; i < G_N_ELEMENTS (neighbours->tables); i++)
    {
      g_autofree char *title = g_strdup_printf (i == 0 ? _ ("Callers of %s") : _ ("Called by %s"), name);
      GtkWidget *heading = new_label (title, "caption-heading");

      gtk_widget_set_margin_top (heading, 6);
      gtk_box_append (box, heading);
      for (uint64_t row = 0; row < MIN (sl_table_n_rows (neighbours->tables[i]), MOST_NEIGHBOURS); row++)
        gtk_box_append (box, new_neighbour (neighbours->tables[i], row));
      if (sl_table_n_rows (neighbours->tables[i]) == 0)
        gtk_box_append (box, new_label (_ ("(none)"), "dim-label"));
    }
}

static void
find_neighbours (SlCallTreePane *self, const char *label)
{
  static const SlWork work = { neighbours_run, neighbours_done, neighbours_free };

  if (self->tree && self->finder)
    sl_runner_start (self->finder, &work,
                     g_memdup2 (&(Neighbours){ sl_call_tree_ref (self->tree), g_strdup (label) }, sizeof (Neighbours)));
}

static void
show_neighbours (GtkWidget *widget, const char *action, GVariant *function)
{
  SlCallTreePane *self = SL_CALL_TREE_PANE (widget);
  const char *label;
  guint64 span;

  g_variant_get (function, "(&st)", &label, &span);
  if (self->listed)
    sl_document_select_function (sl_pane_get_document (SL_PANE (self)), self->listed, span);
  find_neighbours (self, label);
}

/* The row's longest span stands for it in Details and Source. */
static void
sl_call_tree_pane_selected (SlTablePane *pane, const SlTreeTableRow *row, const GPtrArray *context)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (pane));
  SlTreeTableRow chosen;

  gtk_widget_set_visible (GTK_WIDGET (SL_CALL_TREE_PANE (pane)->neighbours), row != NULL);
  if (row)
    find_neighbours (SL_CALL_TREE_PANE (pane), sl_table_cell (row->table, row->row, 0, NULL).text.bytes);
  if (sl_table_pane_get_row (pane, &chosen) && sl_table_trace (chosen.table) == sl_document_get_trace (document)
      && gtk_widget_get_focus_child (GTK_WIDGET (pane)))
    sl_document_select (document, sl_table_target (chosen.table, chosen.row).span);
}

static void
on_view_changed (SlCallTreePane *self, SlDocument *document)
{
  const SlView *view = sl_document_get_view (document);
  g_autoptr (SlView) earlier = g_steal_pointer (&self->settings);

  self->settings = sl_view_copy (view);
  gtk_check_button_set_active (self->inverted, view->inverted);
  if (earlier && earlier->inverted == view->inverted && g_strcmp0 (earlier->kind, view->kind) == 0
      && g_strv_equal ((const char *const *) earlier->by, (const char *const *) view->by))
    return;
  sl_clear_later (&self->tree, sl_call_tree_unref);
  g_hash_table_remove_all (self->expanded);
  self->wants_heavy = !view->inverted;
  self->heavy = 0;
  sl_pane_invalidate (SL_PANE (self));
}

static void
on_inverted (SlCallTreePane *self)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (self));
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));

  view->inverted = gtk_check_button_get_active (self->inverted);
  sl_document_set_view (document, view);
}

static void
sl_call_tree_pane_attach (SlPane *pane, SlDocument *document)
{
  SL_CALL_TREE_PANE (pane)->finder = sl_document_new_runner (document, pane);
  sl_pane_follow (pane, "scope-changed");
  g_signal_connect_object (document, "view-changed", G_CALLBACK (on_view_changed), pane, G_CONNECT_SWAPPED);
  on_view_changed (SL_CALL_TREE_PANE (pane), document);
}

/* In a narrow pane the names take the room of the shares, which the menu can bring back. */
static void
sl_call_tree_pane_adapt (SlPane *pane)
{
  static const char *const shares[] = { "total_percent", "self_percent" };
  SlTablePanePrivate *table = sl_table_pane_private (SL_TABLE_PANE (pane));
  gboolean is_narrow = sl_pane_is_narrow (pane);

  gtk_widget_set_size_request (SL_CALL_TREE_PANE (pane)->panel, is_narrow ? NARROW_PANEL_WIDTH : PANEL_WIDTH, -1);
  for (size_t i = 0; i < G_N_ELEMENTS (shares); i++)
    g_hash_table_insert (table->overrides, (gpointer) g_intern_static_string (shares[i]), GINT_TO_POINTER (!is_narrow));
  if (table->state)
    sl_table_pane_update_view (SL_TABLE_PANE (pane));
}

static void
sl_call_tree_pane_dispose (GObject *object)
{
  SlCallTreePane *self = SL_CALL_TREE_PANE (object);

  g_clear_pointer (&self->finder, sl_runner_free);
  G_OBJECT_CLASS (sl_call_tree_pane_parent_class)->dispose (object);
  sl_clear_later (&self->tree, sl_call_tree_unref);
  sl_clear_later (&self->scope, sl_scope_unref);
  sl_clear_later (&self->listed, sl_trace_unref);
  g_clear_pointer (&self->settings, sl_view_free);
  g_clear_pointer (&self->expanded, g_hash_table_unref);
}

static void
sl_call_tree_pane_class_init (SlCallTreePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_call_tree_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_call_tree_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_call_tree_pane_refresh;
  SL_PANE_CLASS (klass)->adapt = sl_call_tree_pane_adapt;
  SL_PANE_CLASS (klass)->add_options = NULL;
  SL_TABLE_PANE_CLASS (klass)->selected = sl_call_tree_pane_selected;
  SL_TABLE_PANE_CLASS (klass)->toggled = sl_call_tree_pane_toggled;
  gtk_widget_class_install_action (widget_class, "calltree.expand-heaviest", NULL, expand_heaviest);
  gtk_widget_class_install_action (widget_class, "calltree.neighbours", "(st)", show_neighbours);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_asterisk, 0, "calltree.expand-heaviest", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_KP_Multiply, 0, "calltree.expand-heaviest", NULL);

  g_type_ensure (SL_TYPE_KIND_SWITCH);
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("call-tree-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlCallTreePane, panel);
  gtk_widget_class_bind_template_child (widget_class, SlCallTreePane, inverted);
  gtk_widget_class_bind_template_child (widget_class, SlCallTreePane, kind_switch);
  gtk_widget_class_bind_template_child (widget_class, SlCallTreePane, neighbours);
  gtk_widget_class_bind_template_callback (widget_class, on_inverted);
}

static void
sl_call_tree_pane_init (SlCallTreePane *self)
{
  self->expanded = copy_paths (NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_table_pane_add_panel (SL_TABLE_PANE (self), self->panel);
  sl_call_tree_pane_adapt (SL_PANE (self));
}

GtkWidget *
sl_call_tree_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_CALL_TREE_PANE, document);
}
