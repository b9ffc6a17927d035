/* Demangles C++ symbols and both kinds of Rust's, with libiberty. */
#pragma once

#include <glib.h>

/* Overwrites `out`. FALSE if it is no such symbol, or if its name would be longer than anyone can read. */
gboolean sl_demangle (const char *symbol, gboolean with_parameters, GString *out);
