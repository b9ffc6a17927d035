#include "app/table/table-cell.h"

#include <math.h>

#include "app/widgets/rows.h"
#include "model/format.h"

enum
{
  MAX_CHARS = 300,
  MIN_TEXT_CHARS = 14,
  MAX_NATURAL_CHARS = 60,
  PADDING = 8,
  ARROW_WIDTH = 18,
  LEADING = 6,
  BAR_INSET = 3,
};

struct _SlTableCell
{
  GtkWidget parent_instance;
  GtkWidget *bar, *arrow, *label;
  double share;
  int indent;
  int min_chars, natural_chars;
};

G_DEFINE_FINAL_TYPE (SlTableCell, sl_table_cell, GTK_TYPE_WIDGET)

static PangoFontMetrics *
metrics_of (GtkWidget *widget)
{
  return pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
}

int
sl_table_cell_height (GtkWidget *widget)
{
  PangoFontMetrics *metrics = metrics_of (widget);
  int height = PANGO_PIXELS_CEIL (pango_font_metrics_get_ascent (metrics) + pango_font_metrics_get_descent (metrics));

  pango_font_metrics_unref (metrics);
  return height + LEADING;
}

/* The size follows the column and not the text, so that nothing moves while scrolling. */
static void
sl_table_cell_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                       int *minimum_baseline, int *natural_baseline)
{
  SlTableCell *self = SL_TABLE_CELL (widget);

  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = sl_table_cell_height (widget);
      return;
    }

  PangoFontMetrics *metrics = metrics_of (widget);
  int digit = pango_font_metrics_get_approximate_digit_width (metrics);
  *minimum = PANGO_PIXELS_CEIL (self->min_chars * digit) + 2 * PADDING;
  *natural = PANGO_PIXELS_CEIL (self->natural_chars * digit) + 2 * PADDING;
  pango_font_metrics_unref (metrics);
}

static void
place (GtkWidget *child, GtkAllocation area)
{
  GtkRequisition least;

  if (!gtk_widget_should_layout (child))
    return;
  gtk_widget_get_preferred_size (child, &least, NULL);
  area.width = MAX (area.width, least.width);
  area.height = MAX (area.height, least.height);
  gtk_widget_size_allocate (child, &area, -1);
}

/* Deep rows step in less and less, so that half of the column is left for their text. */
static int
text_start (const SlTableCell *self, int width)
{
  int at_full_steps = MAX (width / 3, 2 * ARROW_WIDTH);
  int indent = MIN (self->indent, at_full_steps + (self->indent - at_full_steps) / 4);

  return PADDING + MIN (indent, MAX (width / 2, at_full_steps));
}

static void
sl_table_cell_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlTableCell *self = SL_TABLE_CELL (widget);
  int bar = (int) round (self->share * (width - 2 * BAR_INSET));
  int text = text_start (self, width);

  place (self->bar, (GtkAllocation){ BAR_INSET, BAR_INSET, bar, height - 2 * BAR_INSET });
  place (self->arrow, (GtkAllocation){ text - ARROW_WIDTH - 2, 0, ARROW_WIDTH, height });
  place (self->label, (GtkAllocation){ text, 0, width - text - PADDING, height });
}

static void
show_text (SlTableCell *self, const SlTreeTable *tree_table, const SlTreeTableRow *row, uint32_t column)
{
  const SlColumn *about = sl_table_column (row->table, column);
  gboolean is_text = sl_column_is_text (about);
  g_autoptr (GString) text = g_string_new (NULL);
  SlCell cell = sl_table_cell (row->table, row->row, column, text);
  gboolean is_blank = is_text ? cell.text.length == 0 : sl_tree_table_number (row, column) == 0;

  sl_tree_table_append_cell (tree_table, row, column, MAX_CHARS, g_string_truncate (text, 0));
  gtk_label_set_text (GTK_LABEL (self->label), about->is_verbatim && cell.unknown ? "NULL" : text->str);
  gtk_label_set_xalign (GTK_LABEL (self->label), is_text ? 0.0F : 1.0F);

  gboolean is_path = g_str_equal (about->id, "under") || sl_text_is_path (sl_text (text->str));
  gtk_label_set_ellipsize (GTK_LABEL (self->label), is_path                           ? PANGO_ELLIPSIZE_START
                                                    : g_str_equal (about->id, "note") ? PANGO_ELLIPSIZE_END
                                                                                      : PANGO_ELLIPSIZE_MIDDLE);
  sl_set_css_class (self->label, "numeric", !is_text);
  sl_set_css_class (self->label, "dim-label", is_blank);
}

