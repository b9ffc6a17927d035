/* The stated limits of all loaders. docs/formats.md lists them for users. */
#pragma once

#include <stdint.h>

enum
{
  SL_MAX_EVENT_MIB = 256,
  SL_MAX_JSON_DEPTH = 4096,
  SL_MAX_SPAN_DEPTH = 1000000,
  SL_MAX_THREADS = 1000000,
  SL_MAX_TRACK_DEPTH = 200,
  SL_MAX_CONTAINER_DEPTH = 8,
};

#define SL_MAX_EVENT_BYTES ((uint64_t) SL_MAX_EVENT_MIB << 20)

/* Times lie strictly within this of zero, so that any two can be subtracted. It is 146 years of nanoseconds. */
#define SL_MAX_TIME (INT64_C (1) << 62)

#define SL_NO_TIME INT64_MIN
