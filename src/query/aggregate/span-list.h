/* A scope's spans by start, parents first. It is ready at once at any size: it is cut into stretches of time, and each
 * is listed when it is first read. Threads share it. */
#pragma once

#include "query/scope/scope.h"

typedef struct
{
  SlSpanRef ref;
  int64_t self; /* within the scope's range */
} SlListedSpan;

typedef struct SlSpanList SlSpanList;

SlSpanList *sl_span_list_new (const SlScope *scope, SlJob *job, GError **error);
void sl_span_list_free (SlSpanList *list);

const SlScope *sl_span_list_scope (const SlSpanList *list);
uint64_t sl_span_list_length (const SlSpanList *list);
const SlListedSpan *sl_span_list_get (const SlSpanList *list, uint64_t position);

/* Lists all that is left, on all cores, unless the job is cancelled. */
void sl_span_list_complete (SlSpanList *list, SlJob *job);
