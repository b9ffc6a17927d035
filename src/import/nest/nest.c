#include "import/nest/nest.h"

#include <string.h>

static inline gboolean
comes_before (const SlLoose *a, const SlLoose *b)
{
  if (a->span.start != b->span.start)
    return a->span.start < b->span.start;
  return a->span.end != b->span.end ? a->span.end > b->span.end : a->rank < b->rank;
}

static void
merge_runs (SlLoose *spans, uint64_t middle, uint64_t n, SlLoose *spare)
{
  uint64_t from = 0;

  while (!comes_before (&spans[middle], &spans[from]))
    from++;
  memcpy (spare, spans + from, (middle - from) * sizeof *spans);

  const SlLoose *left = spare, *left_end = spare + (middle - from), *right = spans + middle;
  for (SlLoose *out = spans + from; left < left_end; out++)
    *out = right < spans + n && comes_before (right, left) ? *right++ : *left++;
}

/* A merge sort that skips what is in order, as most of a trace is. qsort() took five times as long. */
void
sl_loose_sort (SlLoose *spans, uint64_t n)
{
  sl_autofree SlLoose *spare = NULL;

  for (uint64_t width = 1; width < n; width *= 2)
    for (uint64_t from = 0; from + width < n; from += 2 * width)
      if (comes_before (&spans[from + width], &spans[from + width - 1]))
        {
          spare = spare ? spare : sl_new (SlLoose, n);
          merge_runs (spans + from, width, MIN (2 * width, n - from), spare);
        }
}

typedef struct SlEnds
{
  int64_t lowest, highest;
} Ends;

static const Ends NO_ENDS = { INT64_MAX, INT64_MIN };

static void
update_node (SlEndTree *tree, uint32_t node)
{
  const Ends *left = &tree->nodes[2 * node], *right = left + 1;

  tree->nodes[node] = (Ends){ MIN (left->lowest, right->lowest), MAX (left->highest, right->highest) };
}

static void
widen (SlEndTree *tree)
{
  SlEndTree wider = { .width = MAX (1, 2 * tree->width) };

  wider.nodes = sl_new (Ends, 2 * wider.width);
  for (uint32_t i = 0; i < wider.width; i++)
    wider.nodes[wider.width + i] = i < tree->width ? tree->nodes[tree->width + i] : NO_ENDS;
  for (uint32_t node = wider.width - 1; node > 0; node--)
    update_node (&wider, node);
  sl_free (tree->nodes);
  *tree = wider;
}

static void
set_ends (SlEndTree *tree, uint32_t stack, Ends ends)
{
  while (stack >= tree->width)
    widen (tree);
  tree->nodes[tree->width + stack] = ends;
  for (uint32_t node = (tree->width + stack) / 2; node > 0; node /= 2)
    update_node (tree, node);
}

static uint32_t
first_ending_by (const SlEndTree *tree, int64_t time)
{
  uint32_t node = 1;

  if (tree->width == 0 || tree->nodes[1].lowest > time)
    return SL_NONE;
  while (node < tree->width)
    node = 2 * node + (tree->nodes[2 * node].lowest > time);
  return node - tree->width;
}

static uint32_t
first_reaching (const SlEndTree *tree, int64_t time)
{
  uint32_t node = 1;

  if (tree->width == 0 || tree->nodes[1].highest < time)
    return SL_NONE;
  while (node < tree->width)
    node = 2 * node + (tree->nodes[2 * node].highest < time);
  return node - tree->width;
}

uint32_t
sl_packer_place (SlPacker *packer, int64_t start, int64_t end)
{
  uint32_t stack = first_ending_by (&packer->ends, start);

  stack = stack == SL_NONE ? packer->n_stacks++ : stack;
  set_ends (&packer->ends, stack, (Ends){ end, end });
  return stack;
}

void
sl_packer_clear (SlPacker *packer)
{
  g_clear_pointer (&packer->ends.nodes, sl_free);
}

typedef struct
{
  SlLoose *spans;
  SlNestRules rules;
  uint32_t *parents;
  uint32_t main_top;        /* the innermost open span of stack 0 */
  SL_ARRAY (uint32_t) tops; /* the same for each overflow stack, at its number */
  SlEndTree top_ends;
  SlPacker overflow;
} Nester;

static inline gboolean
is_over_for (const SlLoose *open, const SlLoose *next)
{
  return open->span.end <= next->span.start && !(open->span.start == next->span.end && next->closing < open->closing);
}

static void
set_top (Nester *nester, uint32_t stack, uint32_t top)
{
  int64_t end = top == SL_NONE ? 0 : nester->spans[top].span.end;

  while (nester->tops.len <= stack)
    *sl_array_add (&nester->tops) = SL_NONE;
  nester->tops.items[stack] = top;
  set_ends (&nester->top_ends, stack, top == SL_NONE ? NO_ENDS : (Ends){ end, end });
}

static inline void
close_spans_before (Nester *nester, const SlLoose *next)
{
  while (nester->main_top != SL_NONE && is_over_for (&nester->spans[nester->main_top], next))
    nester->main_top = nester->parents[nester->main_top];
  for (uint32_t stack; (stack = first_ending_by (&nester->top_ends, next->span.start)) != SL_NONE;)
    /* NOLINTNEXTLINE(clang-analyzer-core.*): a stack with an end has a top */
    set_top (nester, stack, nester->parents[nester->tops.items[stack]]);
}

static inline uint32_t
find_parent (const Nester *nester, const SlPackedSpan *span)
{
  int64_t needed_end
      = sl_packed_unfinished (span) && nester->rules.cut_endless ? span->start : span->end - nester->rules.tick;

  if (nester->main_top != SL_NONE && nester->spans[nester->main_top].span.end >= needed_end)
    return nester->main_top;

  uint32_t stack = first_reaching (&nester->top_ends, needed_end);
  /* NOLINTNEXTLINE(clang-analyzer-core.*): a stack with an end has a top */
  return stack == SL_NONE ? SL_NONE : nester->tops.items[stack];
}

static inline void
place (Nester *nester, uint32_t index)
{
  SlLoose *loose = &nester->spans[index];

  close_spans_before (nester, loose);
  nester->parents[index] = find_parent (nester, &loose->span);
  if (nester->parents[index] != SL_NONE)
    {
      const SlLoose *parent = &nester->spans[nester->parents[index]];
      loose->span.end = MIN (loose->span.end, parent->span.end);
      loose->stack = parent->stack;
      loose->depth = parent->depth + 1;
      loose->root = parent->root;
    }
  else
    {
      loose->stack = nester->main_top == SL_NONE
                         ? 0
                         : 1 + sl_packer_place (&nester->overflow, loose->span.start, loose->span.end);
      loose->depth = 0;
      loose->root = index;
    }

  if (loose->stack == 0)
    nester->main_top = index;
  else
    set_top (nester, loose->stack, index);
}

uint32_t
sl_nest (SlLoose *spans, uint64_t n, SlNestRules rules)
{
  uint32_t few_parents[16];
  sl_autofree uint32_t *many_parents = n > G_N_ELEMENTS (few_parents) ? sl_new (uint32_t, n) : NULL;
  Nester nester
      = { .spans = spans, .rules = rules, .parents = many_parents ? many_parents : few_parents, .main_top = SL_NONE };

  for (uint64_t i = 0; i < n; i++)
    place (&nester, (uint32_t) i);
  sl_free (nester.tops.items);
  sl_free (nester.top_ends.nodes);
  sl_packer_clear (&nester.overflow);
  return 1 + nester.overflow.n_stacks;
}
