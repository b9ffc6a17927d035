/* A value's id is its index in a table, so a span costs no search. The table holds the sums of one slice, which cannot
 * overflow, and durations wait there until there are enough to add up in one loop. */
#include "query/aggregate/few-groups.h"

enum
{
  MOST_VALUES = 4096,
  MOST_WAITING = 64,
};

/* Those of the usual span lie in one cache line. All zeroes is unused. */
typedef struct
{
  uint64_t self; /* it wraps only for the spans that do not pass */
  int64_t total;
  int64_t covered_to; /* the end of the outermost span so far */
  int64_t to_beat;    /* a span takes the usual way if it is shorter, so the longest never does */
  uint32_t n_waiting;
  uint32_t group; /* its index in the set, plus one */
} Sums;

struct SlFewGroups
{
  const SlGroupQuery *query;
  SlGroupSet *set;
  uint32_t n_values;
  SlKind kind;
  Sums *sums; /* by value, and then one for the spans that do not pass */
  uint32_t (*waiting)[MOST_WAITING];
  SL_ARRAY (uint32_t) used; /* values */
};

SlFewGroups *
sl_few_groups_new (const SlGroupQuery *query, SlGroupSet *set)
{
  if (query->classify || query->n_keys != 1 || query->n_fixed > 0 || sl_key_values_count (query->keys[0]) > MOST_VALUES)
    return NULL;

  uint32_t n_values = sl_key_values_count (query->keys[0]);
  SlFewGroups few = { query, set, n_values, .sums = g_new0 (Sums, n_values + 1) };
  few.waiting = g_malloc_n (n_values, sizeof *few.waiting);
  return g_memdup2 (&few, sizeof few);
}

void
sl_few_groups_free (SlFewGroups *few)
{
  g_free (few->sums);
  g_free (few->waiting);
  sl_array_clear (&few->used);
  g_free (few);
}

static SlGroup *
group_of (SlFewGroups *few, uint32_t value)
{
  Sums *sums = &few->sums[value];

  if (sums->group == 0)
    {
      SlWide code = (uint64_t) few->kind * few->n_values + value;
      const SlGroup *group = sl_group_set_find (few->set, code, sl_group_hash (code), UINT64_MAX);

      sums->group = 1 + (uint32_t) (((const uint8_t *) group - few->set->bytes) / few->set->group_size);
      *sl_array_add (&few->used) = value;
    }
  return sl_group_set_at (few->set, sums->group - 1);
}

static void
add_waiting (SlFewGroups *few, uint32_t value)
{
  sl_durations_add_short (&group_of (few, value)->durations, few->waiting[value], few->sums[value].n_waiting);
  few->sums[value].n_waiting = 0;
}

/* `duration` is −1 if another slice counts the span. */
static void
add_unusual (SlFewGroups *few, uint32_t value, SlSpanRef ref, int64_t duration, gboolean unfinished)
{
  SlGroup *group = group_of (few, value);

  if (duration < 0)
    return;
  if (sl_group_is_outdone (group, duration, ref))
    group->longest = ref;
  group->durations.spread->unfinished += unfinished;
  sl_durations_add (&group->durations, duration);
  few->sums[value].to_beat = MIN (group->durations.max, UINT32_MAX);
}

static void
finish_slice (SlFewGroups *few)
{
  for (uint64_t i = 0; i < few->used.len; i++)
    {
      uint32_t value = few->used.items[i];
      SlGroup *group = group_of (few, value);

      add_waiting (few, value);
      group->self = sl_time_add (group->self, (int64_t) few->sums[value].self);
      group->total = sl_time_add (group->total, few->sums[value].total);
      few->sums[value] = (Sums){ 0 };
    }
  few->used.len = 0;
  few->sums[few->n_values] = (Sums){ 0 };
}

/* `by_name` is a constant, so that the commonest key gets a loop of its own. */
G_ALWAYS_INLINE static inline void
add_spans (SlFewGroups *few, SlWalk *walk, gboolean by_name)
{
  const SlKeyValues *key = few->query->keys[0];
  const uint32_t *of_names = key->ids;
  Sums *all = few->sums, *not_passing = all + few->n_values;
  g_autofree Sums **open = g_new (Sums *, walk->slice.n_rows + 1); /* by depth, after a spare one */

  open[0] = not_passing;
  for (SlVisit visit; sl_walk_step (walk, &visit);)
    {
      open[visit.depth]->self -= (uint64_t) visit.time;
      open[visit.depth + 1] = not_passing;
      if (!visit.passes)
        continue;

      uint32_t value = by_name ? of_names[visit.span.name] : sl_key_values_of_span (key, visit.ref, visit.span);
      Sums *sums = open[visit.depth + 1] = &all[value];
      sums->self += visit.time;
      sums->total += visit.time & -(int64_t) (sums->covered_to <= visit.span.start);
      sums->covered_to = MAX (sums->covered_to, visit.span.end);
      if (G_UNLIKELY (visit.end - visit.start >= sums->to_beat || !visit.first || visit.span.unfinished))
        add_unusual (few, value, visit.ref, visit.first ? visit.end - visit.start : -1, visit.span.unfinished);
      else
        {
          few->waiting[value][sums->n_waiting++] = (uint32_t) (visit.end - visit.start);
          if (G_UNLIKELY (sums->n_waiting == MOST_WAITING))
            add_waiting (few, value);
        }
    }
}

void
sl_few_groups_add (SlFewGroups *few, const SlSlice *slice, SlJob *job)
{
  g_auto (SlWalk) walk;

  few->kind = few->query->scope->trace->rows.items[slice->top_row].kind;
  sl_walk_init (&walk, few->query->scope, slice, job);
  if (few->query->keys[0]->keyed_by == SL_KEYED_BY_NAME)
    add_spans (few, &walk, TRUE);
  else
    add_spans (few, &walk, FALSE);
  finish_slice (few);
}
