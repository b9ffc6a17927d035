/* What Details says of a span's ties to others: its flows, what was open beside it, and its parents. */
#include <glib/gi18n-lib.h>

#include "app/panes/details/details.h"
#include "model/args.h"
#include "model/format.h"
#include "query/keys/during.h"
#include "query/keys/key.h"

enum
{
  NEAREST_PARENTS = 12,
  OUTERMOST_PARENTS = 3,
  MAX_FLOWS = 500,
  MAX_CHAIN_EACH_WAY = 30,
  MAX_LANES = 8,
  MAX_LABEL = 200,
};

static SlDetail *
add_link (GArray *column, const SlTrace *trace, SlSpanRef ref, const char *prefix, const char *figure)
{
  SlSpan span = sl_trace_span (trace, ref);
  const char *name = sl_trace_name (trace, span)->name;
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *label = g_string_new (prefix);
  SlValue subject;

  sl_append_line (label, sl_text (name), MAX_LABEL);
  if (sl_args_detail (trace, span.args, name, &subject))
    sl_append_value (g_string_append_c (label, ' '), sl_value_text (&subject, scratch), MAX_LABEL);

  SlDetail *link = sl_details_add (column, SL_DETAIL_LINK, figure, g_string_free (label, FALSE));
  link->span = ref;
  return link;
}

static void
add_parent (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);
  g_autofree char *duration = sl_format_time (trace, span.end - span.start);

  add_link (column, trace, ref, "", duration);
}

static void
add_skipped_parents (GArray *column, SlSpanRef nearest, uint32_t count)
{
  g_autofree char *number = sl_format_count (count);
  char *text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "… %s more parent", "… %s more parents", count), number);

  sl_details_add (column, SL_DETAIL_LINK, "", text)->span = nearest;
}

/* The model gives an instant no parent, so it takes the innermost span around it in its track's first stack. */
static SlSpanRef
nearest_parent (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);
  uint32_t first_row = sl_trace_track (trace, row->track)->first_row;

  if (row->kind != SL_KIND_INSTANT || first_row == sl_span_ref_row (ref))
    return sl_trace_parent (trace, ref);
  return sl_trace_enclosing (trace, first_row, sl_trace_span (trace, ref).start);
}

/* Innermost first. The middle of a long chain is one link, which leads further up. */
static void
add_parents (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  SlSpanRef parent = nearest_parent (trace, ref);
  uint32_t count = parent == SL_NO_SPAN ? 0 : sl_trace_row (trace, parent)->depth + 1;
  gboolean is_long = count > NEAREST_PARENTS + OUTERMOST_PARENTS + 1;

  sl_details_add (column, SL_DETAIL_HEADING, _ ("Parents"), NULL);
  if (count == 0)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("No parent"), NULL);
  for (uint32_t i = 0; i < count; i++, parent = sl_trace_parent (trace, parent))
    if (!is_long || i < NEAREST_PARENTS || i >= count - OUTERMOST_PARENTS)
      add_parent (column, trace, parent);
    else if (i == NEAREST_PARENTS)
      add_skipped_parents (column, parent, count - NEAREST_PARENTS - OUTERMOST_PARENTS);
}

static char *
format_delay (const SlTrace *trace, int64_t delay)
{
  g_autofree char *time = sl_format_time (trace, ABS (delay));

  if (delay == 0)
    return g_strdup (_ ("same time"));
  return g_strdup_printf (delay > 0 ? _ ("%s later") : _ ("%s earlier"), time);
}

/* A span's thread, or its track if it has none. */
static uint32_t
home_of (const SlTrace *trace, SlSpanRef ref)
{
  uint32_t thread = sl_trace_span_thread (trace, ref);

  return thread != SL_NONE ? thread : sl_trace_row (trace, ref)->track;
}

/* The thread and the process of `there`, as far as they are not those of `here`, or NULL. */
static char *
describe_place (const SlTrace *trace, SlSpanRef here, SlSpanRef there)
{
  uint32_t process = sl_span_process (trace, there);

  if (home_of (trace, there) == home_of (trace, here))
    return NULL;

  GString *place = g_string_new (NULL);
  sl_append_line (place, sl_text (sl_trace_track (trace, home_of (trace, there))->full_name), MAX_LABEL);
  if (process != SL_NONE && process != sl_span_process (trace, here))
    sl_append_line (g_string_append (place, " · "), sl_text (sl_trace_track (trace, process)->full_name), MAX_LABEL);
  return g_string_free (place, FALSE);
}

static void
add_flow (GArray *column, const SlTrace *trace, SlSpanRef ref, const SlEdge *edge, SlDirection direction)
{
  SlSpanRef there = sl_edge_other_end (edge, direction);
  int64_t delay = edge->to_time - edge->from_time;
  g_autofree char *figure = format_delay (trace, direction == SL_LEAVING ? delay : -delay);

  add_link (column, trace, there, direction == SL_LEAVING ? "→ " : "← ", figure)->place
      = describe_place (trace, ref, there);
}

