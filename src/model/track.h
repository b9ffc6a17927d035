/* Tracks form a tree. Processes, threads, lanes, counters, CPUs and a trace's own tracks are all nodes of it. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* In place of any index. */
#define SL_NONE UINT32_MAX

/* In the order in which siblings are usually shown. */
typedef enum
{
  SL_TRACK_GLOBAL_EVENTS, /* events of the whole trace */
  SL_TRACK_PROCESS_EVENTS,
  SL_TRACK_CPU,
  SL_TRACK_LANE, /* async spans, by the name of the outermost */
  SL_TRACK_OWN,  /* one that the trace declares itself; it may be only a heading over others */
  SL_TRACK_THREAD,
  SL_TRACK_SAMPLES, /* stands beside its thread */
  SL_TRACK_TOTALS,  /* sums that a program wrote as spans: each is a stack of its own */
  SL_TRACK_COUNTER,
  SL_TRACK_SLOT,    /* steps of a build that ran one after the other */
  SL_TRACK_PROCESS, /* has no spans of its own, and no parent */
  SL_TRACK_QUERY,   /* made from a query's result; it is drawn, but counts for nothing */
  SL_N_TRACK_TYPES,
} SlTrackType;

/* "global-instants", "async", "thread" and so on. Saved views and converted files have these. */
const char *sl_track_type_name (SlTrackType type);

/* A track's rows are its stacks, then at most one row of instants. It has more than one stack where spans cross. */
typedef struct
{
  SlTrackType type;
  gboolean named;        /* by the file */
  const char *name;      /* as shown: "Thread 7" if the file gives none */
  const char *full_name; /* `name` itself, unless another process or thread has that too */
  const char *id;        /* a pid, a tid, or what tells counters of one name apart; else "" */
  const char *labels;    /* a process's labels, a thread's work, or a counter's series; else "" */
  const char *unit;      /* of a counter's values, such as "bytes"; else "" */

  uint32_t parent; /* or SL_NONE */
  uint32_t after;  /* its descendants are the tracks that follow it, up to this one */
  uint32_t file;
  uint32_t process; /* the track of the process that it is or lies in, or SL_NONE */
  uint32_t thread;  /* the same for its thread; SL_NONE too where its rows list their spans' threads */
  uint32_t counter; /* its index among the trace's counters, or SL_NONE */

  uint32_t first_row, n_rows;
  uint64_t n_spans;
  int64_t start, end; /* of its spans */
} SlTrack;
