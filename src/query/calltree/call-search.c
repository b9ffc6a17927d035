#include "query/calltree/call-search.h"

#include "base/parallel.h"
#include "query/scope/walk.h"

enum
{
  LABELS_PER_TASK = 2048,
};

typedef struct
{
  const SlInterner *labels;
  const char *folded;
  SlJob *job;
  uint8_t *matches;
} Search;

static void
search_labels (uint64_t task, uint32_t worker, gpointer data)
{
  const Search *search = data;
  uint64_t end = MIN ((task + 1) * LABELS_PER_TASK, sl_interner_count (search->labels));

  for (uint64_t label = task * LABELS_PER_TASK; label < end && !sl_job_cancelled (search->job); label++)
    {
      const char *text = sl_interner_get (search->labels, (uint32_t) label).bytes;
      g_autofree char *folded = g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);

      search->matches[label] = strstr (folded, search->folded) != NULL;
    }
}

static uint8_t *
spread_over_nodes (const SlCallTree *tree, const uint8_t *label_matches)
{
  uint8_t *found = sl_new0 (uint8_t, tree->n_nodes);

  for (uint32_t node = 1; node < tree->n_nodes; node++)
    found[node] = (label_matches[tree->nodes[node].label] ? SL_FOUND_HERE : 0)
                  | (found[tree->nodes[node].parent] ? SL_FOUND_ABOVE : 0);
  for (uint32_t node = tree->n_nodes - 1; node > 0; node--)
    if (found[node] & (SL_FOUND_HERE | SL_FOUND_BELOW))
      found[tree->nodes[node].parent] |= SL_FOUND_BELOW;
  return found;
}

uint8_t *
sl_call_tree_search (const SlCallTree *tree, const char *text, int64_t *matched, SlJob *job, GError **error)
{
  uint64_t n_labels = sl_interner_count (tree->labels);
  g_autofree char *folded = g_utf8_casefold (text, -1);
  sl_autofree uint8_t *matches = sl_new0 (uint8_t, n_labels);
  Search search = { tree->labels, folded, job, matches };

  sl_parallel_for ((n_labels + LABELS_PER_TASK - 1) / LABELS_PER_TASK, search_labels, &search);
  if (!sl_job_reserve (job, tree->n_nodes, error))
    return NULL;

  uint8_t *found = spread_over_nodes (tree, matches);
  *matched = 0;
  for (uint32_t node = 1; node < tree->n_nodes; node++)
    if (sl_found_is_outermost (found[node]))
      *matched = sl_time_add (*matched, tree->nodes[node].total);
  return found;
}

uint8_t *
sl_call_tree_find_label (const SlCallTree *tree, const char *label)
{
  sl_autofree uint8_t *matches = sl_new0 (uint8_t, sl_interner_count (tree->labels));
  uint32_t id;

  if (sl_interner_find (tree->labels, sl_text (label), &id))
    matches[id] = TRUE;
  return spread_over_nodes (tree, matches);
}
