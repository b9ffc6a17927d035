#include <glib/gi18n-lib.h>

#include "app/panes/table-pane-private.h"
#include "model/format.h"

enum
{
  /* How far the selected row is looked for in the table of a new trace. */
  ROW_REACH = 200,
  DIM_AFTER_MS = 400,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SlTablePane, sl_table_pane, SL_TYPE_PANE)

SlTablePanePrivate *
sl_table_pane_private (SlTablePane *self)
{
  return sl_table_pane_get_instance_private (self);
}

static void
state_free (gpointer data)
{
  SlTableState *state = data;

  g_free (state->name);
  g_free (state->footer);
  g_free (state->when_empty);
  g_free (state->advice);
  g_clear_pointer (&state->table, sl_table_unref);
  g_clear_pointer (&state->branches, g_array_unref);
  g_clear_pointer (&state->context, g_ptr_array_unref);
  g_clear_pointer (&state->tree_table, sl_tree_table_free);
  g_free (state);
}

static gboolean
state_run (gpointer data, SlJob *job, GError **error)
{
  SlTableState *state = data;
  gboolean in_order = state->sort.column == state->order.column && state->sort.descending == state->order.descending;

  state->tree_table = sl_tree_table_new (state->branches, in_order ? (SlSort){ 0 } : state->sort, job, error);
  return state->tree_table != NULL;
}

static void
show_page (SlTablePane *self, const char *name)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  gboolean has_table = !g_str_equal (name, "busy") && !g_str_equal (name, "empty");

  gtk_stack_set_visible_child_name (priv->stack, name);
  gtk_spinner_set_spinning (priv->spinner, g_str_equal (name, "busy"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "pane.export", has_table);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "pane.copy", has_table);
}

static void
show_message (SlTablePane *self, const char *icon, const char *title, const char *advice)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);

  gtk_image_set_from_icon_name (priv->empty_icon, icon);
  gtk_label_set_text (priv->empty_title, title);
  gtk_label_set_text (priv->empty_advice, advice);
  show_page (self, "empty");
}

void
sl_table_pane_say (SlTablePane *self, const char *icon, const char *title, const char *advice)
{
  g_clear_pointer (&sl_table_pane_private (self)->sorter, sl_runner_free);
  show_message (self, icon, title, advice);
}

void
sl_table_pane_failed (gpointer self, const GError *error)
{
  sl_table_pane_say (self, "dialog-warning-symbolic", _ ("Could Not Make the Table"), error->message);
}

void
sl_table_pane_start_afresh (SlTablePane *self)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);

  priv->sort = (SlSort){ 0 };
  g_hash_table_remove_all (priv->overrides);
  g_clear_pointer (&priv->sorter, sl_runner_free);
  show_page (self, "busy");
  sl_pane_invalidate (SL_PANE (self));
}

void
sl_table_pane_update_view (SlTablePane *self)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  g_autoptr (GArray) columns = sl_table_pane_list_columns (self);

  sl_table_view_set_tree_table (priv->view, priv->state->tree_table, columns, priv->state->sort);
}

/* The texts of a row, which stay the same while its figures grow. */
static char *
identify_row (const SlTreeTable *tree_table, uint64_t position)
{
  SlTreeTableRow row = sl_tree_table_row (tree_table, position);
  GString *text = g_string_new (NULL);

  for (uint32_t i = 0; i < sl_table_n_columns (row.table); i++)
    if (sl_column_is_text (sl_table_column (row.table, i)))
      sl_table_append_cell (row.table, row.row, i, 200, g_string_append_c (text, '\n'));
  return g_string_free (text, FALSE);
}

/* The nearest row of `new` that is like the one at `position` in `old`, or SL_NO_ROW. */
static uint64_t
find_row_again (const SlTreeTable *old, const SlTreeTable *new, uint64_t position)
{
  g_autofree char *wanted = position == SL_NO_ROW ? NULL : identify_row (old, position);

  for (uint64_t step = 1; wanted && step <= 2 * (uint64_t) ROW_REACH; step++)
    {
      uint64_t candidate = step % 2 ? position + step / 2 : position - step / 2;
      g_autofree char *found = candidate < sl_tree_table_n_rows (new) ? identify_row (new, candidate) : NULL;

      if (g_strcmp0 (found, wanted) == 0)
        return candidate;
    }
  return SL_NO_ROW;
}

static uint64_t
find_position (const SlTableState *state)
{
  uint64_t wanted = sl_table_source_row (state->table, state->chosen_row - 1);

  for (uint64_t position = 0; position < sl_tree_table_n_rows (state->tree_table); position++)
    {
      SlTreeTableRow row = sl_tree_table_row (state->tree_table, position);

      if (row.depth == 0 && sl_table_source_row (row.table, row.row) == wanted)
        return position;
    }
  return SL_NO_ROW;
}

