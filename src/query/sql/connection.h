/* Opens SQLite over a scope, and keeps its queries in memory. */
#pragma once

#include "query/sql/database.h"

/* It has all tables and functions, and refuses whatever reaches outside itself. */
SlDatabase *sl_database_open (const SlScope *scope, SlJob *job, GError **error);
