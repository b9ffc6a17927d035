/* Pairs async events within each id, and lays their spans out in lanes: one for each process and outermost name. */
#include "import/stages.h"

/* A lane's spans keep the depth that they have within their id, and `root` numbers their outermost span. */
typedef struct
{
  SlBuilder *builder;
  SlPairer *pairer;
  SlInterner *lane_index;
  SL_ARRAY (SlLooseArray) lane_spans;
  uint32_t n_roots;

  /* Of the id at hand. */
  SL_ARRAY (uint32_t) events, leftovers, span_lanes;
  SL_ARRAY (SlMark) marks;
  SlLooseArray spans;
} Lanes;

static const SlAsyncEvent *
event_at (const Lanes *lanes, uint32_t index)
{
  return &lanes->builder->async.items[index];
}

static uint32_t
process_of (const SlBuilder *builder, uint32_t thread)
{
  return builder->threads.items[thread].info.process;
}

static uint32_t
lane_for (Lanes *lanes, uint32_t thread, uint32_t name)
{
  SlBuilder *builder = lanes->builder;
  const uint32_t key[] = { process_of (builder, thread), builder->trace->names.items[name].name_text };
  uint32_t lane = sl_interner_add (lanes->lane_index, (SlText){ (const char *) key, sizeof key }) - 1;

  if (lane == builder->lanes.len)
    {
      *sl_array_add (&builder->lanes) = (SlDraftLane){ key[0], key[1] };
      *sl_array_add (&lanes->lane_spans) = (SlLooseArray){ 0 };
    }
  return lane;
}

/* Of two spans with the same times, the one that is closed later in the file is the parent. That is the outer one of
 * nested pairs, and the later one of adjacent pairs. */
static void
add_span (Lanes *lanes, uint32_t begin_index, uint32_t end_index)
{
  const SlAsyncEvent *begin = event_at (lanes, begin_index);
  SlLoose loose = { .span = { begin->time, lanes->builder->end, begin->name, TRUE, begin->args },
                    .cpu = -1,
                    .thread = begin->thread,
                    .rank = begin_index,
                    .closing = UINT32_MAX - begin_index };

  if (end_index != SL_NONE)
    {
      loose.span.end = event_at (lanes, end_index)->time;
      loose.span.unfinished = event_at (lanes, end_index)->unfinished;
      loose.span.args = sl_builder_merge_args (lanes->builder, begin->args, event_at (lanes, end_index)->args);
      loose.rank = UINT32_MAX - end_index;
    }
  if (loose.span.unfinished)
    sl_builder_note (lanes->builder, SL_NOTE_UNFINISHED, sl_place_on_thread (begin->thread, begin->time), NULL);
  *sl_array_add (&lanes->spans) = loose;
}

/* Unless this is their `last_chance`, events that find no partner become leftovers. */
static void
pair_events (Lanes *lanes, const uint32_t *events, uint32_t n, gboolean last_chance)
{
  lanes->marks.len = 0;
  for (uint32_t i = 0; i < n; i++)
    {
      const SlAsyncEvent *event = event_at (lanes, events[i]);
      *sl_array_add (&lanes->marks) = (SlMark){ event->time, event->name, event->step == SL_ASYNC_END };
    }
  sl_pair_marks (lanes->pairer, lanes->marks.items, n, TRUE);

  for (uint32_t i = 0; i < n; i++)
    {
      const SlAsyncEvent *event = event_at (lanes, events[i]);
      uint32_t partner = lanes->pairer->partners.items[i];
      if (partner == SL_NONE && !last_chance)
        *sl_array_add (&lanes->leftovers) = events[i];
      else if (event->step == SL_ASYNC_BEGIN)
        add_span (lanes, events[i], partner == SL_NONE ? SL_NONE : events[partner]);
      else if (partner == SL_NONE)
        sl_builder_note (lanes->builder, SL_NOTE_UNMATCHED_END, sl_place_on_thread (event->thread, event->time), NULL);
    }
}

static uint32_t
claimant (const Lanes *lanes, uint32_t event)
{
  return event_at (lanes, event)->crosses_processes ? 0 : process_of (lanes->builder, event_at (lanes, event)->thread);
}

