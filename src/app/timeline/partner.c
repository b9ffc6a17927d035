/* Keeps the timelines of two runs at one zoom. */
#include <glib/gi18n-lib.h>

#include "app/timeline/timeline-private.h"
#include "query/scope/pick.h"

void
sl_timeline_lead_partner (SlTimeline *self)
{
  SlTimeline *partner = self->partner;
  SlViewport viewport = self->scene.viewport;

  if (!partner || self->is_led)
    return;
  viewport.origin += self->partner_offset;
  partner->is_led = TRUE;
  sl_motion_reset (partner->motion, viewport);
  partner->is_led = FALSE;
}

static void
fit_duration (SlTimeline *self)
{
  self->is_led = TRUE;
  sl_motion_carry (self->motion, 0, sl_timeline_duration (self));
  self->is_led = FALSE;
  sl_timeline_update_actions (self);
}

void
sl_timeline_line_up (SlTimeline *self, int64_t offset)
{
  self->partner_offset = offset;
  self->partner->partner_offset = -offset;
  fit_duration (self);
  fit_duration (self->partner);
  sl_timeline_lead_partner (self);
}

void
sl_timeline_set_earlier (SlTimeline *self, SlTimeline *earlier)
{
  gboolean shows_all = !sl_timeline_has_moved (self);

  if (self->partner)
    self->partner->partner = NULL;
  self->partner = earlier;
  self->scene.caption = earlier ? _ ("After") : NULL;
  if (!earlier)
    {
      fit_duration (self);
      return;
    }
  earlier->partner = self;
  earlier->is_earlier = TRUE;
  earlier->scene.overview_height = 0;
  earlier->scene.caption = _ ("Before");
  earlier->wanted_header_width = self->wanted_header_width;
  sl_timeline_line_up (self, 0);
  if (shows_all)
    sl_motion_reset (self->motion,
                     sl_viewport_of ((SlRange){ 0, sl_timeline_duration (self) }, sl_timeline_duration (self)));
}

typedef struct
{
  const SlTrace *trace;
  SlTrace *other;
  SlSpanRef span, counterpart;
} Search;

static gboolean
run_search (gpointer data, SlJob *job, GError **error)
{
  Search *search = data;

  return search->counterpart != SL_NO_SPAN
         || sl_span_find_counterpart (search->trace, search->span, search->other, &search->counterpart, job, error);
}

static void
finish_search (gpointer owner, gpointer data)
{
  SlTimeline *self = owner;
  const Search *search = data;

  if (!self->partner || sl_document_get_trace (self->document) != search->trace
      || sl_document_get_trace (self->partner->document) != search->other)
    return;
  sl_timeline_line_up (self, sl_trace_span (search->other, search->counterpart).start
                                 - sl_trace_span (search->trace, search->span).start);

  SlPlace place = self->partner->layout ? sl_layout_locate (self->partner->layout, search->counterpart) : SL_NOWHERE;
  if (place.entry != SL_NONE)
    sl_timeline_reveal_entry (self->partner, place.entry);
}

static void
free_search (gpointer data)
{
  sl_trace_unref (((Search *) data)->other);
  g_free (data);
}

void
sl_timeline_line_up_at_selection (SlTimeline *self)
{
  static const SlWork work = { run_search, finish_search, free_search };
  SlDocument *own = self->document, *other = self->partner->document;
  Search search = { sl_document_get_trace (own), sl_trace_ref (sl_document_get_trace (other)),
                    sl_document_get_selection (own), sl_document_get_selection (other) };

  sl_runner_start (self->aligner, &work, g_memdup2 (&search, sizeof search));
}
