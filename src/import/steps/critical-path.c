#include "import/steps/critical-path.h"

typedef struct
{
  const SlSteps *steps;
  const SlGraph *waiting;
  const uint32_t *order;
  uint32_t n_sorted;
  int64_t *until;     /* the longest chain that ends with each step */
  uint32_t *blockers; /* the step before it on that chain */
} Chains;

static int64_t
length_of (const Chains *chains, uint32_t step)
{
  return chains->steps->steps.items[step].end - chains->steps->steps.items[step].start;
}

/* `other` may be SL_NONE. */
static gboolean
holds_up_more (const Chains *chains, uint32_t step, uint32_t other)
{
  if (other == SL_NONE)
    return TRUE;
  if (chains->steps->known == SL_NEEDS_ALL && chains->until[step] != chains->until[other])
    return chains->until[step] > chains->until[other];
  return chains->steps->steps.items[step].end >= chains->steps->steps.items[other].end;
}

/* Gives the step that the path ends with. */
static uint32_t
go_forwards (const Chains *chains)
{
  uint32_t last = SL_NONE;

  for (uint32_t place = 0; place < chains->n_sorted; place++)
    {
      uint32_t step = chains->order[place], blocker = chains->blockers[step];

      chains->until[step] = length_of (chains, step) + (blocker == SL_NONE ? 0 : chains->until[blocker]);
      last = holds_up_more (chains, step, last) ? step : last;
      for (uint32_t i = chains->waiting->starts[step]; i < chains->waiting->starts[step + 1]; i++)
        if (holds_up_more (chains, step, chains->blockers[chains->waiting->neighbours[i]]))
          chains->blockers[chains->waiting->neighbours[i]] = step;
    }
  return last;
}

static void
find_slack (const Chains *chains, int64_t longest, SlCriticalPath *path)
{
  sl_autofree int64_t *from = sl_new0 (int64_t, chains->waiting->n_nodes); /* the longest chain that starts with each */

  for (uint32_t place = chains->n_sorted; place-- > 0;)
    {
      uint32_t step = chains->order[place];

      for (uint32_t i = chains->waiting->starts[step]; i < chains->waiting->starts[step + 1]; i++)
        from[step] = MAX (from[step], from[chains->waiting->neighbours[i]]);
      path->slack[step] = longest - chains->until[step] - from[step];
      path->is_sorted[step] = TRUE;
      from[step] += length_of (chains, step);
    }
}

static uint32_t *
new_nones (uint32_t n)
{
  return memset (sl_new (uint32_t, n + 1), 0xFF, (n + 1) * sizeof (uint32_t));
}

SlCriticalPath
sl_critical_path_new (const SlSteps *steps)
{
  uint32_t n = (uint32_t) steps->steps.len;
  SlCriticalPath path = { sl_new0 (uint8_t, n), sl_new0 (uint8_t, n), new_nones (n), sl_new0 (int64_t, n) };
  g_auto (SlGraph) waiting = sl_graph_new (n, &steps->needs, FALSE);
  sl_autofree uint32_t *order = sl_new (uint32_t, n), *blockers = new_nones (n);
  sl_autofree int64_t *until = sl_new0 (int64_t, n);
  const Chains chains = { steps, &waiting, order, sl_graph_sort (&waiting, order), until, blockers };
  uint32_t last = go_forwards (&chains);

  path.has_cycle = chains.n_sorted < n;
  if (last == SL_NONE || steps->known == SL_NEEDS_UNKNOWN)
    return path;
  find_slack (&chains, until[last], &path);
  for (uint32_t step = last, next = SL_NONE; step != SL_NONE; step = blockers[step])
    if (!steps->steps.items[step].is_join)
      {
        path.is_on[step] = TRUE;
        path.next[step] = next;
        next = step;
      }
  return path;
}

void
sl_critical_path_clear (SlCriticalPath *path)
{
  sl_free (path->is_on);
  sl_free (path->is_sorted);
  sl_free (path->next);
  sl_free (path->slack);
}
