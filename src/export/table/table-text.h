/* Lays a table out in aligned columns that fit a width. */
#pragma once

#include "export/table/table-export.h"

gboolean sl_table_write_text (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job,
                              GError **error);
