/* The text of Chrome events: their openings, times and names, and the pid, tid and track that each belongs to. Private
 * to this folder. */
#pragma once

#include "base/json/writer.h"
#include "base/output.h"
#include "export/parts.h"

typedef struct
{
  const SlScope *scope;
  const SlTrace *trace;
  SlOutput *output;
  SlJob *job;
  GString *text; /* not yet written; the array of events is open */
  gboolean stopped;
  uint64_t n_spans;
  gboolean keeps_profile;
  const char *state; /* the JSON to share the trace with, or NULL */

  SlExportParts parts;
  GStrv ids;                 /* of processes and threads, by track, as JSON */
  uint32_t *track_numbers;   /* in the header's list, or 0 for a process or a thread */
  uint32_t *row_numbers;     /* the same for the stack that a row is in */
  GPtrArray *names, *places; /* JSON members, by name and by track, made when first asked for */
} SlChromeWriter;

/* The low bits of the member "sl", which holds what Chrome's format cannot say. Other viewers ignore it. */
typedef enum
{
  SL_CHROME_UNFINISHED = 1,
  SL_CHROME_SAMPLE = 2,
  SL_CHROME_TOTAL = 4,
} SlChromeFlags;

void sl_chrome_writer_init (SlChromeWriter *writer, const SlScope *scope, SlOutput *output, SlJob *job);
void sl_chrome_writer_clear (SlChromeWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlChromeWriter, sl_chrome_writer_clear)

/* Writes the pending text. After a failure or a cancel, `stopped` is set. */
void sl_chrome_flush (SlChromeWriter *writer);

/* The members "pid" and "tid" of a thread, the "pid" of a process, or nothing for SL_NONE. The first use writes the
 * events that name them, so ask between two events. */
SlText sl_chrome_place (SlChromeWriter *writer, uint32_t track);

/* Those of the thread that wrote a span, or else of its process. */
SlText sl_chrome_place_of (SlChromeWriter *writer, SlSpanRef ref);

/* Opens an event of this phase at a time on the trace's clock. */
void sl_chrome_begin (SlChromeWriter *writer, char phase, SlText place, int64_t time);

/* `number` is a track's or a row's. */
void sl_chrome_end (SlChromeWriter *writer, uint32_t number, SlChromeFlags flags);

/* These add members to the open event. */
void sl_chrome_add_name (SlChromeWriter *writer, uint32_t name);
void sl_chrome_add_args (SlChromeWriter *writer, uint32_t args);

/* Opens the file, with all that Spanlane needs to read it back as the same trace, and numbers the tracks. */
void sl_chrome_write_header (SlChromeWriter *writer);

/* Whether the samples themselves can be written. Their spans are then only for other viewers. */
gboolean sl_chrome_keeps_profile (const SlChromeWriter *writer);
void sl_chrome_write_profile (SlChromeWriter *writer);

/* The member that makes it a shared file. */
void sl_chrome_write_share (SlChromeWriter *writer);

/* Every span and instant of the scope. */
void sl_chrome_write_spans (SlChromeWriter *writer);
