/* The one type of result: rows of typed cells, which the window shows and the commands write.
 *
 * Cells are read on demand, so a table of 20 million spans holds no text. A finished table never changes, and threads
 * share it. Sorting gives another table over the same rows. */
#pragma once

#include "base/job.h"
#include "model/trace.h"
#include "query/view/view.h"

typedef enum
{
  SL_COLUMN_TEXT,        /* cell.text */
  SL_COLUMN_KEY,         /* cell.text: a key's value, shown as "(none)" when empty; the column's id is the key */
  SL_COLUMN_JSON,        /* cell.text: from base/json/writer.h */
  SL_COLUMN_COUNT,       /* cell.integer */
  SL_COLUMN_TIME,        /* cell.integer: a length of time */
  SL_COLUMN_SIGNED_TIME, /* cell.integer: a change, shown with its sign */
  SL_COLUMN_MOMENT,      /* cell.integer: a time from the trace's start, shown precisely; it sorts ascending */
  SL_COLUMN_BOOL,        /* cell.integer */
  SL_COLUMN_PERCENT,     /* cell.number, 100 for the whole */
  SL_COLUMN_NUMBER,      /* cell.number */
} SlColumnType;

typedef struct
{
  const char *id;    /* in JSON, in CSV and for `--sort` */
  const char *title; /* marked with N_(), or NULL for the title of the key `id`; the table translates it */
  SlColumnType type;
  gboolean minor;       /* the first to be left out where there is no room */
  gboolean is_verbatim; /* a query's: its title is its id, it is never left out, and its text is shown as it is */
} SlColumn;

typedef struct
{
  SlText text;
  int64_t integer;
  double number;
  gboolean unknown;    /* null in JSON, and blank elsewhere */
  gboolean is_weight;  /* a time that is in the unit of the trace's metric */
  gboolean is_numeral; /* whatever the column's type, `text` is a number as JSON has it, if there was a `scratch` */
} SlCell;

#define SL_CELL_TEXT(string) ((SlCell){ .text = sl_text (string) })
#define SL_CELL_INTEGER(value) ((SlCell){ .integer = (int64_t) (value) })
#define SL_CELL_NUMBER(value) ((SlCell){ .number = (value) })
#define SL_CELL_UNKNOWN ((SlCell){ .unknown = TRUE })

/* Where a row leads in the timeline. */
typedef struct
{
  SlSpanRef span;           /* or SL_NO_SPAN */
  SlRange range;            /* or SL_ALL_TIME */
  uint32_t track;           /* of the range, or SL_NONE */
  const SlTrace *gone_from; /* NULL, or for a row that is gone, the earlier run; only for comparing addresses */
  SlSpanRef gone_span;
  gboolean is_leaf; /* it does not expand, though the rows beside it may */
} SlTarget;

#define SL_NO_TARGET ((SlTarget){ SL_NO_SPAN, SL_ALL_TIME, SL_NONE })
#define SL_SPAN_TARGET(ref) ((SlTarget){ (ref), SL_ALL_TIME, SL_NONE })

typedef struct SlTable SlTable;

/* An empty table to add rows to. The trace gives times their unit, and may be NULL. The columns are copied. */
SlTable *sl_table_new (const SlTrace *trace, const SlColumn *columns, uint32_t n_columns);

/* Takes a cell per column, and copies their text. */
void sl_table_add_row (SlTable *table, const SlCell *cells, SlTarget target);

/* Rows that are worked out when read, from any thread. */
typedef struct
{
  SlCell (*cell) (gconstpointer data, uint64_t row, uint32_t column, GString *scratch);
  SlTarget (*target) (gconstpointer data, uint64_t row); /* may be NULL */
  GDestroyNotify free;
  uint64_t (*room) (gconstpointer data, uint64_t row); /* may be NULL if cells need little memory */
  void (*prepare) (gpointer data, SlJob *job);         /* may be NULL; see sl_table_prepare() */
} SlTableSource;

SlTable *sl_table_new_lazy (const SlTrace *trace, const SlColumn *columns, uint32_t n_columns, uint64_t n_rows,
                            const SlTableSource *source, gpointer data);

SlTable *sl_table_ref (const SlTable *table);
void sl_table_unref (SlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlTable, sl_table_unref)

const SlTrace *sl_table_trace (const SlTable *table);
uint64_t sl_table_n_rows (const SlTable *table);
uint32_t sl_table_n_columns (const SlTable *table);
const SlColumn *sl_table_column (const SlTable *table, uint32_t column);

/* What sl_table_new_lazy() was given. */
gconstpointer sl_table_data (const SlTable *table);

/* Says that all rows are about to be read, which some tables can make much faster. */
void sl_table_prepare (const SlTable *table, SlJob *job);

/* By id, or SL_NONE. */
uint32_t sl_table_find_column (const SlTable *table, const char *id);

/* Whether its first row is of samples. */
gboolean sl_table_has_weights (const SlTable *table);

/* Text lasts until the table is freed or `scratch` is used again. For other cells `scratch` may be NULL. */
SlCell sl_table_cell (const SlTable *table, uint64_t row, uint32_t column, GString *scratch);
SlTarget sl_table_target (const SlTable *table, uint64_t row);

/* The memory that it takes to read a cell of this row. An argument can be as large as a file. */
uint64_t sl_table_row_room (const SlTable *table, uint64_t row);

/* A cell by its column's id: its integer, or its text as people read it. */
int64_t sl_table_integer (const SlTable *table, uint64_t row, const char *column_id);
char *sl_table_shown (const SlTable *table, uint64_t row, const char *column_id);

/* Appends a cell as people read it: with units, on one line, and cut to `max_chars`. It is not markup. */
void sl_table_append_cell (const SlTable *table, uint64_t row, uint32_t column, size_t max_chars, GString *out);

gboolean sl_column_is_text (const SlColumn *column);

/* Numbers sort largest first; text and moments ascend. */
gboolean sl_column_sorts_descending (const SlColumn *column);

/* Equal rows keep their order, and unknown cells count as the smallest. */
SlTable *sl_table_sorted (const SlTable *table, uint32_t column, gboolean descending, SlJob *job, GError **error);

/* These rows of the table, in this order. It takes `rows`, which must come from g_malloc() or sl_new(). */
SlTable *sl_table_select (const SlTable *table, uint32_t *rows, uint64_t n_rows);

/* The rows that have this text in a column. */
SlTable *sl_table_where (const SlTable *table, const char *column_id, const char *text);

/* A row's number before any sorting or selecting. */
uint64_t sl_table_source_row (const SlTable *table, uint64_t row);
