/* Each track is a source of hosts, except that a process stands for all its lanes. A source's hosts are swept once,
 * into the list of times at which the innermost changes. */
#include "query/keys/during.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/merge-sort.h"

typedef struct
{
  int64_t start, end;
  SlSpanRef ref;
  uint32_t source;
  uint32_t outer; /* the host that would be innermost at its start without it, or SL_NONE */
} Host;

typedef struct
{
  int64_t time;
  uint32_t host;
} Change;

struct SlDuring
{
  const SlTrace *trace;
  SL_ARRAY (Host) hosts;
  SL_ARRAY (Change) changes;
  uint64_t *first_changes; /* for each source, and one more */
};

static uint32_t
source_of (const SlTrace *trace, uint32_t index)
{
  const SlTrack *track = &trace->tracks.items[index];

  return track->type == SL_TRACK_LANE && track->process != SL_NONE ? track->process : index;
}

/* Of two that are open together, the inner one started later, or else ends sooner, or else lies deeper. */
static inline gboolean
is_outside (const Host *a, const Host *b)
{
  return a->start != b->start ? a->start < b->start : a->end != b->end ? a->end > b->end : a->ref < b->ref;
}

/* Any name will do if it is NULL. */
static void
search_track (const SlTrace *trace, const SlTrack *track, const char *name, int64_t time, SlSpanRef except, Host *best)
{
  for (uint32_t index = track->first_row; index < track->first_row + track->n_rows; index++)
    {
      uint64_t n_started = sl_row_count_started (&trace->rows.items[index], time);
      if (n_started == 0 || track->type == SL_TRACK_TOTALS)
        continue;

      SlSpan span = sl_row_span (&trace->rows.items[index], n_started - 1);
      Host host = { span.start, span.end, sl_span_ref (index, n_started - 1) };
      if (span.end > time && host.ref != except && (!name || g_str_equal (sl_trace_name (trace, span)->name, name))
          && (best->ref == SL_NO_SPAN || is_outside (best, &host)))
        *best = host;
    }
}

SlSpanRef
sl_during_search (const SlTrace *trace, const char *name, SlSpanRef ref)
{
  uint32_t own = sl_trace_row (trace, ref)->track, process = trace->tracks.items[own].process;
  int64_t time = sl_trace_span (trace, ref).start;
  Host best = { .ref = SL_NO_SPAN };

  if (sl_trace_row (trace, ref)->kind == SL_KIND_TOTAL)
    return SL_NO_SPAN;
  search_track (trace, &trace->tracks.items[own], name, time, ref, &best);
  for (uint32_t i = process; process != SL_NONE && i < trace->tracks.items[process].after; i++)
    if (trace->tracks.items[i].type == SL_TRACK_LANE)
      search_track (trace, &trace->tracks.items[i], name, time, ref, &best);
  return best.ref;
}

SlSpanRef
sl_during_search_track (const SlTrace *trace, uint32_t track, int64_t time)
{
  Host best = { .ref = SL_NO_SPAN };

  search_track (trace, &trace->tracks.items[track], NULL, time, SL_NO_SPAN, &best);
  return best.ref;
}

static gboolean
find_in_row (SlDuring *during, uint32_t index, const uint8_t *is_wanted, const SlNameSet *wanted, SlJob *job,
             GError **error)
{
  const SlRow *row = &during->trace->rows.items[index];
  SlSpan spans[SL_BLOCK_SPANS];

  for (uint64_t first = 0, end; first < row->n_spans && row->kind != SL_KIND_TOTAL; first = end)
    {
      if (!sl_name_sets_meet (&sl_row_summary (row, first, &end)->names, wanted))
        continue;
      if (!sl_job_check (job, error))
        return FALSE;
      sl_row_read (row, first, end - first, spans);
      for (uint64_t i = 0; i < end - first; i++)
        if (is_wanted[spans[i].name] && spans[i].start < spans[i].end)
          *sl_array_add (&during->hosts) = (Host){ spans[i].start, spans[i].end, sl_span_ref (index, first + i),
                                                   source_of (during->trace, row->track) };
    }
  return TRUE;
}

static gboolean
find_hosts (SlDuring *during, const char *name, SlJob *job, GError **error)
{
  const SlTrace *trace = during->trace;
  sl_autofree uint8_t *is_wanted = sl_new (uint8_t, trace->names.len);
  SlNameSet wanted = { 0 };

  for (uint32_t i = 0; i < trace->names.len; i++)
    if ((is_wanted[i] = g_str_equal (trace->names.items[i].name, name)))
      sl_name_set_add (&wanted, i);
  for (uint32_t row = 0; row < trace->rows.len; row++)
    if (!find_in_row (during, row, is_wanted, &wanted, job, error))
      return FALSE;
  if (during->hosts.len >= INT32_MAX)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("more spans have that name than the limit of %d"), INT32_MAX);
  return during->hosts.len < INT32_MAX;
}

