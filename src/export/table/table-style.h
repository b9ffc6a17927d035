/* How a table is to be written. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum
{
  SL_TABLE_TEXT, /* aligned columns with readable units, and a line that says how many rows are left out */
  SL_TABLE_JSON, /* an array of objects */
  SL_TABLE_CSV,
  SL_TABLE_MARKDOWN, /* as text, without the minor columns */
} SlTableFormat;

#define SL_ALL_ROWS UINT64_MAX

typedef struct
{
  SlTableFormat format;
  uint64_t limit;          /* rows, or SL_ALL_ROWS */
  uint32_t width;          /* the columns that text must fit, or 0 for any */
  gboolean to_terminal;    /* then CSV loses its control characters, which a file keeps */
  const char *kept_column; /* the id of one that text never leaves out, or NULL */
  /* For a result that comes in several tables. JSON and CSV write each, and text only the first. */
  gboolean is_continued;
  uint64_t n_later_rows; /* SL_ALL_ROWS for some that were not counted */
} SlTableStyle;
