/* The table with a row for each span of a scope, by start, parents first. A row leads to its span. */
#pragma once

#include "analysis/scope.h"
#include "analysis/table.h"

SlTable *sl_span_table_new (const SlScope *scope, SlJob *job, GError **error);
