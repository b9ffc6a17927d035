#include "formats/ninja/needs.h"

#include <glib/gi18n-lib.h>

enum
{
  /* More steps than this meet in a join, so that many which need many do not get an edge each. */
  MOST_PASSED_ON = 4,
};

typedef enum
{
  UNSEEN,
  OPEN,
  DONE,
} Progress;

/* What needing an edge's output comes to: its own step, or if it did not run, what it needs itself. */
typedef struct
{
  Progress progress;
  uint32_t n_seen; /* of its inputs, while it is open */
  uint32_t n_steps, steps[MOST_PASSED_ON];
} Meaning;

typedef struct
{
  SlNinjaBuild *build;
  Meaning *meanings; /* by edge */
  SL_ARRAY (uint32_t) open, found;
  SL_ARRAY (uint32_t) stamps; /* by step: equal to `stamp` once it is found */
  uint32_t stamp;
} Search;

static const Meaning *
meaning_of (const Search *search, uint32_t path)
{
  static const Meaning of_source = { DONE };
  uint32_t edge = sl_by_path_get (&search->build->manifest.makers, path);

  return edge == SL_NONE ? &of_source : &search->meanings[edge];
}

static void
find_behind (Search *search, uint32_t path)
{
  const Meaning *meaning = meaning_of (search, path);

  for (uint32_t i = 0; i < meaning->n_steps; i++)
    {
      while (search->stamps.len <= meaning->steps[i])
        *sl_array_add (&search->stamps) = 0;
      if (search->stamps.items[meaning->steps[i]] != search->stamp)
        *sl_array_add (&search->found) = meaning->steps[i];
      search->stamps.items[meaning->steps[i]] = search->stamp;
    }
}

static void
find_inputs (Search *search, const SlNinjaEdge *edge)
{
  search->stamp++;
  search->found.len = 0;
  for (uint32_t i = 0; i < edge->n_inputs; i++)
    find_behind (search, search->build->manifest.inputs.items[edge->first_input + i]);
}

static uint32_t
add_join (const Search *search, const SlNinjaEdge *edge)
{
  SlSteps *steps = &search->build->steps;
  SlText name = sl_interner_get (search->build->paths, edge->output);
  SlStep join = { .name = sl_sink_name (search->build->sink, name, SL_TEXT ("phony")), .is_join = TRUE };

  for (uint64_t i = 0; i < search->found.len; i++)
    {
      join.start = join.end = MAX (join.end, steps->steps.items[search->found.items[i]].end);
      *sl_array_add (&steps->needs) = (SlArc){ search->found.items[i], (uint32_t) steps->steps.len };
    }
  *sl_array_add (&steps->steps) = join;
  return (uint32_t) steps->steps.len - 1;
}

static void
close_edge (Search *search, uint32_t index)
{
  const SlNinjaEdge *edge = &search->build->manifest.edges.items[index];
  Meaning *meaning = &search->meanings[index];

  find_inputs (search, edge);
  meaning->progress = DONE;
  if (search->found.len > MOST_PASSED_ON)
    meaning->steps[meaning->n_steps++] = add_join (search, edge);
  else
    for (; meaning->n_steps < search->found.len; meaning->n_steps++)
      meaning->steps[meaning->n_steps] = search->found.items[meaning->n_steps];
}

static void
complain (const Search *search, const char *format, uint32_t path)
{
  g_autofree char *cause = g_strdup_printf (format, sl_interner_get (search->build->paths, path).bytes);

  sl_sink_note (search->build->sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET), cause);
}

/* Old versions of CMake write phony targets that need themselves, which ninja forgives. */
static void
open_maker (Search *search, uint32_t path)
{
  uint32_t edge = sl_by_path_get (&search->build->manifest.makers, path);

  /* NOLINTNEXTLINE(clang-analyzer-core.*): a path is open only while its edge is */
  if (meaning_of (search, path)->progress == OPEN && edge != *sl_array_last (&search->open))
    complain (search, _ ("%s is in a cycle"), path);
  if (meaning_of (search, path)->progress != UNSEEN)
    return;
  search->meanings[edge].progress = OPEN;
  *sl_array_add (&search->open) = edge;
}

static void
work_out (Search *search, uint32_t path)
{
  const SlNinjaManifest *manifest = &search->build->manifest;

  for (open_maker (search, path); search->open.len > 0;)
    {
      uint32_t index = *sl_array_last (&search->open);
      const SlNinjaEdge *edge = &manifest->edges.items[index];

      if (search->meanings[index].n_seen < edge->n_inputs)
        open_maker (search, manifest->inputs.items[edge->first_input + search->meanings[index].n_seen++]);
      else
        close_edge (search, search->open.items[--search->open.len]);
    }
}

/* The headers that a compilation read are known only afterwards, so it need not have waited for them. */
static void
add_needs (Search *search, uint32_t step, const SlNinjaEdge *edge)
{
  SlNinjaBuild *build = search->build;
  uint32_t n_deps = sl_ninja_count_deps (&build->deps, edge->output);

  for (uint32_t i = 0; i < edge->n_inputs; i++)
    work_out (search, build->manifest.inputs.items[edge->first_input + i]);
  find_inputs (search, edge);

  uint64_t n_declared = search->found.len;
  for (uint32_t i = 0; i < n_deps; i++)
    find_behind (search, sl_ninja_get_dep (&build->deps, edge->output, i));
  for (uint64_t i = 0; i < search->found.len; i++)
    if (search->found.items[i] != step
        && build->steps.steps.items[search->found.items[i]].end <= build->steps.steps.items[step].start)
      *sl_array_add (&build->steps.needs) = (SlArc){ search->found.items[i], step };
    else if (i < n_declared)
      complain (search, _ ("%s started before its inputs were made, so the manifest has a cycle or has changed"),
                edge->output);
}

void
sl_ninja_find_needs (SlNinjaBuild *build)
{
  sl_autofree Meaning *meanings = sl_new0 (Meaning, build->manifest.edges.len + 1);
  Search search = { build, meanings };

  for (uint32_t step = 0; step < build->edges.len; step++)
    if (build->edges.items[step] != SL_NONE)
      meanings[build->edges.items[step]] = (Meaning){ DONE, .n_steps = 1, { step } };
  for (uint32_t step = 0; step < build->edges.len && (step % 4096 != 0 || sl_sink_check (build->sink)); step++)
    if (build->edges.items[step] != SL_NONE)
      add_needs (&search, step, &build->manifest.edges.items[build->edges.items[step]]);
  sl_array_clear (&search.open);
  sl_array_clear (&search.found);
  sl_array_clear (&search.stamps);
}
