/* Percentiles as aggregate and window functions. One that falls between two values is interpolated. */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdint.h>

/* The second argument is from 0 to 100. Without it, the function gives the median. */
gboolean sl_sql_add_percentile (sqlite3 *connection, const char *name, int32_t n_arguments);