static void
add_flows (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  SlEdgeList arriving = sl_edges_at (&trace->edges, ref, SL_ARRIVING),
             leaving = sl_edges_at (&trace->edges, ref, SL_LEAVING);
  uint64_t n = arriving.n + leaving.n;

  if (n > 0)
    sl_details_add (column, SL_DETAIL_HEADING, _ ("Flows"), NULL);
  for (uint64_t i = 0; i < MIN (n, MAX_FLOWS); i++)
    if (i < arriving.n)
      add_flow (column, trace, ref, &trace->edges.items[arriving.indexes[i]], SL_ARRIVING);
    else
      add_flow (column, trace, ref, &trace->edges.items[leaving.indexes[i - arriving.n]], SL_LEAVING);
  if (n > MAX_FLOWS)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("Further flows are left out here"), NULL);
}

static gboolean
is_listed (const GArray *spans, SlSpanRef ref)
{
  for (guint i = 0; i < spans->len; i++)
    if (g_array_index (spans, SlSpanRef, i) == ref)
      return TRUE;
  return FALSE;
}

/* Adds the spans that arrows lead to from `chain`'s first, the nearest first. Gives FALSE if there are too many. */
static gboolean
follow_chain (GArray *chain, const SlTrace *trace, SlDirection direction)
{
  guint first_new = chain->len;

  for (guint at = 0; at < chain->len; at = MAX (at + 1, first_new))
    {
      SlEdgeList edges = sl_edges_at (&trace->edges, g_array_index (chain, SlSpanRef, at), direction);

      for (uint64_t i = 0; i < edges.n; i++)
        {
          SlSpanRef there = sl_edge_other_end (&trace->edges.items[edges.indexes[i]], direction);

          if (is_listed (chain, there))
            continue;
          if (chain->len - first_new == MAX_CHAIN_EACH_WAY)
            return FALSE;
          g_array_append_val (chain, there);
        }
    }
  return TRUE;
}

static gint
compare_starts (gconstpointer a, gconstpointer b, gpointer trace)
{
  int64_t first = sl_trace_span (trace, *(const SlSpanRef *) a).start,
          second = sl_trace_span (trace, *(const SlSpanRef *) b).start;

  return (first > second) - (first < second);
}

/* All that led to the span and all that came of it, where that is more than its own flows. */
static void
add_chain (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  g_autoptr (GArray) chain = g_array_append_val (g_array_new (FALSE, FALSE, sizeof (SlSpanRef)), ref);
  gboolean has_start = follow_chain (chain, trace, SL_ARRIVING), has_end = follow_chain (chain, trace, SL_LEAVING);

  if (chain->len
      <= 1 + sl_edges_at (&trace->edges, ref, SL_ARRIVING).n + sl_edges_at (&trace->edges, ref, SL_LEAVING).n)
    return;
  g_array_sort_with_data (chain, compare_starts, (gpointer) trace);
  sl_details_add (column, SL_DETAIL_HEADING, _ ("Whole Chain"), NULL);
  for (guint i = 0; i < chain->len; i++)
    {
      SlSpanRef link = g_array_index (chain, SlSpanRef, i);
      g_autofree char *figure
          = link == ref ? g_strdup (_ ("this span"))
                        : format_delay (trace, sl_trace_span (trace, link).start - sl_trace_span (trace, ref).start);

      add_link (column, trace, link, "", figure)->place = describe_place (trace, ref, link);
    }
  if (!has_start || !has_end)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("The chain goes on. Choose a span of it to see more."), NULL);
}

/* What was open on each lane of its process when it started. */
static void
add_meanwhile (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);
  uint32_t process = sl_span_process (trace, ref), n_found = 0;
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (uint32_t lane = process;
       process != SL_NONE && row->kind != SL_KIND_TOTAL && lane < trace->tracks.items[process].after; lane++)
    {
      SlSpanRef open = lane != row->track && trace->tracks.items[lane].type == SL_TRACK_LANE
                           ? sl_during_search_track (trace, lane, sl_trace_span (trace, ref).start)
                           : SL_NO_SPAN;
      if (open == SL_NO_SPAN)
        continue;
      if (n_found++ == 0)
        sl_details_add (column, SL_DETAIL_HEADING, _ ("Meanwhile"), NULL);
      if (n_found > MAX_LANES)
        {
          sl_details_add (column, SL_DETAIL_NOTE, _ ("Further lanes are left out here"), NULL);
          return;
        }

      const char *name = sl_trace_name (trace, sl_trace_span (trace, open))->name;
      SlText subject = sl_key_subject (trace, open, scratch);
      SlDetail *detail = sl_details_add (column, SL_DETAIL_VALUE, name, g_strndup (subject.bytes, subject.length));
      /* The key would give another's value if a span of that name lies further in on another lane. */
      detail->key = sl_during_search (trace, name, ref) == open ? sl_key_for_during (name) : NULL;
    }
}

void
sl_details_add_relations (GArray *column, const SlTrace *trace, SlSpanRef ref)
{
  add_flows (column, trace, ref);
  add_meanwhile (column, trace, ref);
  add_parents (column, trace, ref);
  add_chain (column, trace, ref);
}
