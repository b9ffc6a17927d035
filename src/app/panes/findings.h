/* A report's findings as sentences, each of which leads to its evidence. */
#pragma once

#include <gtk/gtk.h>

#include "query/report/report.h"

/* Activating a row activates "report.show-evidence" with the id of a table and a row of it, counted from 1. */
GtkWidget *sl_findings_new (void);
void sl_findings_show (GtkWidget *findings, const SlReport *report, const SlTable *table);
