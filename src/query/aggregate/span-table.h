/* The table with a row for each span of a scope, by start, parents first. A row leads to its span. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

SlTable *sl_span_table_new (const SlScope *scope, SlJob *job, GError **error);
