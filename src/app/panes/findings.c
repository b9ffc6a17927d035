#include "app/panes/findings.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/rows.h"
#include "model/format.h"

enum
{
  LONGEST_SENTENCE = 600,
};

static GtkListBox *
list_of (GtkWidget *findings)
{
  return GTK_LIST_BOX (
      gtk_viewport_get_child (GTK_VIEWPORT (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (findings)))));
}

GtkWidget *
sl_findings_new (void)
{
  GtkWidget *list
      = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "show-separators", TRUE, NULL);

  gtk_widget_add_css_class (list, "findings");
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Findings"), -1);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child", list, NULL);
}

static GtkWidget *
row_new (const char *sentence, const SlReportPart *part, int64_t row)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *text
      = g_object_new (GTK_TYPE_LABEL, "label", sentence, "xalign", 0.0F, "hexpand", TRUE, "margin-end", 12, NULL);
  GtkWidget *place = gtk_label_new (part->title), *arrow = gtk_image_new_from_icon_name ("go-next-symbolic");
  GtkWidget *item = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  sl_label_wrap_as_is (GTK_LABEL (text));
  gtk_widget_add_css_class (place, "accent");
  gtk_widget_add_css_class (arrow, "accent");
  gtk_box_append (GTK_BOX (box), text);
  gtk_box_append (GTK_BOX (box), place);
  gtk_box_append (GTK_BOX (box), arrow);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (item), "(st)", part->id, (guint64) row);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (item), "report.show-evidence");
  gtk_accessible_update_property (GTK_ACCESSIBLE (item), GTK_ACCESSIBLE_PROPERTY_LABEL, sentence, -1);
  return item;
}

void
sl_findings_show (GtkWidget *findings, const SlReport *report, const SlTable *table)
{
  sl_list_box_clear (list_of (findings));
  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    {
      g_autofree char *sentence = sl_format_line (sl_table_cell (table, row, 0, NULL).text, LONGEST_SENTENCE);
      g_autofree char *id = sl_table_shown (table, row, "table");

      gtk_list_box_append (list_of (findings), row_new (sentence, &report->parts[sl_report_choose_part (report, id)],
                                                        sl_table_integer (table, row, "row")));
    }
}
