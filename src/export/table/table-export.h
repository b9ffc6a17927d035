/* Writes tables, row by row: for a terminal, as JSON, as CSV, or as text for the clipboard. */
#pragma once

#include "base/output.h"
#include "export/table/table-style.h"
#include "query/table/table.h"

/* It fails only if the job does. The caller commits the output, which reports a failed write. */
gboolean sl_table_write (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job, GError **error);
