/* Lays a table out in aligned columns that fit a width. */
#pragma once

#include "base/output.h"
#include "export/table/table-style.h"
#include "query/table/table.h"

gboolean sl_table_write_text (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job,
                              GError **error);

/* "… and 7 more rows", or NULL if the style leaves none out. */
char *sl_table_describe_remainder (const SlTable *table, const SlTableStyle *style);
