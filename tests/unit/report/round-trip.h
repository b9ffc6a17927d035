/* The tests that every format of `convert` goes through. */
#pragma once

#include "base/output.h"
#include "rows.h"

typedef struct
{
  const char *format;
  gboolean (*write) (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);
  void (*assert_round_trip) (const SlTrace *trace);
} SlRoundTrips;

/* Adds tests of each trace in tests/data, of random ones, and of cancelling. `suite` must be static. */
void sl_test_add_round_trips (const SlRoundTrips *suite);

/* In any order. Takes both texts. */
void sl_test_assert_same_lines (char *original, char *converted);
