#include "import/sink-steps.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/algorithms/line-packer.h"
#include "base/json/writer.h"
#include "base/sort.h"
#include "import/sink-private.h"
#include "import/steps/critical-path.h"
#include "model/hue.h"
#include "model/steps.h"

typedef struct
{
  SlSink *sink;
  const SlSteps *steps;
  SlCriticalPath path;
  uint32_t process;
  uint32_t *tracks, *names; /* by step */
  uint64_t n_edges;
} Placing;

void
sl_steps_clear (SlSteps *steps)
{
  sl_array_clear (&steps->steps);
  sl_array_clear (&steps->needs);
}

static gint
compare_steps (gconstpointer one, gconstpointer other, gpointer steps)
{
  const SlStep *a = (const SlStep *) steps + *(const uint32_t *) one,
               *b = (const SlStep *) steps + *(const uint32_t *) other;

  return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a->end > b->end) - (a->end < b->end);
}

static uint32_t
find_slot (const Placing *placing, const char *name, int64_t rank)
{
  uint32_t track = sl_sink_track (placing->sink, placing->process, SL_TRACK_SLOT, sl_text (name), SL_TEXT (""));

  sl_sink_set_rank (placing->sink, track, rank);
  return track;
}

static uint32_t
args_of (const Placing *placing, uint32_t index, GString *args)
{
  const SlStep *step = &placing->steps->steps.items[index];

  g_string_append (sl_json_open_args (args), step->args ? step->args : "");
  if (step->early_end > 0)
    sl_json_add_integer (args, "metadata_ready_ns", step->early_end - step->start);
  if (placing->steps->known != SL_NEEDS_UNKNOWN)
    sl_json_add_boolean (args, "critical", placing->path.is_on[index]);
  if (placing->steps->known == SL_NEEDS_ALL)
    sl_json_add_integer (args, "slack_ns", placing->path.slack[index]);
  return sl_sink_args (placing->sink, sl_json_close_args (args));
}

/* A step of no length keeps its slot for a moment, so that the next one does not take it for a child. */
static void
place_step (const Placing *placing, SlLinePacker *packer, uint32_t index, GString *scratch)
{
  SlSink *sink = placing->sink;
  const SlStep *step = &placing->steps->steps.items[index];
  uint32_t slot = sl_line_packer_take (packer, step->start, MAX (step->end, step->start + 1)) + 1;
  uint8_t color = sl_cname_find (placing->path.is_on[index] ? SL_TEXT ("bad") : SL_TEXT ("rail_response"));

  g_string_printf (scratch, "Slot %" PRIu32, slot);
  placing->tracks[index] = find_slot (placing, scratch->str, slot);
  placing->names[index] = sl_sink_colored_name (sink, step->name, color);
  sl_sink_span (sink, placing->tracks[index], step->start, step->end,
                sl_label (placing->names[index], args_of (placing, index, scratch)), SL_NO_TIME);
}

static void
place_join (const Placing *placing, uint32_t index)
{
  const SlStep *join = &placing->steps->steps.items[index];

  placing->tracks[index] = find_slot (placing, "Targets", INT64_MAX);
  placing->names[index] = join->name;
  sl_sink_instant (placing->sink, placing->tracks[index], join->start, sl_label (join->name, 0), SL_NONE);
}

static gint
compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

static void
count_jobs (const Placing *placing)
{
  const SlSteps *steps = placing->steps;
  sl_autofree int64_t *changes = sl_new (int64_t, 2 * steps->steps.len); /* twice the time, plus 1 for a start */
  uint32_t track
      = sl_sink_counter_track (placing->sink, placing->process, SL_TEXT ("Jobs"), SL_TEXT (""), SL_TEXT ("running"));
  uint64_t n = 0;
  int64_t running = 0;

  for (uint64_t i = 0; i < steps->steps.len; i++)
    if (!steps->steps.items[i].is_join)
      {
        changes[n++] = 2 * steps->steps.items[i].start + 1;
        changes[n++] = 2 * steps->steps.items[i].end;
      }
  sl_sort_items (changes, n, sizeof *changes, compare_times, NULL);
  for (uint64_t i = 0; i < n; i++)
    {
      running += changes[i] % 2 ? 1 : -1;
      if (i + 1 == n || changes[i + 1] / 2 != changes[i] / 2)
        sl_sink_counter (placing->sink, track, changes[i] / 2, (double) running);
    }
}

