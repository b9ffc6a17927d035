/* An event's record: two ids of a word each, for its kind and its text, then its thread and two times of 48 bits. */
#pragma once

#include "formats/measureme/pages.h"

/* In place of an end. */
#define SL_INSTANT_MARK ((INT64_C (1) << 48) - 1)
#define SL_INTEGER_MARK ((INT64_C (1) << 48) - 2)

enum
{
  SL_RECORDS_PER_BATCH = 4096
};

static inline uint64_t
sl_record_bytes (uint32_t word)
{
  return 2 * word + 16;
}

static inline uint32_t
sl_record_thread (const char *record, uint32_t word)
{
  return sl_read_u32 (record + 2 * word);
}

/* A span's, unless `end` is a mark. An integer's value is in `start`. */
typedef struct
{
  int64_t start, end;
} SlRecordTimes;

static inline SlRecordTimes
sl_record_times (const char *record, uint32_t word)
{
  const char *times = record + 2 * word + 4;
  int64_t high = sl_read_u32 (times + 8);

  return (SlRecordTimes){ sl_read_u32 (times) | (high >> 16) << 32, sl_read_u32 (times + 4) | (high & 0xFFFF) << 32 };
}

/* Not an instant or an integer, and not one that ends before it starts. */
static inline gboolean
sl_record_is_span (SlRecordTimes times)
{
  return times.start <= times.end && times.end < SL_INTEGER_MARK;
}
