/* Turns one thread's complete spans, begins and ends into stacks.
 *
 * Most producers write either a plain stack of begins and ends, or each span as it ends. Both go straight into rows.
 * Anything else is sorted and nested by time. */
#include "import/stages.h"

enum
{
  MARKS_PER_RELEASE = 1 << 18,
};

typedef struct
{
  SlBuilder *builder;
  SlDraftThread *thread;
  uint32_t index;
  SlPairer *pairer;
  SlLooseArray loose;
} Work;

static void
note (const Work *work, SlNoteCode code, int64_t time)
{
  sl_builder_note (work->builder, code, sl_place_on_thread (work->index, time), NULL);
}

static inline int64_t
cpu_between (const SlDraftThread *thread, uint32_t begin, uint32_t end)
{
  if (MAX (begin, end) >= thread->mark_cpu.len)
    return -1;

  int64_t before = thread->mark_cpu.items[begin], after = thread->mark_cpu.items[end];
  return before == SL_NO_TIME || after == SL_NO_TIME ? -1 : after - before;
}

static inline SlPackedSpan
span_of (const Work *work, uint32_t begin, uint32_t end)
{
  const SlMark *marks = work->thread->marks.items;

  if (end == SL_NONE)
    return (SlPackedSpan){ marks[begin].time, work->builder->end, marks[begin].name, TRUE, marks[begin].args };
  return (SlPackedSpan){ marks[begin].time, marks[end].time, marks[begin].name, FALSE,
                         sl_builder_merge_args (work->builder, marks[begin].args, marks[end].args) };
}

static void
note_unpaired (const Work *work)
{
  for (uint32_t i = 0; i < work->thread->marks.len; i++)
    if (work->pairer->partners.items[i] == SL_NONE)
      note (work, work->thread->marks.items[i].is_end ? SL_NOTE_UNMATCHED_END : SL_NOTE_UNFINISHED,
            work->thread->marks.items[i].time);
}