static inline gboolean
comes_before (uint32_t a, uint32_t b, gconstpointer data)
{
  const Host *hosts = data;

  return hosts[a].source != hosts[b].source ? hosts[a].source < hosts[b].source : is_outside (&hosts[a], &hosts[b]);
}

/* Goes out from `open` past the hosts that have ended by `time`, and gives the one that is left. Hosts may cross, so an
 * outer one can be over before an inner one. */
static uint32_t
close_until (SlDuring *during, uint32_t open, int64_t time)
{
  const Host *hosts = during->hosts.items;

  while (open != SL_NONE && hosts[open].end <= time)
    {
      int64_t now = hosts[open].end;

      while (open != SL_NONE && hosts[open].end <= now)
        open = hosts[open].outer;
      *sl_array_add (&during->changes) = (Change){ now, open };
    }
  return open;
}

static void
sweep (SlDuring *during, const uint32_t *order)
{
  Host *hosts = during->hosts.items;
  uint64_t next = 0;

  for (uint32_t source = 0; source <= during->trace->tracks.len; source++)
    {
      uint32_t open = SL_NONE;

      during->first_changes[source] = during->changes.len;
      for (; next < during->hosts.len && hosts[order[next]].source == source; next++)
        {
          Host *host = &hosts[order[next]];

          host->outer = close_until (during, open, host->start);
          open = order[next];
          *sl_array_add (&during->changes) = (Change){ host->start, open };
        }
      close_until (during, open, INT64_MAX);
    }
}

SlDuring *
sl_during_new (const SlTrace *trace, const char *name, SlJob *job, GError **error)
{
  g_autoptr (SlDuring) during = g_new0 (SlDuring, 1);

  during->trace = trace;
  if (!find_hosts (during, name, job, error)
      || !sl_job_reserve (job, during->hosts.len * 2 * (sizeof (Change) + sizeof (uint32_t)), error))
    return NULL;

  sl_autofree uint32_t *order = sl_new (uint32_t, during->hosts.len);
  for (uint32_t i = 0; i < during->hosts.len; i++)
    order[i] = i;
  sl_merge_sort (order, during->hosts.len, comes_before, during->hosts.items);
  during->first_changes = sl_new (uint64_t, trace->tracks.len + 1);
  sweep (during, order);
  return g_steal_pointer (&during);
}

void
sl_during_free (SlDuring *during)
{
  if (!during)
    return;
  sl_array_clear (&during->hosts);
  sl_array_clear (&during->changes);
  sl_free (during->first_changes);
  g_free (during);
}

uint32_t
sl_during_count_hosts (const SlDuring *during)
{
  return (uint32_t) during->hosts.len;
}

SlSpanRef
sl_during_host (const SlDuring *during, uint32_t host)
{
  return during->hosts.items[host].ref;
}

SlDuringReader
sl_during_read (const SlDuring *during, uint32_t track)
{
  const SlTrack *info = &during->trace->tracks.items[track];
  const uint32_t sources[] = { track, info->process };
  SlDuringReader reader = { during };

  for (uint32_t i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      gboolean counts = sources[i] != SL_NONE && info->type != SL_TRACK_TOTALS;

      reader.sources[i].next = counts ? during->first_changes[sources[i]] : 0;
      reader.sources[i].end = counts ? during->first_changes[sources[i] + 1] : 0;
      reader.sources[i].host = SL_NONE;
    }
  return reader;
}

/* The first change after `time`. It leaps, since a short row may lie beside a long lane. */
static uint64_t
pass_changes (const Change *changes, uint64_t next, uint64_t end, int64_t time)
{
  while (next < end && changes[next].time <= time)
    {
      uint64_t leap = 1;

      while (next + 2 * leap < end && changes[next + 2 * leap].time <= time)
        leap *= 2;
      next += leap;
    }
  return next;
}

uint32_t
sl_during_next (SlDuringReader *reader, int64_t time, SlSpanRef except)
{
  const Host *hosts = reader->during->hosts.items;
  const Change *changes = reader->during->changes.items;
  uint32_t best = SL_NONE;

  for (uint32_t i = 0; i < G_N_ELEMENTS (reader->sources); i++)
    {
      uint64_t next = pass_changes (changes, reader->sources[i].next, reader->sources[i].end, time);
      uint32_t host = next > reader->sources[i].next ? changes[next - 1].host : reader->sources[i].host;

      reader->sources[i].next = next;
      reader->sources[i].host = host;
      host = host != SL_NONE && hosts[host].ref == except ? hosts[host].outer : host;
      if (host != SL_NONE && (best == SL_NONE || is_outside (&hosts[best], &hosts[host])))
        best = host;
    }
  return best;
}
