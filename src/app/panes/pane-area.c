#include "app/panes/pane-area.h"

#include <glib/gi18n-lib.h>

#include "app/panes/flame/flame-pane.h"
#include "app/panes/panes.h"
#include "app/widgets/rows.h"
#include "model/format.h"
#include "query/source/location.h"

typedef struct
{
  const char *name, *title;
  GtkWidget *(*create) (SlDocument *document);
  const char *command;
  const char *export_label, *copy_label;
  gboolean (*applies) (SlDocument *document); /* NULL for always */
} Pane;

static gboolean
has_counters (SlDocument *document)
{
  return sl_document_get_trace (document)->counters.len > 0;
}

static gboolean
has_baseline (SlDocument *document)
{
  return sl_document_get_baseline (document) != NULL;
}

static gboolean
has_marks (SlDocument *document)
{
  return sl_document_get_marks (document)->len > 0;
}

static gboolean
has_times (SlDocument *document)
{
  return !sl_document_get_trace (document)->profile.lacks_times;
}

static gboolean
has_source (SlDocument *document)
{
  const SlTrace *trace = sl_document_get_trace (document);
  SlSpanRef span = sl_document_get_selection (document);
  g_autofree char *location = span != SL_NO_SPAN ? sl_location_of_span (trace, span) : NULL;

  return location || trace->metric.name;
}

#define TABLE_LABELS N_ ("_Table as CSV…"), N_ ("_Copy Table")

static const Pane pane_table[] = {
  { "details", N_ ("Details"), sl_details_pane_new, "summary", NULL, N_ ("_Copy Details") },
  { "summary", N_ ("Summary"), sl_summary_pane_new, "summary", TABLE_LABELS },
  { "flamegraph", N_ ("Flamegraph"), sl_flame_pane_new, "flamegraph", N_ ("_Flamegraph as SVG…"), N_ ("_Copy Stack") },
  { "calltree", N_ ("Call Tree"), sl_call_tree_pane_new, "calltree", TABLE_LABELS },
  { "source", N_ ("Source"), sl_source_pane_new, "source", .applies = has_source },
  { "spans", N_ ("Spans"), sl_spans_pane_new, "spans", TABLE_LABELS, has_times },
  { "gaps", N_ ("Gaps"), sl_gaps_pane_new, "gaps", TABLE_LABELS, has_times },
  { "counters", N_ ("Counters"), sl_counters_pane_new, "counters", TABLE_LABELS, has_counters },
  { "report", N_ ("Report"), sl_report_pane_new, "report", TABLE_LABELS, has_times },
  { "sql", N_ ("SQL"), sl_sql_pane_new, "sql", TABLE_LABELS },
  { "compare", N_ ("Compare"), sl_compare_pane_new, "diff", TABLE_LABELS, has_baseline },
  { "notes", N_ ("Notes"), sl_notes_pane_new, "marks", TABLE_LABELS, has_marks },
};

#define DEFAULT_PANE (&pane_table[1])

struct _SlPaneArea
{
  GtkBox parent_instance;
  GtkBox *tabs;
  GtkWidget *range_chip, *partial_chip;
  GtkLabel *range_label;
  GtkButton *toggle_button;
  GMenu *pane_section;
  GtkStack *stack;

  SlDocument *document;
  const Pane *current;
  GtkWidget *tab_buttons[G_N_ELEMENTS (pane_table)];
  gboolean is_partial[G_N_ELEMENTS (pane_table)]; /* the pane may show figures of a partial trace */
};

G_DEFINE_FINAL_TYPE (SlPaneArea, sl_pane_area, GTK_TYPE_BOX)

static guint changed_signal;

static gboolean
pane_applies (SlPaneArea *self, const Pane *pane)
{
  return !pane->applies || pane->applies (self->document);
}

static const Pane *
find_pane (SlPaneArea *self, const char *name)
{
  for (const Pane *pane = pane_table; pane < pane_table + G_N_ELEMENTS (pane_table); pane++)
    if (g_strcmp0 (pane->name, name) == 0 && pane_applies (self, pane))
      return pane;
  return NULL;
}

static gboolean
is_open (SlPaneArea *self)
{
  return gtk_widget_get_visible (GTK_WIDGET (self->stack));
}

