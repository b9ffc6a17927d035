/* The statements that start with CREATE. */
#pragma once

#include "query/sql/dialect/statement.h"

/* Runs it, or leaves it prepared. `token` is the second. */
gboolean sl_sql_create (SlStatement *statement, SlText token);
