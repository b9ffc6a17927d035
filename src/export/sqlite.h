/* Writes the tables of SQL as a database file. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

gboolean sl_sqlite_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);
