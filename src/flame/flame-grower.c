#include "flame/flame-grower.h"

#include <stdlib.h>

#include "base/sort.h"
#include "query/calltree/call-search.h"
#include "query/scope/walk.h"

enum
{
  /* Callers of deep recursion take a step per node and level. Past this much work the rest is one merged frame. */
  FREE_STEPS = 32 << 20,
  STEPS_PER_NODE = 16,
  STEPS_PER_FRAME = 64,
  STEPS_PER_CHECK = 1 << 16,
  FETCH_AHEAD = 12,
  /* How many frames come out of a merged one that is opened. */
  OPENED_FRAMES = 40,
};

/* The least of the width that they get, however much is still merged. */
static const double OPENED_WIDTH = 0.9;

typedef struct
{
  uint32_t node;   /* gives the label */
  uint32_t origin; /* gives the weight */
} Member;

typedef SL_ARRAY (Member) Members;

/* A frame of the last row that is still to be grown. */
typedef struct
{
  uint32_t frame;
  uint64_t first_member, n_members;
} Bud;

typedef struct
{
  SL_ARRAY (Bud) buds;
  Members members;
} Row;

/* The members next to one frame that have the same label. */
typedef struct
{
  int64_t total, self, base;
  uint64_t count;
  const char *text;
  uint32_t label, longest_node, n_members;
  uint8_t found;
} Group;

typedef struct
{
  SlFlameGraph *graph;
  const SlCallTree *tree;
  const SlFlameQuery *query;
  const SlFlameSide *side;
  SlJob *job;
  GError *error;
  Row row, next_row;
  Members neighbours; /* of the frame being grown */
  SL_ARRAY (Group) groups;
  uint32_t *of_label; /* a group's index and later its next member's place, plus one; 0 between frames */
  uint32_t depth;     /* of `row` */
  uint64_t steps, checked_steps;
  /* The way to the zoomed frame counts against no limit. */
  uint32_t zoom_depth;
  uint64_t zoom_steps;
} Grower;

static gboolean
take_step (Grower *grower)
{
  if (++grower->steps - grower->checked_steps >= STEPS_PER_CHECK && !grower->error)
    {
      grower->checked_steps = grower->steps;
      sl_job_check (grower->job, &grower->error);
    }
  return !grower->error;
}

static inline void
add_neighbour (Grower *grower, Member member)
{
  const SlCallTree *tree = grower->tree;
  const SlCallNode *node = &tree->nodes[member.node], *origin = &tree->nodes[member.origin];
  gboolean by_self = grower->side->growth == SL_GROW_INVERTED;

  if (grower->of_label[node->label] == 0)
    {
      *sl_array_add (&grower->groups) = (Group){ .label = node->label, .longest_node = member.node };
      grower->of_label[node->label] = (uint32_t) grower->groups.len;
    }

  Group *group = &grower->groups.items[grower->of_label[node->label] - 1];
  group->total = sl_time_add (group->total, by_self ? tree->self[member.origin] : origin->total);
  group->self = sl_time_add (group->self, tree->self[member.origin]);
  if (tree->base_total)
    group->base = sl_time_add (group->base, (by_self ? tree->base_self : tree->base_total)[member.origin]);
  group->count += origin->count;
  group->found |= grower->side->found ? grower->side->found[member.node] : 0;
  group->n_members++;
  if (sl_call_node_is_longer (node, &tree->nodes[group->longest_node]))
    group->longest_node = member.node;
  *sl_array_add (&grower->neighbours) = member;
}

/* The members of a row lie all over the tree. Unless it is inlined, GCC drops this as having no effect. */
G_ALWAYS_INLINE static inline void
fetch_ahead (const Grower *grower, uint64_t index)
{
  const Member *members = grower->row.members.items;
  const SlCallNode *nodes = grower->tree->nodes;

  if (index + 2 * FETCH_AHEAD >= grower->row.members.len)
    return;
  __builtin_prefetch (&nodes[members[index + 2 * FETCH_AHEAD].node]);
  __builtin_prefetch (&nodes[nodes[members[index + FETCH_AHEAD].node].parent]);
  __builtin_prefetch (&nodes[members[index + FETCH_AHEAD].origin]);
  __builtin_prefetch (&grower->tree->self[members[index + FETCH_AHEAD].origin]);
}

static void
gather_neighbours (Grower *grower, const Bud *bud)
{
  const SlCallTree *tree = grower->tree;
  SlGrowth growth = grower->side->growth;

  grower->neighbours.len = grower->groups.len = 0;
  for (uint64_t i = 0; i < bud->n_members && take_step (grower); i++)
    {
      Member member = grower->row.members.items[bud->first_member + i];

      fetch_ahead (grower, bud->first_member + i);
      if (growth == SL_GROW_CALLEES)
        for (uint32_t child = tree->first_child[member.node]; child && take_step (grower);
             child = tree->next_sibling[child])
          add_neighbour (grower, (Member){ child, child });
      else if (growth == SL_GROW_INVERTED && grower->depth == 0)
        add_neighbour (grower, member);
      else if (tree->nodes[member.node].parent != SL_CALL_ROOT)
        add_neighbour (grower, (Member){ tree->nodes[member.node].parent, member.origin });
    }
  for (uint64_t i = 0; i < grower->groups.len; i++)
    grower->of_label[grower->groups.items[i].label] = 0;
}