/* Whether it is the same table for a trace that has replaced the old one, or for more of it. */
static gboolean
is_renewal (const SlTableState *old, const SlTableState *new)
{
  return old && g_str_equal (old->name, new->name)
         && (old->share < new->share || sl_table_trace (old->table) != sl_table_trace (new->table));
}

static void
on_menu_closed (SlTablePane *self)
{
  if (sl_table_pane_private (self)->is_held)
    sl_pane_redo (SL_PANE (self));
}

static void
show_footer (SlTablePane *self)
{
  const SlTablePanePrivate *priv = sl_table_pane_private (self);
  g_autofree char *percent = sl_format_percent (100 * priv->state->share);
  g_autofree char *so_far
      = g_strdup_printf (_ ("These figures are of the first %s of the time. More are coming…"), percent);
  const char *text = priv->state->share < 1 ? so_far : priv->state->footer;

  gtk_label_set_text (priv->footer, text ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (priv->foot), text != NULL);
}

static void
state_done (gpointer owner, gpointer data)
{
  SlTablePanePrivate *priv = sl_table_pane_private (owner);
  SlTableState *old = priv->state;
  gboolean renewed = is_renewal (old, data);
  uint64_t selected = sl_table_view_get_selected (priv->view);

  /* The menu is about a row of the table on display. */
  priv->is_held = renewed && gtk_widget_get_visible (GTK_WIDGET (priv->menu));
  if (priv->is_held)
    return;

  SlTableState *state = g_memdup2 (data, sizeof (SlTableState));
  *(SlTableState *) data = (SlTableState){ 0 };
  priv->state = state;
  gtk_popover_popdown (priv->menu);
  gtk_widget_set_opacity (GTK_WIDGET (priv->view), 1);
  sl_table_pane_update_view (owner);
  if (state->chosen_row > 0 && state->chosen_row <= sl_table_n_rows (state->table))
    sl_table_view_select (priv->view, find_position (state));
  else if (renewed)
    sl_table_view_select_in_place (priv->view, find_row_again (old->tree_table, state->tree_table, selected));
  else if (!state->keep_place)
    sl_table_view_select (priv->view, SL_NO_ROW);
  sl_free_later (old, state_free);

  show_footer (owner);
  if (sl_tree_table_n_rows (state->tree_table) > 0)
    show_page (owner, state->page ? state->page : "table");
  else if (state->share < 1)
    show_page (owner, "busy");
  else
    show_message (owner, "edit-find-symbolic", state->when_empty,
                  state->advice ? state->advice
                  : sl_range_is_all (sl_table_trace (state->table)->excerpt.range)
                      ? _ ("Try a wider filter, or clear the selected range.")
                      : _ ("Only a range of the trace is loaded."));
  /* An empty table still has its headings. */
  gtk_widget_action_set_enabled (owner, "pane.export", TRUE);
}

static SlSort
natural_sort (const SlTable *table, const char *id)
{
  uint32_t column = id ? sl_table_find_column (table, id) : SL_NONE;

  if (column == SL_NONE)
    return (SlSort){ 0 };
  return (SlSort){ g_intern_string (id), sl_column_sorts_descending (sl_table_column (table, column)) };
}

static GArray *
single_branch (const SlTable *table)
{
  SlBranch branch = { .table = sl_table_ref (table), .parent = SL_NONE };

  return g_array_append_val (sl_branches_new (), branch);
}

static void
show (SlTablePane *self, const SlTableContent *content, double share)
{
  static const SlWork work = { state_run, state_done, state_free };
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  SlTableState *state = g_new (SlTableState, 1);

  *state = (SlTableState){
    .name = g_strdup (content->name),
    .footer = g_strdup (content->footer),
    .when_empty = g_strdup (content->when_empty),
    .advice = g_strdup (content->advice),
    .table = sl_table_ref (content->table),
    .branches = content->branches ? g_array_ref (content->branches) : single_branch (content->table),
    .context = content->context ? g_ptr_array_ref (content->context) : NULL,
    .order = natural_sort (content->table, content->order),
    .keep_place = content->keep_place,
    .page = content->page,
    .chosen_row = content->chosen_row,
    .share = share,
  };
  state->sort = natural_sort (content->table, priv->sort.column).column ? priv->sort : state->order;
  if (!priv->sorter)
    priv->sorter = sl_document_new_runner (sl_pane_get_document (SL_PANE (self)), self);
  sl_runner_start (priv->sorter, &work, state);
}

void
sl_table_pane_show (SlTablePane *self, const SlTableContent *content)
{
  show (self, content, sl_pane_get_share (SL_PANE (self)));
}

