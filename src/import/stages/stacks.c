/* Turns one track's complete spans, begins and ends into stacks.
 *
 * Most producers write a plain stack of begins and ends, each span as it ends, or spans that do not nest. These go
 * straight into rows. Anything else is sorted and nested by time. */
#include "import/stages/stages.h"

enum
{
  MARKS_PER_RELEASE = 1 << 18,
};

typedef struct
{
  SlSink *sink;
  SlDraftTrack *track;
  uint32_t index;
  SlPairer *pairer;
  SlLooseArray loose;
} Work;

static void
note (const Work *work, SlNoteCode code, int64_t time)
{
  sl_sink_note (work->sink, code, sl_place_on_track (work->index, time), NULL);
}

static inline int64_t
cpu_between (const SlDraftTrack *track, uint32_t begin, uint32_t end)
{
  if (MAX (begin, end) >= track->mark_cpu.len)
    return -1;

  int64_t before = track->mark_cpu.items[begin], after = track->mark_cpu.items[end];
  return before == SL_NO_TIME || after == SL_NO_TIME ? -1 : after - before;
}

static inline SlPackedSpan
span_of (const Work *work, uint32_t begin, uint32_t end)
{
  const SlMark *marks = work->track->marks.items;

  if (end == SL_NONE)
    return (SlPackedSpan){ marks[begin].time, work->sink->end,
                           sl_label (marks[begin].name, marks[begin].args) | SL_UNFINISHED };
  return (SlPackedSpan){ marks[begin].time, marks[end].time,
                         sl_label (marks[begin].name,
                                   sl_sink_merge_args (work->sink, marks[begin].args, marks[end].args)) };
}

static void
note_unpaired (const Work *work)
{
  for (uint32_t i = 0; i < work->track->marks.len; i++)
    if (work->pairer->partners.items[i] == SL_NONE)
      note (work, work->track->marks.items[i].is_end ? SL_NOTE_UNMATCHED_END : SL_NOTE_UNFINISHED,
            work->track->marks.items[i].time);
}

static void
bind_mark_points (const Work *work)
{
  const SlMark *marks = work->track->marks.items;

  for (uint64_t i = 0; i < work->track->mark_points.len; i++)
    {
      uint32_t own = work->track->mark_points.items[i].event, partner = work->pairer->partners.items[own];
      SlFlowPoint *point = &work->sink->flow_points.items[work->track->mark_points.items[i].point];
      if (partner == SL_NONE)
        continue;

      const SlMark *begin = &marks[marks[own].is_end ? partner : own], *end = &marks[marks[own].is_end ? own : partner];
      point->binding = SL_BIND_OWN;
      point->span_time = begin->time;
      point->span_length = end->time - begin->time;
      point->name = point->span_name = begin->name;
    }
  sl_array_clear (&work->track->mark_points);
}

static void
forget_marks (const Work *work, uint64_t n)
{
  sl_memory_forget (work->track->marks.items, n * sizeof (SlMark));
  sl_memory_forget (work->pairer->partners.items, n * sizeof (uint32_t));
  sl_memory_forget (work->track->mark_cpu.items, MIN (n, work->track->mark_cpu.len) * sizeof (int64_t));
}

static void
stack_marks (const Work *work)
{
  SlStack *stack = sl_stacks_at (&work->track->stacks, 0);
  uint32_t depth = 0, highest = 0, forgotten = 0;

  for (uint32_t step = 0; step < work->track->marks.len && sl_stage_may_go_on (work->sink, step); step++)
    {
      uint32_t mark = sl_pairer_mark (work->pairer, step), partner = work->pairer->partners.items[mark];
      if (work->track->marks.items[mark].is_end)
        depth -= partner != SL_NONE;
      else
        sl_draft_row_add (sl_stack_row (stack, depth++), span_of (work, mark, partner),
                          cpu_between (work->track, mark, partner));
      /* The marks go as the rows grow, whenever those that have been taken are the first ones. */
      highest = MAX (highest, mark);
      if (highest == step && step - forgotten >= MARKS_PER_RELEASE)
        forget_marks (work, forgotten = step);
    }
}

static void
add_loose (Work *work, SlPackedSpan span, int64_t cpu, uint64_t rank, uint32_t closing)
{
  *sl_array_add (&work->loose)
      = (SlLoose){ .span = span, .cpu = cpu, .thread = work->index, .rank = (uint32_t) rank, .closing = closing };
}

/* An unfinished span gets the end of the span that was open when it began. Left at the trace's end, it would become
 * the parent of that span where both start together. */
