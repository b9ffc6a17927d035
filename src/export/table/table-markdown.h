/* Writes tables and text as Markdown, for a comment on a pull request. */
#pragma once

#include "base/output.h"
#include "export/table/table-style.h"
#include "query/table/table.h"

gboolean sl_table_write_markdown (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job,
                                  GError **error);

/* One line of text, so that it is no markup, no link and no mention. */
void sl_markdown_append (GString *out, const char *text);