static gint
compare_indexes (gconstpointer a, gconstpointer b)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

static gint
compare_claimants (gconstpointer a, gconstpointer b, gpointer data)
{
  uint32_t first = claimant (data, *(const uint32_t *) a), second = claimant (data, *(const uint32_t *) b);

  return first != second ? compare_indexes (&first, &second) : compare_indexes (a, b);
}

/* Flows that start or end at the event need to know. */
static void
record_lane (const Lanes *lanes, uint32_t event, uint32_t lane)
{
  if (lanes->builder->async_lanes && event != SL_NONE)
    lanes->builder->async_lanes[event] = lane;
}

static void
place_instant (Lanes *lanes, const SlAsyncEvent *event)
{
  const SlLoose *spans = lanes->spans.items;
  uint64_t low = 0, high = lanes->spans.len;
  SlPackedSpan instant = { event->time, event->time, event->name, FALSE, event->args };

  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(spans[middle].span.start <= event->time ? &low : &high) = middle;
    }
  if (high > 0 && lanes->builder->trace->names.items[event->name].name_text == 0)
    instant.name = spans[spans[low].span.end >= event->time ? low : spans[low].root].span.name;

  uint32_t lane = high > 0 ? lanes->span_lanes.items[low] : lane_for (lanes, event->thread, event->name);
  SlDraftRow *row = &lanes->builder->lanes.items[lane].instants;
  sl_draft_row_add (row, instant, -1);
  *sl_array_add (&row->threads) = event->thread;
  record_lane (lanes, (uint32_t) (event - lanes->builder->async.items), lane);
}

/* Nests the spans at hand among themselves, and hands each tree to the lane of its root. */
static void
assign_lanes (Lanes *lanes)
{
  SlLoose *spans = lanes->spans.items;

  sl_loose_sort (spans, lanes->spans.len);
  sl_nest (spans, lanes->spans.len, (SlNestRules){ 0 });
  lanes->span_lanes.len = 0;
  for (uint64_t i = 0; i < lanes->spans.len; i++)
    {
      uint32_t lane = spans[i].depth == 0 ? lane_for (lanes, spans[i].thread, spans[i].span.name)
                                          : lanes->span_lanes.items[spans[i].root];
      SlLoose *copy = sl_array_add (&lanes->lane_spans.items[lane]);
      *sl_array_add (&lanes->span_lanes) = lane;
      record_lane (lanes, UINT32_MAX - spans[i].closing, lane);
      record_lane (lanes, spans[i].rank > INT32_MAX ? UINT32_MAX - spans[i].rank : SL_NONE, lane);
      *copy = spans[i];
      copy->root += lanes->n_roots;
    }
  lanes->n_roots += (uint32_t) lanes->spans.len;
}

static void
build_group (Lanes *lanes, const uint32_t *events, uint32_t n, gboolean last_chance)
{
  lanes->events.len = lanes->spans.len = 0;
  for (uint32_t i = 0; i < n; i++)
    if (event_at (lanes, events[i])->step != SL_ASYNC_INSTANT)
      *sl_array_add (&lanes->events) = events[i];
  pair_events (lanes, lanes->events.items, (uint32_t) lanes->events.len, last_chance);
  assign_lanes (lanes);
  for (uint32_t i = 0; i < n; i++)
    {
      if (event_at (lanes, events[i])->step != SL_ASYNC_INSTANT)
        continue;
      if (last_chance || lanes->spans.len > 0)
        place_instant (lanes, event_at (lanes, events[i]));
      else
        *sl_array_add (&lanes->leftovers) = events[i];
    }
}

/* Each process pairs what it can of an id's events. What is left over is then paired across processes. */
static void
build_id (Lanes *lanes, uint32_t *events, uint32_t n)
{
  uint32_t same = 1;

  while (same < n && claimant (lanes, events[same]) == claimant (lanes, events[0]))
    same++;
  if (same == n)
    {
      build_group (lanes, events, n, TRUE);
      return;
    }

  lanes->leftovers.len = 0;
  qsort_r (events, n, sizeof *events, compare_claimants, lanes);
  for (uint32_t from = 0, to = 1; from < n; to++)
    if (to == n || claimant (lanes, events[to]) != claimant (lanes, events[from]))
      {
        build_group (lanes, events + from, to - from, FALSE);
        from = to;
      }
  if (lanes->leftovers.len == 0)
    return;
  qsort (lanes->leftovers.items, lanes->leftovers.len, sizeof (uint32_t), compare_indexes);
  build_group (lanes, lanes->leftovers.items, (uint32_t) lanes->leftovers.len, TRUE);
}

