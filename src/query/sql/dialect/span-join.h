/* Perfetto's SPAN_JOIN, SPAN_LEFT_JOIN and SPAN_OUTER_JOIN: the times that the rows of two tables share. */
#pragma once

#include "query/sql/dialect/statement.h"

/* Runs a CREATE VIRTUAL TABLE. `token` is the one after those words. */
gboolean sl_sql_create_span_join (SlStatement *statement, SlText token);
