/* The text of Chrome events: separators, times, names, and the pid and tid that each belongs to. Private to this
 * folder. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

typedef struct
{
  const SlScope *scope;
  const SlTrace *trace;
  SlOutput *output;
  SlJob *job;
  GString *text; /* not yet written */
  gboolean has_events, stopped;
  uint64_t n_spans;

  GStrv pids; /* by process, as JSON */
  /* JSON members, made when first asked for. */
  GPtrArray *names, *processes, *threads;
} SlChromeWriter;

void sl_chrome_writer_init (SlChromeWriter *writer, const SlScope *scope, SlOutput *output, SlJob *job);
void sl_chrome_writer_clear (SlChromeWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlChromeWriter, sl_chrome_writer_clear)

/* Writes the pending text. After a failure or a cancel, `stopped` is set. */
void sl_chrome_flush (SlChromeWriter *writer);

/* The members "pid" and "tid". The first use writes the events that name them, so ask between two events. `thread`
 * may be SL_NONE. */
const GString *sl_chrome_place (SlChromeWriter *writer, uint32_t process, uint32_t thread);

/* Opens an event of this phase at a time on the trace's clock. `place` is from sl_chrome_place(). */
void sl_chrome_begin (SlChromeWriter *writer, char phase, const GString *place, int64_t time);
void sl_chrome_end (SlChromeWriter *writer);

/* These add members to the open event. `key` is written as it is, with its comma, quotes and colon. */
void sl_chrome_add_time (SlChromeWriter *writer, SlText key, int64_t time);
void sl_chrome_add_text (SlChromeWriter *writer, const char *key, const char *text);
void sl_chrome_add_name (SlChromeWriter *writer, uint32_t name);
void sl_chrome_add_args (SlChromeWriter *writer, uint32_t args);

/* Every span and instant of the scope, and with `totals` clang's totals too. */
void sl_chrome_write_spans (SlChromeWriter *writer, gboolean totals);