void
sl_table_pane_sort (SlTablePane *self, uint32_t column)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  const SlTableState *state = priv->state;
  const SlTable *table = sl_tree_table_table (state->tree_table);

  priv->sort = natural_sort (table, sl_table_column (table, column)->id);
  if (priv->sort.column == state->sort.column)
    priv->sort.descending = !state->sort.descending;

  /* A newer result may be on its way, and must not be lost. */
  if (sl_runner_is_busy (priv->sorter))
    sl_pane_redo (SL_PANE (self));
  else
    show (self,
          &(SlTableContent){ state->name, state->table, state->branches, state->context, state->order.column,
                             state->footer, state->when_empty, state->advice },
          state->share);
}

gboolean
sl_table_pane_get_row (SlTablePane *self, SlTreeTableRow *row)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  uint64_t position = sl_table_view_get_selected (priv->view);

  if (position != SL_NO_ROW)
    *row = sl_tree_table_row (priv->state->tree_table, position);
  return position != SL_NO_ROW;
}

/* A moment has no length to zoom to, so it gets a twentieth of the trace around it. */
static SlRange
widen_moment (SlRange range, int64_t duration)
{
  int64_t margin = range.from == range.to ? duration / 40 + 1 : 0;

  return (SlRange){ range.from - MIN (margin, range.from), range.to + MIN (margin, duration - range.to) };
}

void
sl_table_pane_activate_row (SlTablePane *self)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (self));
  SlTreeTableRow row;

  if (!sl_table_pane_get_row (self, &row))
    return;

  const SlTrace *trace = sl_table_trace (row.table);
  SlTarget target = sl_table_target (row.table, row.row);
  /* The span that ends where a gap starts brings the gap's track into sight. */
  if (target.span == SL_NO_SPAN && target.track != SL_NONE)
    target.span = sl_trace_enclosing (trace, trace->tracks.items[target.track].first_row, target.range.from);
  if (target.span != SL_NO_SPAN)
    sl_document_reveal_span_of (document, trace, target.span);
  if (!sl_range_is_all (target.range))
    sl_document_reveal_range_of (document, trace, widen_moment (target.range, trace->duration));
  else if (target.gone_from && target.gone_from == sl_document_get_baseline (document))
    sl_document_reveal_earlier (document, target.gone_span);
  else if (target.span == SL_NO_SPAN)
    sl_document_toast (document, _ ("This row has no place in the timeline"));
}

static void
on_selected (SlTablePane *self)
{
  const SlTableState *state = sl_table_pane_private (self)->state;
  gboolean has_rows = sl_tree_table_n_rows (state->tree_table) > 0;
  SlTreeTableRow row;

  if (has_rows && !sl_table_pane_get_row (self, &row))
    row = sl_tree_table_row (state->tree_table, 0);
  else if (has_rows && gtk_widget_get_focus_child (GTK_WIDGET (self)))
    sl_document_select_function (sl_pane_get_document (SL_PANE (self)), sl_table_trace (row.table),
                                 sl_table_target (row.table, row.row).span);
  if (SL_TABLE_PANE_GET_CLASS (self)->selected)
    SL_TABLE_PANE_GET_CLASS (self)->selected (self, has_rows ? &row : NULL, state->context);
}

static void
on_toggled (SlTablePane *self)
{
  SlTreeTableRow row;

  if (sl_table_pane_get_row (self, &row))
    SL_TABLE_PANE_GET_CLASS (self)->toggled (self, &row, sl_table_pane_private (self)->state->context);
}

void
sl_table_pane_add_page (SlTablePane *self, const char *name, GtkWidget *page)
{
  gtk_stack_add_named (sl_table_pane_private (self)->stack, page, name);
}

void
sl_table_pane_add_to_footer (SlTablePane *self, GtkWidget *control)
{
  gtk_box_append (sl_table_pane_private (self)->foot, control);
}

void
sl_table_pane_add_panel (SlTablePane *self, GtkWidget *panel)
{
  GtkBox *box = sl_table_pane_private (self)->box;
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "hexpand", FALSE,
                                      "child", panel, NULL);

  gtk_widget_add_css_class (scroller, "side-panel");
  gtk_box_prepend (box, scroller);
}

void
sl_table_pane_add_wide_panel (SlTablePane *self, GtkWidget *panel)
{
  g_autoptr (GtkWidget) table = g_object_ref (GTK_WIDGET (sl_table_pane_private (self)->box));

  adw_bin_set_child (ADW_BIN (self), NULL);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_PANED, "start-child", panel, "end-child", table, "resize-start-child",
                                   FALSE, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL));
}

void
sl_table_pane_resize_panel (SlTablePane *self, int32_t width)
{
  gtk_paned_set_position (GTK_PANED (adw_bin_get_child (ADW_BIN (self))), width);
}

