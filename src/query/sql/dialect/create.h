/* The statements that start with CREATE, and what they replace. */
#pragma once

#include "query/sql/dialect/statement.h"

/* Runs it, or leaves it prepared. `token` is the second. */
gboolean sl_sql_create (SlStatement *statement, SlText token);

/* Drops the TABLE or the VIEW of this name, if the query has made one. */
gboolean sl_sql_drop_own (SlStatement *statement, SlText type, SlText name);
