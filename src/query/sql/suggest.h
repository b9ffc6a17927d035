/* The words that can complete what is being typed in a query. */
#pragma once

#include "query/table/table.h"

typedef struct
{
  const char *word;
  const char *remark; /* such as its type or its arguments; may be empty */
  const char *about;  /* the same */
} SlSuggestion;

/* `tables` and `columns` are the results of `.tables` and `.schema`, and the suggestions point into them. The cursor is
 * in bytes. Gives an array of SlSuggestion, the likeliest first. */
GArray *sl_sql_suggest (const char *text, size_t cursor, const SlTable *tables, const SlTable *columns);