static void
stack_marks (const Work *work)
{
  SlStack *stack = sl_stacks_at (&work->thread->stacks, 0);
  uint32_t depth = 0;

  for (uint32_t step = 0; step < work->thread->marks.len && sl_build_may_go_on (work->builder, step); step++)
    {
      uint32_t mark = sl_pairer_mark (work->pairer, step), partner = work->pairer->partners.items[mark];
      if (work->thread->marks.items[mark].is_end)
        depth -= partner != SL_NONE;
      else
        sl_draft_row_add (sl_stack_row (stack, depth++), span_of (work, mark, partner),
                          cpu_between (work->thread, mark, partner));
      /* The marks go as the rows grow. */
      if (work->pairer->order.len == 0 && step % MARKS_PER_RELEASE == 0)
        sl_memory_forget (work->thread->marks.items, step * sizeof (SlMark));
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

  for (uint32_t step = 0; step < work->thread->marks.len && !work->builder->failed; step++)
    {
      uint32_t mark = sl_pairer_mark (work->pairer, step), partner = work->pairer->partners.items[mark];
      if (work->thread->marks.items[mark].is_end)
        continue;

      SlPackedSpan span = span_of (work, mark, partner);
      while (open_ends.len > 0 && *sl_array_last (&open_ends) <= span.start)
        open_ends.len--;
      if (span.unfinished && open_ends.len > 0)
        span.end = *sl_array_last (&open_ends);
      *sl_array_add (&open_ends) = span.end;
      add_loose (work, span, cpu_between (work->thread, mark, partner), work->loose.len,
                 MIN (partner, SL_COMPLETE - 1));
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
  const uint64_t step = 1 << 16;
  SlDraftRow *row = &work->thread->spans;
  SlStack *stack = sl_stacks_at (&work->thread->stacks, 0);

  if (row->cpu.len > 0)
    sl_draft_row_pad_cpu (row);
  for (uint64_t to = row->spans.len, from; to > 0; to = from)
    {
      from = to - MIN (to, step);
      if (!sl_builder_reserve (work->builder, 0)
          || sl_stack_add_backwards (stack, row->spans.items + from, row->cpu.len ? row->cpu.items + from : NULL,
                                     to - from)
                 > 0)
        {
          sl_stacks_clear (&work->thread->stacks);
          return FALSE;
        }
    }
  return TRUE;
}

static void
loosen_row (Work *work, SlDraftRow *row, gboolean children_first)
{
  uint64_t first_rank = work->loose.len, n = row->spans.len;

  for (uint64_t i = 0; i < n; i++)
    {
      SlPackedSpan span = row->spans.items[i];
      if (span.unfinished)
        {
          span.end = MIN (span.end, work->builder->end);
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
      if (span->start % 1000 != 0 || (span->end % 1000 != 0 && !span->unfinished))
        return 1;
    }
  return 1000;
}

void
sl_build_rows (SlBuilder *builder, const SlLoose *spans, uint64_t n, gboolean with_threads, SlStacks *stacks)
{
  for (uint64_t i = 0; i < n && sl_build_may_go_on (builder, i); i++)
    {
      SlDraftRow *row = sl_stack_row (sl_stacks_at (stacks, spans[i].stack), spans[i].depth);
      sl_draft_row_add (row, spans[i].span, spans[i].cpu);
      if (with_threads)
        *sl_array_add (&row->threads) = spans[i].thread;
    }
}

void
sl_build_note_overlaps (SlBuilder *builder, const SlLoose *spans, uint64_t n)
{
  for (uint64_t i = 0; i < n; i++)
    if (spans[i].stack > 0 && spans[i].depth == 0)
      sl_builder_note (builder, SL_NOTE_OVERLAP, sl_place_on_thread (spans[i].thread, spans[i].span.start), NULL);
}

static void
nest_by_time (Work *work, gboolean children_first)
{
  SlDraftThread *thread = work->thread;
  SlStack *begun = sl_stacks_at (&thread->stacks, 0);
  uint64_t most = sl_stack_count (begun) + thread->spans.spans.len + thread->marks.len;

  if (!sl_builder_reserve (work->builder, most * SL_BYTES_TO_NEST))
    return;
  for (uint64_t depth = 0; depth < begun->rows.len; depth++)
    loosen_row (work, &begun->rows.items[depth], FALSE);
  loosen_row (work, &begun->empties, begun->backwards);
  sl_stacks_clear (&thread->stacks);
  loosen_marks (work);
  loosen_row (work, &thread->spans, children_first);

  SlLoose *spans = work->loose.items;
  if (!sl_builder_reserve (work->builder, work->loose.len * sizeof (SlLoose)))
    return;
  sl_loose_sort (spans, work->loose.len);
  if (sl_nest (spans, work->loose.len, (SlNestRules){ work->builder->exact ? 0 : clock_tick (&work->loose), TRUE }) > 1)
    sl_build_note_overlaps (work->builder, spans, work->loose.len);
  sl_build_rows (work->builder, spans, work->loose.len, FALSE, &thread->stacks);
}

void
sl_build_thread (SlBuilder *builder, uint32_t thread, SlPairer *pairer)
{
  Work work = { builder, &builder->threads.items[thread], thread, pairer };
  uint64_t n_marks = work.thread->marks.len, n_spans = work.thread->spans.spans.len;
  gboolean untouched = work.thread->stacks.len == 0;

  if ((n_marks + n_spans == 0 && !work.thread->out_of_order)
      || !sl_builder_reserve (builder, sl_pair_bytes (work.thread->marks.items, (uint32_t) n_marks)))
    return;
  sl_pair_marks (pairer, work.thread->marks.items, (uint32_t) n_marks, TRUE);
  note_unpaired (&work);

  gboolean children_first = !builder->exact && has_children_first (&work.thread->spans);
  if (untouched && n_spans == 0 && pairer->is_stack)
    stack_marks (&work);
  else if (!(untouched && n_marks == 0 && children_first && !work.thread->has_unfinished && stack_backwards (&work)))
    nest_by_time (&work, children_first);

  sl_array_clear (&work.loose);
  sl_array_clear (&work.thread->marks);
  sl_array_clear (&work.thread->mark_cpu);
  sl_draft_row_clear (&work.thread->spans);
}

void
sl_build_empties (SlBuilder *builder, uint32_t thread)
{
  SlStacks *stacks = &builder->threads.items[thread].stacks;

  if (stacks->len > 0 && sl_builder_reserve (builder, stacks->items[0].empties.spans.len * SL_BYTES_TO_NEST))
    sl_stack_settle (&stacks->items[0]);
}