static void
loosen_marks (Work *work)
{
  SL_ARRAY (int64_t) open_ends = { 0 };

  for (uint32_t step = 0; step < work->track->marks.len && !work->sink->failed; step++)
    {
      uint32_t mark = sl_pairer_mark (work->pairer, step), partner = work->pairer->partners.items[mark];
      if (work->track->marks.items[mark].is_end)
        continue;

      SlPackedSpan span = span_of (work, mark, partner);
      while (open_ends.len > 0 && *sl_array_last (&open_ends) <= span.start)
        open_ends.len--;
      if (sl_packed_unfinished (&span) && open_ends.len > 0)
        span.end = *sl_array_last (&open_ends);
      *sl_array_add (&open_ends) = span.end;
      add_loose (work, span, cpu_between (work->track, mark, partner), work->loose.len, MIN (partner, SL_COMPLETE - 1));
    }
  sl_array_clear (&open_ends);
}

static inline gboolean
is_strictly_inside (const SlPackedSpan *inner, const SlPackedSpan *outer)
{
  return outer->start <= inner->start && inner->end <= outer->end && inner->start < inner->end
         && (outer->start != inner->start || outer->end != inner->end);
}

/* Neighbours in the file vote. The first few thousand that do are enough. */
static gboolean
has_children_first (const SlDraftRow *row)
{
  const int64_t enough = 4096;
  int64_t votes = 0;

  for (uint64_t i = 1; i < row->spans.len && ABS (votes) < enough; i++)
    votes += is_strictly_inside (&row->spans.items[i - 1], &row->spans.items[i])
             - is_strictly_inside (&row->spans.items[i], &row->spans.items[i - 1]);
  return votes > 0;
}

static gboolean
stack_backwards (const Work *work)
{
  const uint64_t step = 1 << 13;
  SlDraftRow *row = &work->track->spans;
  SlStack *stack = sl_stacks_at (&work->track->stacks, 0);

  if (row->cpu.len > 0)
    sl_draft_row_pad_cpu (row);
  for (uint64_t to = row->spans.len, from; to > 0; to = from)
    {
      from = to - MIN (to, step);
      if (!sl_sink_reserve (work->sink, 0)
          || sl_stack_add_backwards (stack, row->spans.items + from, row->cpu.len ? row->cpu.items + from : NULL,
                                     to - from)
                 > 0)
        {
          sl_stacks_clear (&work->track->stacks);
          return FALSE;
        }
      if (row->cpu.len + stack->empties.spans.len == 0 && !work->sink->has_joins && stack->rows.len < step)
        sl_stack_pack (stack);
    }
  return TRUE;
}

/* Spans that follow each other are a row as they stand. */
static gboolean
stack_flat (const Work *work)
{
  SlDraftRow *row = &work->track->spans;
  int64_t last_end = INT64_MIN;

  for (const SlPackedSpan *span = row->spans.items; span < row->spans.items + row->spans.len; last_end = span++->end)
    if (span->start < last_end || span->start == span->end)
      return FALSE;
  *sl_stack_row (sl_stacks_at (&work->track->stacks, 0), 0) = *row;
  *row = (SlDraftRow){ 0 };
  return TRUE;
}

static void
loosen_row (Work *work, SlDraftRow *row, gboolean children_first)
{
  uint64_t first_rank = work->loose.len, n = row->spans.len;

  for (uint64_t i = 0; i < n; i++)
    {
      SlPackedSpan span = row->spans.items[i];
      if (sl_packed_unfinished (&span))
        {
          span.end = MIN (span.end, work->sink->end);
          note (work, SL_NOTE_UNFINISHED, span.start);
        }
      add_loose (work, span, sl_draft_row_cpu (row, i), first_rank + (children_first ? n - 1 - i : i), SL_COMPLETE);
    }
  sl_draft_row_clear (row);
}

static int64_t
clock_tick (const SlLooseArray *loose)
{
  for (uint64_t i = 0; i < loose->len; i++)
    {
      const SlPackedSpan *span = &loose->items[i].span;
      if (span->start % 1000 != 0 || (span->end % 1000 != 0 && !sl_packed_unfinished (span)))
        return 1;
    }
  return 1000;
}

void
sl_fill_stacks (SlSink *sink, const SlLoose *spans, uint64_t n, gboolean with_threads, SlStacks *stacks)
{
  for (uint64_t i = 0; i < n && sl_stage_may_go_on (sink, i); i++)
    {
      SlDraftRow *row = sl_stack_row (sl_stacks_at (stacks, spans[i].stack), spans[i].depth);
      sl_draft_row_add (row, spans[i].span, spans[i].cpu);
      if (with_threads)
        sl_draft_row_set_thread (row, spans[i].thread);
    }
}

