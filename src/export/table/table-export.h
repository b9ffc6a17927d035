/* Writes tables, row by row: for a terminal, as JSON, as CSV, or as text for the clipboard. */
#pragma once

#include "base/output.h"
#include "query/table/table.h"

typedef enum
{
  SL_TABLE_TEXT, /* aligned columns with readable units, and a line that says how many rows are left out */
  SL_TABLE_JSON, /* an array of objects */
  SL_TABLE_CSV,
} SlTableFormat;

#define SL_ALL_ROWS UINT64_MAX

typedef struct
{
  SlTableFormat format;
  uint64_t limit;          /* rows, or SL_ALL_ROWS */
  uint32_t width;          /* the columns that text must fit, or 0 for any */
  gboolean to_terminal;    /* then CSV loses its control characters, which a file keeps */
  const char *kept_column; /* the id of one that text never leaves out, or NULL */
} SlTableStyle;

/* It fails only if the job does. The caller commits the output, which reports a failed write. */
gboolean sl_table_write (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job, GError **error);