static void
show_bar (SlTableCell *self, const SlTreeTableRow *row, SlCellRole role, double max)
{
  double number = role.has_bar ? sl_tree_table_number (row, role.column) : 0;
  gboolean is_change = g_str_has_prefix (sl_table_column (row->table, role.column)->id, "change");

  self->share = max > 0 ? MIN (fabs (number) / max, 1) : 0;
  gtk_widget_set_visible (self->bar, self->share > 0.005);
  sl_set_css_class (self->bar, "more", is_change && number > 0);
}

static void
show_arrow (SlTableCell *self, const SlTreeTableRow *row, SlCellRole role)
{
  gboolean in_tree = role.leads && (row->expandable || row->depth > 0);

  self->indent = in_tree ? (int) (row->depth + 1) * ARROW_WIDTH : 0;
  gtk_widget_set_visible (self->arrow, in_tree && row->expandable);
  if (in_tree)
    gtk_image_set_from_icon_name (GTK_IMAGE (self->arrow), row->expanded ? "pan-down-symbolic" : "pan-end-symbolic");
}

void
sl_table_cell_show (SlTableCell *self, const SlTreeTable *tree_table, uint64_t position, SlCellRole role)
{
  SlTreeTableRow row = sl_tree_table_row (tree_table, position);
  const SlTreeTableColumn *measured = sl_tree_table_column (tree_table, role.column);
  const SlColumn *about = sl_table_column (row.table, role.column);
  int chars = (int) MAX (measured->chars, about->is_verbatim ? sizeof "NULL" : 0);

  if (sl_column_is_text (about))
    {
      self->natural_chars = MIN (chars + (role.leads ? 6 : 0), MAX_NATURAL_CHARS);
      self->min_chars = MIN (self->natural_chars, MIN_TEXT_CHARS);
    }
  else
    {
      self->min_chars = chars;
      self->natural_chars = role.has_bar ? MAX (chars, 12) : chars;
    }
  show_text (self, tree_table, &row, role.column);
  show_bar (self, &row, role, measured->max);
  show_arrow (self, &row, role);
  sl_set_css_class (GTK_WIDGET (self), "waiting", sl_table_row_is_waiting (row.table, row.row));
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

gboolean
sl_table_cell_arrow_is_at (SlTableCell *self, double x)
{
  return gtk_widget_get_visible (self->arrow) && x < text_start (self, gtk_widget_get_width (GTK_WIDGET (self)));
}

static gboolean
sl_table_cell_query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  GtkLabel *label = GTK_LABEL (SL_TABLE_CELL (widget)->label);

  if (!pango_layout_is_ellipsized (gtk_label_get_layout (label)))
    return FALSE;
  gtk_tooltip_set_custom (tooltip, sl_tooltip_label_new (gtk_label_get_text (label), "body"));
  return TRUE;
}

static void
sl_table_cell_dispose (GObject *object)
{
  SlTableCell *self = SL_TABLE_CELL (object);

  g_clear_pointer (&self->bar, gtk_widget_unparent);
  g_clear_pointer (&self->arrow, gtk_widget_unparent);
  g_clear_pointer (&self->label, gtk_widget_unparent);
  G_OBJECT_CLASS (sl_table_cell_parent_class)->dispose (object);
}

static void
sl_table_cell_class_init (SlTableCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_table_cell_dispose;
  widget_class->measure = sl_table_cell_measure;
  widget_class->size_allocate = sl_table_cell_size_allocate;
  widget_class->query_tooltip = sl_table_cell_query_tooltip;
}

static void
sl_table_cell_init (SlTableCell *self)
{
  self->bar = g_object_new (GTK_TYPE_BOX, "css-name", "bar", "accessible-role", GTK_ACCESSIBLE_ROLE_NONE, NULL);
  self->arrow = g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_NONE, NULL);
  self->label = g_object_new (GTK_TYPE_LABEL, "single-line-mode", TRUE, NULL);
  gtk_widget_set_parent (self->bar, GTK_WIDGET (self));
  gtk_widget_set_parent (self->arrow, GTK_WIDGET (self));
  gtk_widget_set_parent (self->label, GTK_WIDGET (self));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
sl_table_cell_new (void)
{
  return g_object_new (SL_TYPE_TABLE_CELL, NULL);
}
