/* Reads the arguments of a trace's spans. They are stored as bytes, and parsed only when asked for. */
#pragma once

#include "base/json/value.h"
#include "model/trace.h"

void sl_args_iter_init (SlArgsIter *iter, const SlTrace *trace, uint32_t args);

/* Follows `path`, which ends with NULL, through objects and arrays. */
gboolean sl_args_lookup (const SlTrace *trace, uint32_t args, const char *const *path, SlValue *value);

/* A span's subject: the argument named like the span, else `detail`, else `arg0`. */
gboolean sl_args_detail (const SlTrace *trace, uint32_t args, const char *span_name, SlValue *value);

/* The memory that it takes to read the set as JSON, or any of its values as text. */
uint64_t sl_args_room (const SlTrace *trace, uint32_t args);

/* Appends the set as a JSON object, the way base/json/writer.h adds a value with no key. */
void sl_args_append_json (const SlTrace *trace, uint32_t args, GString *out);