void
sl_note_overlaps (SlSink *sink, const SlLoose *spans, uint64_t n)
{
  for (uint64_t i = 0; i < n; i++)
    if (spans[i].stack > 0 && spans[i].depth == 0)
      sl_sink_note (sink, SL_NOTE_OVERLAP, sl_place_on_track (spans[i].thread, spans[i].span.start), NULL);
}

static void
nest_by_time (Work *work, gboolean children_first)
{
  SlDraftTrack *track = work->track;
  SlStack *begun = sl_stacks_at (&track->stacks, 0);
  uint64_t most = sl_stack_count (begun) + track->spans.spans.len + track->marks.len;

  if (!sl_sink_reserve (work->sink, most * SL_BYTES_TO_NEST))
    return;
  for (uint64_t depth = 0; depth < begun->rows.len; depth++)
    loosen_row (work, &begun->rows.items[depth], FALSE);
  loosen_row (work, &begun->empties, begun->backwards);
  sl_stacks_clear (&track->stacks);
  loosen_marks (work);
  loosen_row (work, &track->spans, children_first);

  SlLoose *spans = work->loose.items;
  if (!sl_sink_reserve (work->sink, work->loose.len * sizeof (SlLoose)))
    return;
  sl_loose_sort (spans, work->loose.len);
  if (sl_nest (spans, work->loose.len,
               (SlNestRules){ work->sink->rules & SL_RULE_EXACT ? 0 : clock_tick (&work->loose), TRUE })
      > 1)
    sl_note_overlaps (work->sink, spans, work->loose.len);
  sl_fill_stacks (work->sink, spans, work->loose.len, FALSE, &track->stacks);
}

static void
nest_spans (Work *work)
{
  SlDraftTrack *track = work->track;
  uint64_t n_marks = track->marks.len, n_spans = track->spans.spans.len;
  gboolean untouched = track->stacks.len == 0, strict = (work->sink->rules & SL_RULE_PAIR_BY_TIME) != 0;

  if ((n_marks + n_spans == 0 && (untouched || !track->stacks.items[0].out_of_order))
      || !sl_sink_reserve (work->sink, sl_pair_bytes (track->marks.items, (uint32_t) n_marks, strict)))
    return;
  sl_pair_marks (work->pairer, track->marks.items, (uint32_t) n_marks, strict);
  note_unpaired (work);
  bind_mark_points (work);

  gboolean children_first = !(work->sink->rules & SL_RULE_EXACT) && has_children_first (&track->spans);
  if (untouched && n_spans == 0 && work->pairer->is_stack)
    stack_marks (work);
  else if (!untouched || n_marks > 0 || track->has_unfinished
           || !(children_first ? stack_backwards (work) : stack_flat (work)))
    nest_by_time (work, children_first);
}

static void
stack_singly (const Work *work)
{
  SlDraftTrack *track = work->track;

  for (uint32_t i = 0; i < track->spans.spans.len && sl_stage_may_go_on (work->sink, i); i++)
    {
      SlPackedSpan span = track->spans.spans.items[i];

      span.end = span.end == SL_MAX_TIME ? span.start : span.end;
      sl_draft_row_add (sl_stack_row (sl_stacks_at (&track->stacks, i), 0), span, -1);
    }
}

/* Only a stack that needs no more than to be sealed can stay packed. */
static void
unpack_if_needed (SlSink *sink, SlDraftTrack *track)
{
  SlStack *stack = track->stacks.items;

  if (stack && stack->backwards
      && (stack->empties.spans.len + track->spans.spans.len + track->marks.len > 0 || sink->has_joins)
      && sl_sink_reserve (sink, sl_stack_count (stack) * sizeof (SlPackedSpan)))
    sl_stack_unpack (stack);
}

void
sl_stage_spans (SlSink *sink, uint32_t track, SlPairer *pairer)
{
  Work work = { sink, &sink->tracks.items[track], track, pairer };
  SlStacks *stacks = &work.track->stacks;

  unpack_if_needed (sink, work.track);
  if (work.track->info.type == SL_TRACK_TOTALS)
    stack_singly (&work);
  else
    nest_spans (&work);
  sl_array_clear (&work.loose);
  sl_array_clear (&work.track->marks);
  sl_array_clear (&work.track->mark_cpu);
  sl_draft_row_clear (&work.track->spans);
  unpack_if_needed (sink, work.track);
  if (stacks->len > 0 && sl_sink_reserve (sink, stacks->items[0].empties.spans.len * SL_BYTES_TO_NEST))
    sl_stack_settle (&stacks->items[0]);
}
