/* The lower panes of the window.
 *
 * Each follows its document by itself, and computes only while it is mapped. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

GtkWidget *sl_details_pane_new (SlDocument *document);
GtkWidget *sl_summary_pane_new (SlDocument *document);
GtkWidget *sl_call_tree_pane_new (SlDocument *document);
GtkWidget *sl_source_pane_new (SlDocument *document);
GtkWidget *sl_spans_pane_new (SlDocument *document);
GtkWidget *sl_gaps_pane_new (SlDocument *document);
GtkWidget *sl_counters_pane_new (SlDocument *document);
GtkWidget *sl_report_pane_new (SlDocument *document);

/* Of use only while the document has a baseline. */
GtkWidget *sl_compare_pane_new (SlDocument *document);

GtkWidget *sl_notes_pane_new (SlDocument *document);

GtkWidget *sl_sql_pane_new (SlDocument *document);
void sl_sql_pane_run (GtkWidget *pane, const char *query);
