/* Functions whose body is a query. One gives a value, or is a table that is called. */
#pragma once

#include "query/sql/database.h"

typedef struct
{
  const char *name;
  const char *const *parameters; /* as the body names them, such as "$x" */
  const char *const *columns;    /* of its table, or NULL. Each may be followed by a type */
  const char *body;
} SlDefinition;

/* It copies the definition, whose body is compiled when it is first called. */
gboolean sl_sql_define_function (SlDatabase *database, const SlDefinition *definition);