/* A counting sort brings each id's events together, in file order. */
static void
build_ids (Lanes *lanes)
{
  uint32_t n = (uint32_t) lanes->builder->async.len, n_ids = 0;

  for (uint32_t i = 0; i < n; i++)
    n_ids = MAX (n_ids, event_at (lanes, i)->id + 1);

  g_autofree uint32_t *ends = sl_new0 (uint32_t, n_ids + 1);
  g_autofree uint32_t *events = sl_new (uint32_t, n);
  for (uint32_t i = 0; i < n; i++)
    ends[event_at (lanes, i)->id + 1]++;
  for (uint32_t id = 0; id < n_ids; id++)
    ends[id + 1] += ends[id];
  for (uint32_t i = 0; i < n; i++)
    events[ends[event_at (lanes, i)->id]++] = i;
  for (uint32_t id = 0, from = 0; id < n_ids && sl_build_may_go_on (lanes->builder, id); from = ends[id++])
    if (from < ends[id])
      build_id (lanes, events + from, ends[id] - from);
}

static gboolean
nests_by_time (const SlLooseArray *spans)
{
  SL_ARRAY (int64_t) open_ends = { 0 };
  gboolean nests = TRUE;

  for (uint64_t i = 0; i < spans->len && nests; i++)
    {
      while (open_ends.len > 0 && *sl_array_last (&open_ends) <= spans->items[i].span.start)
        open_ends.len--;
      nests = open_ends.len == 0 || spans->items[i].span.end <= *sl_array_last (&open_ends);
      *sl_array_add (&open_ends) = spans->items[i].span.end;
    }
  sl_array_clear (&open_ends);
  return nests;
}

static void
lay_out (SlBuilder *builder, SlLooseArray *spans, uint32_t *root_stacks)
{
  sl_loose_sort (spans->items, spans->len);
  if (builder->lanes_are_stacks || nests_by_time (spans))
    {
      if (sl_nest (spans->items, spans->len, (SlNestRules){ 0 }) > 1)
        sl_build_note_overlaps (builder, spans->items, spans->len);
      return;
    }
  sl_pack_roots (spans->items, spans->len);
  for (SlLoose *loose = spans->items; loose < spans->items + spans->len; loose++)
    if (loose->depth == 0)
      root_stacks[loose->root] = loose->stack;
    else
      loose->stack = root_stacks[loose->root];
}

void
sl_build_lanes (SlBuilder *builder, SlPairer *pairer)
{
  if (builder->async.len == 0 || !sl_builder_reserve (builder, builder->async.len * SL_BYTES_TO_NEST))
    return;

  g_autoptr (SlInterner) lane_index = sl_interner_new ();
  Lanes lanes = { builder, pairer, lane_index };

  if (builder->flow_points.len > 0)
    builder->async_lanes = memset (sl_new (uint32_t, builder->async.len), 0xFF, builder->async.len * sizeof (uint32_t));
  build_ids (&lanes);
  sl_array_clear (&builder->async);
  sl_array_clear (&lanes.events);
  sl_array_clear (&lanes.leftovers);
  sl_array_clear (&lanes.span_lanes);
  sl_array_clear (&lanes.marks);
  sl_array_clear (&lanes.spans);

  g_autofree uint32_t *root_stacks = sl_new (uint32_t, lanes.n_roots);
  for (uint64_t lane = 0; lane < lanes.lane_spans.len; lane++)
    {
      SlLooseArray *spans = &lanes.lane_spans.items[lane];
      if (sl_builder_reserve (builder, spans->len * sizeof (SlLoose)))
        {
          lay_out (builder, spans, root_stacks);
          sl_build_rows (builder, spans->items, spans->len, TRUE, &builder->lanes.items[lane].stacks);
        }
      sl_array_clear (spans);
    }
  sl_array_clear (&lanes.lane_spans);
}