static void
add_edge (Placing *placing, SlArc arc, const char *name)
{
  const SlStep *from = &placing->steps->steps.items[arc.from], *to = &placing->steps->steps.items[arc.to];
  uint32_t id = sl_sink_name (placing->sink, sl_text (name), SL_TEXT ("build"));
  int64_t ready = from->early_end > 0 && to->start < from->end ? from->early_end : from->end;
  const SlFlowPoint points[] = {
    { ready, from->start, SL_NO_TIME, .track = placing->tracks[arc.from], id, placing->names[arc.from],
      .binding = SL_BIND_OWN, .leaves = TRUE },
    { to->start, to->start, SL_NO_TIME, .track = placing->tracks[arc.to], id, placing->names[arc.to],
      .binding = SL_BIND_OWN, .arrives = TRUE, .closes = TRUE },
  };

  sl_sink_numbered_flow (placing->sink, &points[0], placing->n_edges);
  sl_sink_numbered_flow (placing->sink, &points[1], placing->n_edges++);
}

static void
add_edges (Placing *placing)
{
  const SlArcs *needs = &placing->steps->needs;

  for (uint32_t i = 0; i < placing->steps->steps.len; i++)
    if (placing->path.next[i] != SL_NONE)
      add_edge (placing, (SlArc){ i, placing->path.next[i] }, SL_EDGE_CRITICAL);
  for (uint64_t i = 0; i < needs->len && (i % 4096 != 0 || sl_sink_check (placing->sink)); i++)
    if (placing->path.next[needs->items[i].from] != needs->items[i].to && placing->path.is_sorted[needs->items[i].from])
      add_edge (placing, needs->items[i], SL_EDGE_NEEDED);
}

uint32_t
sl_sink_steps (SlSink *sink, const SlSteps *steps)
{
  uint32_t n = (uint32_t) steps->steps.len;
  sl_autofree uint32_t *order = sl_new (uint32_t, n), *tracks = sl_new0 (uint32_t, n), *names = sl_new0 (uint32_t, n);
  g_auto (SlCriticalPath) path = sl_critical_path_new (steps);
  g_auto (SlLinePacker) packer = sl_line_packer_new (n);
  g_autoptr (GString) scratch = g_string_new (NULL);
  Placing placing = { sink, steps, path, sl_sink_process (sink, SL_TEXT ("0")), tracks, names };

  sl_sink_add_rules (sink, SL_RULE_EXACT);
  sl_sink_set_text (sink, placing.process, SL_TRACK_NAME, SL_TEXT ("Build"));
  sl_sink_name (sink, SL_TEXT (SL_EDGE_TRACED), SL_TEXT ("build"));
  for (uint32_t i = 0; i < n; i++)
    order[i] = i;
  sl_sort_items (order, n, sizeof *order, compare_steps, steps->steps.items);
  for (uint32_t i = 0; i < n; i++)
    if (i % 4096 == 0 && !sl_sink_check (sink))
      return placing.process;
    else if (steps->steps.items[order[i]].is_join)
      place_join (&placing, order[i]);
    else
      place_step (&placing, &packer, order[i], scratch);
  count_jobs (&placing);
  add_edges (&placing);
  if (path.has_cycle)
    sl_sink_note (sink, SL_NOTE_BUILD_GRAPH, sl_place_in_file (SL_NO_OFFSET),
                  _ ("steps wait for each other in a cycle"));
  return placing.process;
}

void
sl_sink_add_run (SlSink *sink, int64_t date, int64_t duration, uint32_t n_steps)
{
  *sl_array_add (&sink->trace->runs) = (SlBuildRun){ date, duration, n_steps };
}

/* A run that the log does not have is refused once all files are loaded, since they may have further runs. */
uint32_t
sl_sink_choose_run (SlSink *sink)
{
  SlTrace *trace = sink->trace;

  trace->run
      = sink->excerpt.run > 0 && sink->excerpt.run <= trace->runs.len ? sink->excerpt.run : (uint32_t) trace->runs.len;
  if (trace->runs.items[trace->run - 1].date != 0)
    sl_sink_set_date (sink, trace->runs.items[trace->run - 1].date);
  return trace->run - 1;
}

GBytes *
sl_sink_read_beside (SlSink *sink, const char *path)
{
  g_autofree char *folder = sink->path ? g_path_get_dirname (sink->path) : NULL;
  g_autofree char *whole = !folder                     ? NULL
                           : g_path_is_absolute (path) ? g_strdup (path)
                                                       : g_build_filename (folder, path, NULL);
  struct stat status;

  if (!whole || stat (whole, &status) != 0 || !S_ISREG (status.st_mode)
      || !sl_sink_reserve (sink, (uint64_t) status.st_size))
    return NULL;

  g_autoptr (SlSource) source = sl_source_open (whole, NULL, NULL);
  sl_autofree char *bytes = sl_new (char, status.st_size + 1);
  int64_t length = source ? sl_source_read (source, bytes, (uint64_t) status.st_size, NULL) : -1;
  if (length < 0)
    return NULL;

  char *kept = g_steal_pointer (&bytes);
  kept[length] = '\0';
  return g_bytes_new_with_free_func (kept, (gsize) length, sl_free, kept);
}
