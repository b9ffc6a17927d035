/* Sorts a batch of records into each thread's spans and the rest, and hands those to the sink. */
#pragma once

#include "formats/measureme/records.h"

/* Neighbouring records that are spans of one thread. */
typedef struct
{
  uint32_t first, n;
  uint32_t thread; /* its id */
} SlRun;

/* A record that is no span, or one that ends before it starts. */
typedef struct
{
  uint32_t record, thread;
  SlRecordTimes times;
} SlOddRecord;

/* All zeroes is empty. */
typedef struct
{
  SL_ARRAY (SlLabel) labels; /* for each record */
  SL_ARRAY (SlRun) runs;
  SL_ARRAY (uint32_t) order;     /* of the runs, by thread */
  SL_ARRAY (SlPackedSpan) spans; /* in that order, since nesting is much faster with many at once */
                                 /* Until they are handed over, their labels are the indexes of their records. */
  SL_ARRAY (SlOddRecord) odd;
} SlRuns;

/* Leaves the labels to be filled in. It shares nothing, so batches can be read in parallel. */
void sl_runs_read (SlRuns *runs, const char *records, uint64_t n, uint32_t word);
void sl_runs_clear (SlRuns *runs);

typedef struct
{
  SlSink *sink;
  uint32_t process;    /* the profile's only one */
  GHashTable *threads; /* from a thread's id to one more than its track */
  gboolean has_integers;
} SlEvents;

void sl_events_init (SlEvents *events, SlSink *sink);
void sl_events_clear (SlEvents *events);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlEvents, sl_events_clear)

void sl_events_add_spans (SlEvents *events, SlRuns *runs);

/* An integer needs its true label, and no thread. */
void sl_events_add_odd (SlEvents *events, const SlOddRecord *odd, SlLabel label);
void sl_events_add_integer (SlEvents *events, SlLabel label, int64_t value);
