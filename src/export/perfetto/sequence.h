/* The one sequence that has all events, and the state that keeps them short: interned texts, a default track, and
 * clocks that count from the event before. */
#pragma once

#include "export/perfetto/packets.h"

typedef enum
{
  SL_INTERN_CATEGORY,
  SL_INTERN_NAME,
  SL_INTERN_ANNOTATION_NAME,
  SL_INTERN_STRING,
  SL_N_INTERN_TABLES,
} SlInternTable;

typedef struct
{
  SlPackets *packets;
  int64_t latest; /* of all events so far */

  /* The rest is private. */
  int64_t origin;
  int64_t time, cpu_time; /* what the increments so far add up to */
  uint64_t track, cpu_track;
  gboolean is_default; /* events need not name those two */
  gboolean cpu_is_described;
  uint64_t event; /* the start of the open one */

  SlInterner *tables[SL_N_INTERN_TABLES];
  uint64_t table_bytes;
  SlProtoWriter new_entries; /* for the open event */
  uint32_t *seen_hashes;
} SlSequence;

/* Adds the first packet. `origin` is added to every time. */
void sl_sequence_init (SlSequence *sequence, SlPackets *packets, int64_t origin);
void sl_sequence_clear (SlSequence *sequence);

/* The uuid of the track that about `n_events` will now go on, in order of time. `cpu_track` is a uuid that is free for
 * its CPU clock, or 0. */
void sl_sequence_use_track (SlSequence *sequence, uint64_t track, uint64_t cpu_track, uint64_t n_events);

/* Gives where to add the event's other fields, until it is closed. */
SlProtoWriter *sl_sequence_open_event (SlSequence *sequence, uint32_t type, int64_t time);
void sl_sequence_close_event (SlSequence *sequence);

/* The same as sl_sequence_open_event(), with a reading of the track's CPU clock unless that is negative. */
SlProtoWriter *sl_sequence_open_timed_event (SlSequence *sequence, uint32_t type, int64_t time, int64_t cpu_time);

/* The id by which the open event can refer to a text, or 0 for the empty text. */
uint32_t sl_sequence_intern (SlSequence *sequence, SlInternTable table, SlText text);

/* The same for an argument's value, which gets an id only once it repeats. Until then this gives 0. */
uint32_t sl_sequence_intern_value (SlSequence *sequence, SlText text);
