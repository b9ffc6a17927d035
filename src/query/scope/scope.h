/* A scope: the spans of a trace that pass a filter, within a time range, on some of its tracks.
 *
 * It is the one answer to "does this span count", never changes, and threads share it. The filter looks at whole
 * spans, so a scope can be narrowed to another range or other tracks at no cost. Totals are out unless the
 * filter says `kind=total`, and so are a build's steps beside thread spans, unless it says `kind=step`. To visit the
 * spans with their parents and self times, see walk.h. */
#pragma once

#include "base/job.h"
#include "model/trace.h"
#include "query/filter/span-bits.h"
#include "query/view/view.h"

typedef struct
{
  SlTrace *trace;
  char *filter;  /* NULL for none */
  SlRange range; /* within the trace's excerpt: `to` is at most its duration or the end of the totals that count, unless
                    `from` is past that too */
  /* The rest is private. */
  SlSpanBits *matches;   /* NULL without a filter */
  uint64_t *const *bits; /* the matches of each row */
  uint8_t *track_is_in;
  uint32_t wanted_kinds;
  gboolean counts_samples;
} SlScope;

/* All time and all tracks. `filter` may be NULL or blank, and then this is instant and cannot fail. */
SlScope *sl_scope_new (const SlTrace *trace, const char *filter, SlJob *job, GError **error);

/* A glimpse is a scope that has only enough of a filter's matches to draw a range. */
typedef struct
{
  SlRange range;
  void (*show) (SlScope *glimpse, gpointer data); /* on the calling thread; reference it to keep it */
  gpointer data;
} SlGlimpser;

/* The same, and before it looks at all spans it shows a glimpse, unless the filter is blank or `glimpser` is NULL. */
SlScope *sl_scope_new_with_glimpse (const SlTrace *trace, const char *filter, const SlGlimpser *glimpser, SlJob *job,
                                    GError **error);

/* With the view's filter, range and tracks. */
SlScope *sl_scope_new_for_view (const SlTrace *trace, const SlView *view, SlJob *job, GError **error);

/* The same filter with this range and these tracks in place of the scope's own. NULL is all tracks. It is instant. */
SlScope *sl_scope_narrow (const SlScope *scope, SlRange range, const uint32_t *tracks, uint32_t n_tracks);

/* The same with the view's range and tracks. */
SlScope *sl_scope_narrow_to_view (const SlScope *scope, const SlView *view);

/* The same scope, with the steps or the totals too if it has everything else. `kinds` has a bit for each. */
SlScope *sl_scope_with_kinds (const SlScope *scope, uint32_t kinds);

/* The same scope, in whose walks a span of kind `sample` counts for its number of samples instead of their weight. */
SlScope *sl_scope_counting_samples (const SlScope *scope);

/* The same scope, with its range ending at `time`. */
SlScope *sl_scope_until (const SlScope *scope, int64_t time);

SlScope *sl_scope_ref (const SlScope *scope);
void sl_scope_unref (SlScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlScope, sl_scope_unref)

static inline gboolean
sl_scope_has_track (const SlScope *scope, uint32_t track)
{
  return scope->track_is_in[track];
}

/* The filter alone, whatever the range and the tracks. */
static inline gboolean
sl_scope_matches (const SlScope *scope, SlSpanRef ref)
{
  return !scope->bits || sl_bits_get (scope->bits[sl_span_ref_row (ref)], sl_span_ref_index (ref));
}

static inline gboolean
sl_scope_passes (const SlScope *scope, SlSpanRef ref)
{
  return sl_scope_has_track (scope, sl_trace_row (scope->trace, ref)->track) && sl_scope_matches (scope, ref)
         && sl_range_holds (scope->range, sl_trace_span (scope->trace, ref));
}

/* The indexes from `*first` up to `*end` are the row's spans in the range. Empty if its track is out. */
void sl_scope_row_bounds (const SlScope *scope, uint32_t row, uint64_t *first, uint64_t *end);

/* The first index from `index` up to `end` that the filter matches, or `end`. It skips 64 spans a step. */
uint64_t sl_scope_next_in_row (const SlScope *scope, uint32_t row, uint64_t index, uint64_t end);

/* From the start of a row's first passing span to the end of its last, within the range. FALSE if none passes. */
gboolean sl_scope_row_range (const SlScope *scope, uint32_t row, SlRange *range);

/* How many spans are in its range and on its tracks, whether they match or not. */
uint64_t sl_scope_size (const SlScope *scope);

/* How many spans pass: in all, and in one row. These only count bits. */
uint64_t sl_scope_count (const SlScope *scope);
uint64_t sl_scope_count_row (const SlScope *scope, uint32_t row);
gboolean sl_scope_row_is_empty (const SlScope *scope, uint32_t row);

/* The kind that a flamegraph and `--fail-above` use: thread spans if any pass, else samples, else async spans, else
 * steps, else totals. With none of those it is SL_KIND_THREAD. */
SlKind sl_scope_main_kind (const SlScope *scope);

/* A bit for each kind that has a passing span. */
uint32_t sl_scope_kinds (const SlScope *scope);

/* The kind of this name if it is among `kinds`; else the first of those above that is, or else instants. */
SlKind sl_choose_kind (uint32_t kinds, const char *wanted);

/* The same scope without the tracks that keep a kind from being the main one. `wanted` may be NULL. */
SlScope *sl_scope_of_kind (const SlScope *scope, const char *wanted);

/* Spans are ordered by start, parents first. These give the passing span after or before `ref`, which need not pass
 * itself, and SL_NO_SPAN at the end. From SL_NO_SPAN they give the first and the last. */
SlSpanRef sl_scope_next (const SlScope *scope, SlSpanRef ref);
SlSpanRef sl_scope_previous (const SlScope *scope, SlSpanRef ref);

/* The first passing span that starts at or after `time`, or SL_NO_SPAN. */
SlSpanRef sl_scope_first_from (const SlScope *scope, int64_t time);

/* How many passing spans come before `ref`: the 31 of "31 of 8,204" is this plus one. */
uint64_t sl_scope_position (const SlScope *scope, SlSpanRef ref);

/* Whether the scope leaves out nothing but totals and steps. */
gboolean sl_scope_is_everything (const SlScope *scope);