/* Rows that no longer answer the view or the sort are dimmed, unless the wait is short. Those of a trace that has only
 * been replaced are not, or a followed one would blink. */
static gboolean
update_dimming (gpointer self)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  gboolean waits = sl_pane_is_starting_over (self) || (priv->sorter && sl_runner_is_busy (priv->sorter));

  priv->dimmer = 0;
  if (waits && priv->state
      && sl_table_trace (priv->state->table) == sl_document_get_trace (sl_pane_get_document (self)))
    gtk_widget_set_opacity (GTK_WIDGET (priv->view), 0.4);
  return G_SOURCE_REMOVE;
}

static void
on_activity (SlTablePane *self)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);

  g_clear_handle_id (&priv->dimmer, g_source_remove);
  if (gtk_widget_get_mapped (GTK_WIDGET (self))
      && sl_activity_is_busy (sl_document_get_activity (sl_pane_get_document (SL_PANE (self)))))
    priv->dimmer = g_timeout_add (DIM_AFTER_MS, update_dimming, self);
}

static void
sl_table_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sl_table_pane_parent_class)->map (widget);
  g_signal_connect_object (sl_document_get_activity (sl_pane_get_document (SL_PANE (widget))), "changed",
                           G_CALLBACK (on_activity), widget, G_CONNECT_SWAPPED);
}

static void
sl_table_pane_unmap (GtkWidget *widget)
{
  SlTablePanePrivate *priv = sl_table_pane_private (SL_TABLE_PANE (widget));

  GTK_WIDGET_CLASS (sl_table_pane_parent_class)->unmap (widget);
  g_signal_handlers_disconnect_by_func (sl_document_get_activity (sl_pane_get_document (SL_PANE (widget))), on_activity,
                                        widget);
  g_clear_handle_id (&priv->dimmer, g_source_remove);
  if (priv->sorter && sl_runner_is_busy (priv->sorter))
    {
      sl_runner_cancel (priv->sorter);
      sl_pane_redo (SL_PANE (widget));
    }
}

static void
sl_table_pane_dispose (GObject *object)
{
  SlTablePanePrivate *priv = sl_table_pane_private (SL_TABLE_PANE (object));

  g_clear_pointer (&priv->sorter, sl_runner_free);
  g_clear_pointer (&priv->copier, sl_runner_free);
  g_clear_pointer (&priv->opener, sl_runner_free);
  g_clear_pointer (&priv->overrides, g_hash_table_unref);
  G_OBJECT_CLASS (sl_table_pane_parent_class)->dispose (object);
  sl_clear_later (&priv->state, state_free);
}

static void
sl_table_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  const SlTablePanePrivate *priv = sl_table_pane_private (SL_TABLE_PANE (pane));
  const SlTable *table = priv->state ? priv->state->table : NULL;
  uint32_t column = table && priv->sort.column ? sl_table_find_column (table, priv->sort.column) : SL_NONE;

  if (column == SL_NONE)
    return;
  g_strv_builder_add_many (options, "--sort", priv->sort.column, NULL);
  if (priv->sort.descending != sl_column_sorts_descending (sl_table_column (table, column)))
    g_strv_builder_add (options, "--reverse");
}

static void
sl_table_pane_class_init (SlTablePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_table_pane_dispose;
  widget_class->map = sl_table_pane_map;
  widget_class->unmap = sl_table_pane_unmap;
  SL_PANE_CLASS (klass)->add_options = sl_table_pane_add_options;
  sl_table_pane_install_actions (widget_class);

  g_type_ensure (SL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("table-pane.ui"));
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, box);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, foot);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, stack);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, spinner);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, empty_icon);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, empty_title);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, empty_advice);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, footer);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, view);
  gtk_widget_class_bind_template_child_private (widget_class, SlTablePane, menu);
}

static void
sl_table_pane_init (SlTablePane *self)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);

  gtk_widget_init_template (GTK_WIDGET (self));
  priv->overrides = g_hash_table_new (NULL, NULL);
  g_signal_connect_swapped (priv->view, "selected", G_CALLBACK (on_selected), self);
  g_signal_connect_swapped (priv->view, "toggled", G_CALLBACK (on_toggled), self);
  g_signal_connect_swapped (priv->view, "activated", G_CALLBACK (sl_table_pane_activate_row), self);
  g_signal_connect_swapped (priv->view, "sorted", G_CALLBACK (sl_table_pane_sort), self);
  g_signal_connect_swapped (priv->view, "menu", G_CALLBACK (sl_table_pane_open_menu), self);
  g_signal_connect_object (priv->menu, "closed", G_CALLBACK (on_menu_closed), self, G_CONNECT_SWAPPED);
  show_page (self, "busy");
}