static int
compare_groups (gconstpointer first, gconstpointer second, gpointer data)
{
  const Group *a = first, *b = second;

  return a->total != b->total ? (a->total < b->total ? 1 : -1) : strcmp (a->text, b->text);
}

/* Puts the groups of at least this weight first, in their order, and gives their number. */
static uint32_t
sort_heavy_groups (Grower *grower, double least)
{
  Group *groups = grower->groups.items;
  uint32_t n_heavy = 0;

  for (uint64_t i = 0; i < grower->groups.len; i++)
    if (groups[i].total > 0 && (double) groups[i].total >= least)
      {
        Group heavy = groups[i];
        heavy.text = sl_interner_get (grower->tree->labels, heavy.label).bytes;
        groups[i] = groups[n_heavy];
        groups[n_heavy++] = heavy;
      }
  if (n_heavy > 1)
    sl_sort_items (groups, n_heavy, sizeof *groups, compare_groups, NULL);
  return n_heavy;
}

static SlFlameFrame
frame_of_group (const Grower *grower, const Bud *bud, uint32_t rank)
{
  const Group *group = &grower->groups.items[rank];
  SlGrowth growth = grower->side->growth;
  int32_t level = (int32_t) grower->depth + 1;

  return (SlFlameFrame){
    .total = group->total,
    .self = growth == SL_GROW_CALLEES ? group->self : -1,
    .base = group->base,
    .count = group->count,
    .span = grower->tree->nodes[group->longest_node].span,
    .parent = bud->frame,
    .label = group->label,
    .rank = rank,
    .level = growth == SL_GROW_CALLERS ? -level : level,
    .matches = (group->found & SL_FOUND_HERE) != 0,
    .leads_to_match = (group->found & (growth == SL_GROW_CALLEES ? SL_FOUND_BELOW : SL_FOUND_ABOVE)) != 0,
  };
}

static void
add_frame (Grower *grower, const Bud *bud, uint32_t rank, double x, double width)
{
  const Group *group = &grower->groups.items[rank];
  Members *members = &grower->next_row.members;
  SlFlameFrame *frame = sl_array_add (&grower->graph->frames);

  *frame = frame_of_group (grower, bud, rank);
  frame->x = x;
  frame->width = width;
  *sl_array_add (&grower->next_row.buds)
      = (Bud){ (uint32_t) grower->graph->frames.len - 1, members->len, group->n_members };
  grower->of_label[group->label] = (uint32_t) members->len + 1;
  sl_array_reserve (members, members->len + group->n_members);
  members->len += group->n_members;
  grower->steps += STEPS_PER_FRAME;
}

/* Gives the frames of the groups from `first` up to `end` their members. */
static void
hand_out_members (Grower *grower, uint32_t first, uint32_t end)
{
  for (uint64_t i = 0; i < grower->neighbours.len && first < end; i++)
    {
      Member member = grower->neighbours.items[i];
      uint32_t *place = &grower->of_label[grower->tree->nodes[member.node].label];
      if (*place != 0)
        grower->next_row.members.items[(*place)++ - 1] = member;
    }
  for (uint32_t rank = first; rank < end; rank++)
    grower->of_label[grower->groups.items[rank].label] = 0;
}

/* Lays the groups from `first` up to `end` side by side, and then one frame for all that follow. */
static void
add_frames (Grower *grower, const Bud *bud, uint32_t first, uint32_t end, double scale)
{
  double x = grower->graph->frames.items[bud->frame].x, right = x + grower->graph->frames.items[bud->frame].width;
  SlFlameFrame merged = { 0 };

  for (uint32_t rank = first; rank < end; rank++)
    {
      double width = MIN ((double) grower->groups.items[rank].total * scale, right - x);
      add_frame (grower, bud, rank, x, width);
      x += width;
    }
  hand_out_members (grower, first, end);

  for (uint32_t rank = end; rank < grower->groups.len; rank++)
    if (grower->groups.items[rank].total > 0)
      {
        SlFlameFrame narrow = frame_of_group (grower, bud, rank);
        sl_flame_frame_merge (&merged, &narrow);
      }
  merged.rank = end;
  merged.x = x;
  merged.width = MIN ((double) merged.total * scale, right - x);
  if (merged.n_merged > 0 && merged.width >= grower->query->min_width)
    *sl_array_add (&grower->graph->frames) = merged;
}

