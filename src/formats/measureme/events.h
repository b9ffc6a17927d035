/* Sorts a batch of records into runs of one thread's spans and the rest, and hands those to the sink. */
#pragma once

#include "formats/measureme/records.h"

/* Neighbouring spans of one thread, or else one record that is no span. */
typedef struct
{
  uint32_t first, n_spans;
  uint32_t thread;     /* its id */
  SlRecordTimes times; /* of that record */
} SlRun;

/* All zeroes is empty. Both arrays have an item for each record, though only those of spans are set in the first. */
typedef struct
{
  SL_ARRAY (SlPackedSpan) spans;
  SL_ARRAY (SlLabel) labels;
  SL_ARRAY (SlRun) runs;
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

void sl_events_add_run (SlEvents *events, SlRuns *runs, const SlRun *run);

/* An integer needs its true label, and no thread. */
void sl_events_add_integer (SlEvents *events, SlLabel label, int64_t value);

static inline gboolean
sl_run_is_integer (const SlRun *run)
{
  return run->n_spans == 0 && run->times.end == SL_INTEGER_MARK;
}
