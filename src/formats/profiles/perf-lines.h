/* The lines that `perf script` prints, with any of their fields left out. Results point into the line. */
#pragma once

#include "formats/profiles/text.h"

/* `comm [pid/]tid [[cpu]] seconds: [period] event: rest` */
typedef struct
{
  SlText comm, pid, tid, event;
  int64_t time;   /* or SL_NO_TIME */
  int64_t period; /* or −1 */
  SlText rest;    /* the frame of a sample with no stack, or a tracepoint's fields */
} SlPerfHeader;

/* FALSE if it has no time, no event and no tid. */
gboolean sl_perf_read_header (SlText line, SlPerfHeader *header);

/* `address symbol+0xoffset (module)` */
gboolean sl_perf_read_frame (SlText line, SlFrame *frame);

/* `file:line`, after a frame. It leaves the frame as it is where perf found none. */
void sl_perf_read_place (SlText line, SlFrame *frame);

/* "cpu-clock" for "cpu-clock:u", and "page-faults" for "page-faults/period=20/". */
SlText sl_perf_event_name (SlText event);