static gboolean
may_go_deeper (const Grower *grower)
{
  uint32_t max_levels = grower->query->max_levels;

  return grower->steps - grower->zoom_steps < FREE_STEPS + (uint64_t) grower->tree->n_nodes * STEPS_PER_NODE
         && (max_levels == 0 || grower->depth - grower->zoom_depth < max_levels);
}

static void
add_wide_frames (Grower *grower, const Bud *bud, gboolean go_deeper)
{
  const SlFlameFrame *frame = &grower->graph->frames.items[bud->frame];
  double scale = frame->width / (double) frame->total;

  add_frames (grower, bud, 0, go_deeper ? sort_heavy_groups (grower, grower->query->min_width / scale) : 0, scale);
}

/* Spreads out the children of the frame that is zoomed to, from the wanted one on. FALSE if it has no such child. */
static gboolean
open_merged_frame (Grower *grower, const Bud *bud)
{
  uint32_t first = grower->query->zoom.from_rank, n_groups = sort_heavy_groups (grower, 0);
  uint32_t end = MIN (first + OPENED_FRAMES, n_groups);
  double shown = 0, all = 0;

  if (first >= n_groups)
    return FALSE;
  for (uint32_t rank = first; rank < n_groups; rank++)
    {
      all += (double) grower->groups.items[rank].total;
      shown = rank < end ? all : shown;
    }
  grower->graph->frames.items[bud->frame].is_context = TRUE;
  grower->graph->zoom.from_rank = first;
  add_frames (grower, bud, first, end, MAX (1 / all, OPENED_WIDTH / shown));
  return TRUE;
}

/* Takes the zoom one frame further, at full width. FALSE if the stack is not there. */
static gboolean
follow_zoom (Grower *grower, const Bud *bud)
{
  uint32_t label = g_array_index (grower->side->zoom, uint32_t, grower->depth);

  for (uint32_t rank = 0; rank < grower->groups.len; rank++)
    if (grower->groups.items[rank].label == label && grower->groups.items[rank].total > 0)
      {
        grower->groups.items[0] = grower->groups.items[rank];
        grower->graph->frames.items[bud->frame].is_context = TRUE;
        grower->graph->zoom.frame = (uint32_t) grower->graph->frames.len;
        grower->zoom_depth++;
        grower->zoom_steps = grower->steps;
        add_frame (grower, bud, 0, 0, 1);
        hand_out_members (grower, 0, 1);
        return TRUE;
      }
  return FALSE;
}

/* FALSE if the zoom asks nothing special of this frame. */
static gboolean
grow_for_zoom (Grower *grower, const Bud *bud)
{
  const SlFlameZoom *wanted = &grower->query->zoom;

  if (!grower->side->zoom || !wanted->graph || bud->frame != grower->graph->zoom.frame)
    return FALSE;
  if (grower->depth < grower->side->zoom->len)
    return follow_zoom (grower, bud);
  return wanted->from_rank != SL_NONE && open_merged_frame (grower, bud);
}

static void
grow_row (Grower *grower)
{
  gboolean go_deeper = may_go_deeper (grower);
  Row done = grower->row;

  for (uint64_t i = 0; i < done.buds.len && !grower->error; i++)
    {
      gather_neighbours (grower, &done.buds.items[i]);
      if (!grow_for_zoom (grower, &done.buds.items[i]))
        add_wide_frames (grower, &done.buds.items[i], go_deeper);
    }
  done.buds.len = done.members.len = 0;
  grower->row = grower->next_row;
  grower->next_row = done;
  grower->depth++;
}

static void
clear_grower (Grower *grower)
{
  sl_free (grower->row.buds.items);
  sl_free (grower->row.members.items);
  sl_free (grower->next_row.buds.items);
  sl_free (grower->next_row.members.items);
  sl_free (grower->neighbours.items);
  sl_free (grower->groups.items);
  sl_free (grower->of_label);
}

gboolean
sl_flame_grow (SlFlameGraph *graph, const SlFlameQuery *query, const SlFlameSide *side, SlJob *job, GError **error)
{
  Grower grower = { .graph = graph, .tree = graph->tree, .query = query, .side = side, .job = job };
  uint64_t n_labels = sl_interner_count (graph->tree->labels);

  if (!sl_job_reserve (job, n_labels * sizeof (Group) + side->n_nodes * 3 * sizeof (Member), error))
    return FALSE;
  grower.of_label = sl_new0 (uint32_t, n_labels);
  *sl_array_add (&grower.row.buds) = (Bud){ .n_members = side->n_nodes };
  for (uint64_t i = 0; i < side->n_nodes; i++)
    *sl_array_add (&grower.row.members) = (Member){ side->nodes[i], side->nodes[i] };

  while (grower.row.buds.len > 0 && !grower.error)
    grow_row (&grower);
  clear_grower (&grower);
  if (grower.error)
    g_propagate_error (error, grower.error);
  return !grower.error;
}
