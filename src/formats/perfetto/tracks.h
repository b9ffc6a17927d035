/* The tracks that a trace names by uuid, with what their descriptors say and the values of their counters and states.
 *
 * Descriptors repeat, come late or never come. So only a described thread takes its events at once: any other track
 * keeps them apart until tree.c finds its place. */
#pragma once

#include "formats/perfetto/processes.h"

typedef struct
{
  int64_t time;
  double value;
  uint32_t generation;
  gboolean is_final; /* it is added up and multiplied already */
} SlPfReading;

typedef struct
{
  int64_t time;
  SlLabel label;
} SlPfState;

typedef struct
{
  gboolean is_incremental, is_thread_time;
  int64_t multiplier;
  uint32_t unit;
  SL_ARRAY (SlPfReading) readings; /* as the file has them */
} SlPfCounter;

typedef struct
{
  uint64_t uuid;
  uint32_t events; /* the sink's track that takes its events, or SL_NONE before the first */
  uint32_t member; /* the sink's track of the process or thread that it stands for, or SL_NONE */
  gboolean may_have_cpu_time, is_counter;
  uint32_t parent; /* an index of these, or SL_NONE */
  uint32_t name, first_name, merge_key;
  uint32_t child_order, merging;
  int32_t rank;
  SlPfCounter counter;
  uint32_t clock_generation, clock; /* the thread's CPU clock that it read last */
  SL_ARRAY (SlPfState) states;
} SlPfTrack;

typedef struct
{
  SlSink *sink;
  SlPfProcesses *processes;

  SlInterner *texts; /* of names, units and keys */
  GString *scratch;
  SlPairIndex keys, clock_keys;
  SL_ARRAY (SlPfTrack) all;
  SL_ARRAY (int64_t) clocks; /* by index in `clock_keys`, whose pairs are a track and a generation */
} SlPfTracks;

void sl_pf_tracks_init (SlPfTracks *tracks, SlSink *sink, SlPfProcesses *processes);
void sl_pf_tracks_clear (SlPfTracks *tracks);

/* Gives an index in `all`. Uuid 0 is the track of the whole trace. */
uint32_t sl_pf_track (SlPfTracks *tracks, uint64_t uuid);

/* Gives the thread that it describes, or SL_NONE. */
uint32_t sl_pf_describe_track (SlPfTracks *tracks, SlText descriptor, uint64_t offset);

/* The sink's track for a span or an instant, which may give the track its name. */
uint32_t sl_pf_track_events (SlPfTracks *tracks, uint32_t index, SlLabel label);

/* Takes a counter's value. If the counter is a thread's CPU clock, it gives that clock, and else SL_NO_TIME. */
int64_t sl_pf_add_value (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, int64_t value);
void sl_pf_add_double_value (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, double value);

/* For a counter event: as sl_pf_add_value(), but a CPU clock keeps the reading too. */
void sl_pf_add_reading (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, int64_t value);

/* A state lasts until the next, and one with no name is none. */
void sl_pf_add_state (SlPfTracks *tracks, uint32_t index, int64_t time, SlLabel label);
