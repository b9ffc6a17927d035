/* The formats that a trace can be converted to. */
#pragma once

#include "export/profile/profile.h"

#define SL_CONVERSIONS "json|perfetto|pprof|speedscope|sqlite"
#define SL_SQLITE_ENDING ".sqlite"

/* The one that a file's ending asks for, or NULL. */
const char *sl_conversion_for_path (const char *path);

/* `format` is one of SL_CONVERSIONS, or NULL for the first. A profiler's format takes one kind of span: `kind`, if that
 * is not NULL. */
gboolean sl_convert (const SlScope *scope, const char *format, const char *kind, SlOutput *output, SlJob *job,
                     GError **error);