static gboolean
offers (SlPaneArea *self, const char *action)
{
  GtkWidget *pane = is_open (self) ? gtk_stack_get_visible_child (self->stack) : NULL;
  const GVariantType *parameter;
  const char *name, *property;
  GType owner;

  for (guint i = 0;
       pane && gtk_widget_class_query_action (GTK_WIDGET_GET_CLASS (pane), i, &owner, &name, &parameter, &property);
       i++)
    if (g_str_equal (name, action))
      return TRUE;
  return FALSE;
}

static void
update_menu (SlPaneArea *self)
{
  g_menu_remove_all (self->pane_section);
  if (self->current->export_label && offers (self, "pane.export"))
    g_menu_append (self->pane_section, _ (self->current->export_label), "win.export");
  if (offers (self, "flame.export-folded"))
    g_menu_append (self->pane_section, _ ("F_olded Stacks…"), "win.export-folded");
  if (offers (self, "pane.copy"))
    g_menu_append (self->pane_section, _ (self->current->copy_label), "win.copy-pane");
  if (is_open (self) && sl_pane_has_sql (sl_pane_area_get_pane (self)))
    g_menu_append (self->pane_section, _ ("Copy as S_QL"), "win.copy-sql");
}

/* A pane has the figures of a preview until its work on the whole trace has ended. */
static void
update_partial (SlPaneArea *self)
{
  gboolean *is_partial = &self->is_partial[self->current - pane_table];
  GtkWidget *pane = is_open (self) ? gtk_stack_get_visible_child (self->stack) : NULL;

  if (pane
      && (sl_document_get_trace (self->document)->unread != SL_UNREAD_NONE || sl_pane_get_share (SL_PANE (pane)) < 1))
    *is_partial = TRUE;
  else if (pane && !sl_pane_is_stale (SL_PANE (pane))
           && !sl_activity_is_busy (sl_document_get_activity (self->document)))
    *is_partial = FALSE;
  gtk_widget_set_visible (self->partial_chip, pane && *is_partial);
}

static void
present (SlPaneArea *self, const Pane *pane, gboolean open)
{
  const char *toggle_name = open ? _ ("Hide Pane") : _ ("Show Pane");

  if ((pane == self->current && open == is_open (self)) || (!open && !has_times (self->document)))
    return;
  self->current = pane;
  if (open && !gtk_stack_get_child_by_name (self->stack, pane->name))
    gtk_stack_add_titled (self->stack, pane->create (self->document), pane->name, _ (pane->title));
  if (open)
    gtk_stack_set_visible_child_name (self->stack, pane->name);
  gtk_widget_set_visible (GTK_WIDGET (self->stack), open);

  gtk_button_set_icon_name (self->toggle_button, open ? "go-down-symbolic" : "go-up-symbolic");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->toggle_button), toggle_name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->toggle_button), GTK_ACCESSIBLE_PROPERTY_LABEL, toggle_name, -1);
  update_menu (self);
  update_partial (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
update_tabs (SlPaneArea *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS (pane_table); i++)
    gtk_widget_set_visible (self->tab_buttons[i], pane_applies (self, &pane_table[i]));
  if (!pane_applies (self, self->current))
    present (self, DEFAULT_PANE, is_open (self));
}

static char *
range_text (SlDocument *document, SlRange range)
{
  const SlTrace *trace = sl_document_get_trace (document);
  const GArray *tracks = sl_document_get_tracks (document);
  int64_t step = MAX ((range.to - range.from) / 100, 1);
  g_autofree char *from = sl_format_moment (trace, range.from, step);
  g_autofree char *to = sl_format_moment (trace, range.to, step);

  if (!tracks)
    return g_strdup_printf ("%s – %s", from, to);
  return g_strdup_printf (ngettext ("%s – %s on %u track", "%s – %s on %u tracks", tracks->len), from, to, tracks->len);
}

static void
update_range (SlPaneArea *self)
{
  SlRange range;
  gboolean selected = sl_document_get_range (self->document, &range);
  g_autofree char *text = selected ? range_text (self->document, range) : NULL;

  gtk_label_set_text (self->range_label, text);
  gtk_widget_set_visible (self->range_chip, selected);
}

