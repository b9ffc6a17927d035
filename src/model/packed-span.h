/* A span as it is stored. Only the model and the code that fills it see this: all other code reads an SlSpan. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct
{
  int64_t start, end;
  uint32_t name : 31;
  uint32_t unfinished : 1;
  uint32_t args;
} SlPackedSpan;

static inline uint32_t
sl_packed_name (const SlPackedSpan *span)
{
  return span->name;
}

static inline uint32_t
sl_packed_args (const SlPackedSpan *span)
{
  return span->args;
}

static inline gboolean
sl_packed_unfinished (const SlPackedSpan *span)
{
  return span->unfinished;
}
