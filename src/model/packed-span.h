/* A span on its way into a row. Only the model and the code that fills it see this: all other code reads an SlSpan. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* All of a span but its times: the index of its name in the low 31 bits, then SL_UNFINISHED, then its arguments. */
typedef uint64_t SlLabel;

#define SL_UNFINISHED (UINT64_C (1) << 31)

static inline SlLabel
sl_label (uint32_t name, uint32_t args)
{
  return (uint64_t) args << 32 | name;
}

static inline uint32_t
sl_label_name (SlLabel label)
{
  return (uint32_t) (label & (SL_UNFINISHED - 1));
}

static inline uint32_t
sl_label_args (SlLabel label)
{
  return (uint32_t) (label >> 32);
}

typedef struct
{
  int64_t start, end;
  SlLabel label;
} SlPackedSpan;

/* About what a span takes once it is in a row. */
#define SL_USUAL_SPAN_BYTES 10

static inline uint32_t
sl_packed_name (const SlPackedSpan *span)
{
  return sl_label_name (span->label);
}

static inline uint32_t
sl_packed_args (const SlPackedSpan *span)
{
  return sl_label_args (span->label);
}

static inline gboolean
sl_packed_unfinished (const SlPackedSpan *span)
{
  return (span->label & SL_UNFINISHED) != 0;
}