static void
sl_pane_area_finalize (GObject *object)
{
  g_object_unref (SL_PANE_AREA (object)->document);
  G_OBJECT_CLASS (sl_pane_area_parent_class)->finalize (object);
}

static void
sl_pane_area_class_init (SlPaneAreaClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_pane_area_finalize;
  changed_signal = g_signal_new ("changed", SL_TYPE_PANE_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/pane-area.ui");
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, tabs);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, range_chip);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, partial_chip);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, range_label);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, toggle_button);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, pane_section);
  gtk_widget_class_bind_template_child (widget_class, SlPaneArea, stack);
}

static void
sl_pane_area_init (SlPaneArea *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (size_t i = 0; i < G_N_ELEMENTS (pane_table); i++)
    {
      GtkWidget *tab = gtk_toggle_button_new_with_label (_ (pane_table[i].title));

      gtk_actionable_set_action_target (GTK_ACTIONABLE (tab), "s", pane_table[i].name);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (tab), "win.pane");
      gtk_widget_add_css_class (tab, "flat");
      g_object_set (gtk_button_get_child (GTK_BUTTON (tab)), "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 3, NULL);
      gtk_box_append (self->tabs, tab);
      self->tab_buttons[i] = tab;
    }
}

SlPaneArea *
sl_pane_area_new (SlDocument *document, const char *shown)
{
  SlPaneArea *self = g_object_new (SL_TYPE_PANE_AREA, NULL);

  self->document = g_object_ref (document);

  const Pane *pane = find_pane (self, shown);
  present (self, pane ? pane : DEFAULT_PANE, shown != NULL || !has_times (document));
  gtk_widget_set_visible (GTK_WIDGET (self->toggle_button), has_times (document));
  update_tabs (self);
  update_range (self);
  g_signal_connect_object (document, "trace-changed", G_CALLBACK (update_tabs), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "trace-changed", G_CALLBACK (update_range), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sl_document_get_activity (document), "changed", G_CALLBACK (update_partial), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "baseline-changed", G_CALLBACK (update_tabs), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update_tabs), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "marks-changed", G_CALLBACK (update_tabs), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "range-changed", G_CALLBACK (update_range), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "show-pane", G_CALLBACK (sl_pane_area_show), self, G_CONNECT_SWAPPED);
  return self;
}

const char *
sl_pane_area_get_shown (SlPaneArea *self)
{
  return is_open (self) ? self->current->name : NULL;
}

SlPane *
sl_pane_area_get_pane (SlPaneArea *self)
{
  return is_open (self) ? SL_PANE (gtk_stack_get_visible_child (self->stack)) : NULL;
}

const char *
sl_pane_area_get_current (SlPaneArea *self)
{
  return self->current->name;
}

void
sl_pane_area_show (SlPaneArea *self, const char *name)
{
  const Pane *pane = find_pane (self, name);

  if (pane)
    present (self, pane, TRUE);
}

void
sl_pane_area_toggle (SlPaneArea *self)
{
  present (self, self->current, !is_open (self));
}

GtkWidget *
sl_pane_area_find_actor (SlPaneArea *self, const char *action)
{
  return offers (self, action) ? gtk_stack_get_visible_child (self->stack) : NULL;
}

gboolean
sl_pane_area_activate (SlPaneArea *self, const char *action)
{
  return offers (self, action) && gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), action, NULL);
}

const char *
sl_pane_area_get_command (SlPaneArea *self, GStrvBuilder *options)
{
  if (!is_open (self))
    return NULL;

  SlPane *pane = SL_PANE (gtk_stack_get_visible_child (self->stack));
  if (SL_PANE_GET_CLASS (pane)->add_options)
    SL_PANE_GET_CLASS (pane)->add_options (pane, options);
  return self->current->command;
}

/* The tabs then have the first claim on the width. */
void
sl_pane_area_set_narrow (SlPaneArea *self, gboolean is_narrow)
{
  sl_set_css_class (GTK_WIDGET (self->tabs), "tight", is_narrow);
  gtk_label_set_max_width_chars (self->range_label, is_narrow ? 6 : -1);
}
