/* ninja's log, with the manifest and the dependencies that lie beside it. */
#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "formats/loaders.h"
#include "formats/ninja/log.h"
#include "formats/ninja/needs.h"

static void
note_graph (SlSink *sink, const char *cause)
{
  sl_sink_note (sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET), cause);
}

static const char *
describe (const SlNinjaBuild *build, const SlNinjaEdge *edge, uint64_t n_outputs, GStringChunk *texts)
{
  g_autoptr (GString) args = g_string_new ("{");

  if (edge && edge->n_explicit == 1)
    sl_json_add_text (args, "input", sl_interner_get (build->paths, build->manifest.inputs.items[edge->first_input]));
  if (n_outputs > 1)
    sl_json_add_unsigned (args, "outputs", n_outputs);
  return g_string_chunk_insert (texts, args->str + 1);
}

static void
add_step (SlNinjaBuild *build, const SlNinjaLine *lines, uint64_t n_lines, GStringChunk *texts)
{
  uint32_t index = SL_NONE;

  for (uint64_t i = 0; i < n_lines && index == SL_NONE; i++)
    index = sl_by_path_get (&build->manifest.makers, lines[i].output);

  const SlNinjaEdge *edge = index == SL_NONE ? NULL : &build->manifest.edges.items[index];
  SlText output = sl_interner_get (build->paths, edge ? edge->output : lines->output);
  uint32_t name = sl_sink_name (build->sink, output, sl_interner_get (build->paths, edge ? edge->rule : 0));
  g_autofree char *cause = edge || build->steps.known == SL_NEEDS_UNKNOWN
                               ? NULL
                               : g_strdup_printf (_ ("the manifest does not make %s"), output.bytes);

  *sl_array_add (&build->steps.steps)
      = (SlStep){ lines->start, lines->end, .name = name, .args = describe (build, edge, n_lines, texts) };
  *sl_array_add (&build->edges) = index;
  if (cause)
    note_graph (build->sink, cause);
  if (lines->is_compacted)
    sl_sink_note (build->sink, SL_NOTE_COMPACTED_LOG, sl_place_in_file (SL_NO_OFFSET), NULL);
}

/* Two statements may have one command and the same times. */
static gboolean
is_same_step (const SlNinjaBuild *build, const SlNinjaLine *a, const SlNinjaLine *b)
{
  uint32_t of_a = sl_by_path_get (&build->manifest.makers, a->output),
           of_b = sl_by_path_get (&build->manifest.makers, b->output);

  return sl_ninja_is_same_step (a, b) && (of_a == of_b || of_a == SL_NONE || of_b == SL_NONE);
}

static void
add_steps (SlNinjaBuild *build, const SlNinjaLines *lines, uint32_t run, GStringChunk *texts)
{
  for (uint64_t first = 0, end; first < lines->len; first = end)
    {
      for (end = first + 1; end < lines->len && is_same_step (build, &lines->items[first], &lines->items[end]);)
        end++;
      if (lines->items[first].run == run)
        add_step (build, lines->items + first, end - first, texts);
    }
}

/* What an edit to one file sets off. */
typedef struct
{
  uint64_t n_steps, time;
  uint32_t last_output;
} Rebuild;

/* Without a manifest, the source is the first of the files that a compilation read. */
static void
count_rebuild (const SlNinjaBuild *build, const SlNinjaLine *line, Rebuild *rebuilds)
{
  uint32_t index = sl_by_path_get (&build->manifest.makers, line->output),
           n_deps = sl_ninja_count_deps (&build->deps, line->output);
  const SlNinjaEdge *edge = index == SL_NONE ? NULL : &build->manifest.edges.items[index];

  if (n_deps == 0 || (edge ? edge->output != line->output : build->steps.known != SL_NEEDS_UNKNOWN))
    return;
  rebuilds[edge && edge->n_explicit > 0 ? build->manifest.inputs.items[edge->first_input]
                                        : sl_ninja_get_dep (&build->deps, line->output, 0)]
      .last_output
      = line->output;
  for (uint32_t i = 0; i < n_deps; i++)
    {
      Rebuild *rebuild = &rebuilds[sl_ninja_get_dep (&build->deps, line->output, i)];

      if (rebuild->last_output != line->output)
        *rebuild
            = (Rebuild){ rebuild->n_steps + 1, rebuild->time + (uint64_t) (line->end - line->start), line->output };
    }
}

/* Each compilation counts with the time that it took last, in whichever run. */
static void
add_rebuilds (const SlNinjaBuild *build, const SlNinjaLines *lines, uint32_t process)
{
  uint32_t n_paths = sl_interner_count (build->paths);
  sl_autofree Rebuild *rebuilds = sl_new0 (Rebuild, n_paths);
  sl_autofree uint8_t *is_counted = sl_new0 (uint8_t, n_paths);

  for (uint64_t i = lines->len; i-- > 0; is_counted[lines->items[i].output] = TRUE)
    if (!is_counted[lines->items[i].output])
      count_rebuild (build, &lines->items[i], rebuilds);
  for (uint32_t path = 1; path < n_paths; path++)
    if (rebuilds[path].n_steps > 0)
      {
        SlText header = sl_interner_get (build->paths, path);

        sl_sink_tally (build->sink, process, sl_sink_name (build->sink, header, SL_TEXT (SL_TALLY_REBUILT_STEPS)),
                       rebuilds[path].n_steps);
        sl_sink_tally (build->sink, process, sl_sink_name (build->sink, header, SL_TEXT (SL_TALLY_REBUILT_TIME)),
                       rebuilds[path].time);
      }
}

static void
load_run (SlSink *sink, SlInterner *paths, const SlNinjaLines *lines)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (65536);
  SlNinjaBuild build = { sink, paths };

  if (sl_ninja_read_manifest (sink, paths, &build.manifest))
    build.steps.known = SL_NEEDS_ALL;
  else
    note_graph (sink, _ ("there is no build.ninja beside the log"));
  sl_ninja_read_deps (sink, paths, &build.deps);
  add_steps (&build, lines, sl_sink_choose_run (sink), texts);
  sl_ninja_find_needs (&build);
  add_rebuilds (&build, lines, sl_sink_steps (sink, &build.steps));
  sl_ninja_manifest_clear (&build.manifest);
  sl_ninja_deps_clear (&build.deps);
  sl_steps_clear (&build.steps);
  sl_array_clear (&build.edges);
}

void
sl_load_ninja_log (SlSource *source, SlSink *sink)
{
  g_autoptr (SlInterner) paths = sl_interner_new ();
  SlNinjaLines lines = { 0 };

  sl_sink_explain_empty (sink, _ ("the ninja log has no steps"));
  sl_ninja_read_log (source, sink, paths, &lines);
  if (lines.len > 0 && sl_sink_check (sink))
    load_run (sink, paths, &lines);
  sl_array_clear (&lines);
}
