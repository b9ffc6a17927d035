#include "formats/perfetto/tree.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* In `places`, beside the sink's tracks and SL_NONE for the outermost level. */
#define UNPLACED (SL_NONE - 1)
#define BEING_PLACED (SL_NONE - 2)

typedef struct
{
  SlPfTracks *tracks;
  SlSink *sink;
  uint32_t *places; /* by track: where its children go */
  SL_ARRAY (uint32_t) path;
  SlPairIndex keys;
  SL_ARRAY (uint32_t) keyed; /* by index in `keys`: merged tracks, and how many counters have one name */
} Tree;

typedef enum
{
  KEY_NAME,
  KEY_MERGE,
  KEY_COUNTER,
} KeyKind;

static SlText
name_of (const Tree *tree, const SlPfTrack *track)
{
  return sl_interner_get (tree->tracks->texts, track->name ? track->name : track->first_name);
}

/* At first it is SL_NONE. */
static uint32_t *
keyed_entry (Tree *tree, uint32_t parent, KeyKind kind, uint32_t text)
{
  uint32_t index = sl_pair_index_add (&tree->keys, parent, (uint64_t) kind << 32 | text);

  if (index == tree->keyed.len)
    *sl_array_add (&tree->keyed) = SL_NONE;
  return &tree->keyed.items[index];
}

static uint32_t
parent_place (const Tree *tree, const SlPfTrack *track)
{
  return track->parent == SL_NONE ? SL_NONE : tree->places[track->parent];
}

static uint32_t
add_own (Tree *tree, const SlPfTrack *track)
{
  uint32_t parent = parent_place (tree, track), name = track->name ? track->name : track->first_name, alone = SL_NONE;
  uint32_t *place = track->merging == SL_PF_MERGE_BY_KEY && track->merge_key
                        ? keyed_entry (tree, parent, KEY_MERGE, track->merge_key)
                    : track->merging != SL_PF_MERGE_NEVER && name ? keyed_entry (tree, parent, KEY_NAME, name)
                                                                  : &alone;

  if (*place == SL_NONE)
    {
      *place = sl_sink_add_track (tree->sink, parent, SL_TRACK_OWN, name_of (tree, track), SL_TEXT (""));
      sl_sink_set_rank (tree->sink, *place, track->rank);
    }
  return *place;
}

/* Its parent has a place already. A counter's children go beside it. */
static uint32_t
find_place (Tree *tree, const SlPfTrack *track)
{
  static const SlChildOrder ORDERS[] = { [SL_PF_ORDER_BY_NAME] = SL_ORDER_BY_NAME,
                                         [SL_PF_ORDER_BY_TIME] = SL_ORDER_BY_START,
                                         [SL_PF_ORDER_BY_RANK] = SL_ORDER_BY_RANK };

  if (track->member == SL_NONE && track->events == SL_NONE && (track->is_counter || track->counter.readings.len > 0))
    return parent_place (tree, track);

  uint32_t place = track->member != SL_NONE || track->uuid == 0 ? track->member : add_own (tree, track);
  if (track->member != SL_NONE && track->rank != 0)
    sl_sink_set_rank (tree->sink, place, track->rank);
  if (track->child_order > 0 && track->child_order < G_N_ELEMENTS (ORDERS))
    sl_sink_order_children (tree->sink, place, ORDERS[track->child_order]);
  return place;
}

/* Places its ancestors first. The track that closes a cycle of parents loses its own. */
static void
place_track (Tree *tree, uint32_t index)
{
  SlPfTrack *all = tree->tracks->all.items;

  for (; index != SL_NONE && tree->places[index] == UNPLACED; index = all[index].parent)
    {
      tree->places[index] = BEING_PLACED;
      *sl_array_add (&tree->path) = index;
      if (all[index].member != SL_NONE)
        all[index].parent = SL_NONE;
      if (all[index].parent != SL_NONE && tree->places[all[index].parent] == BEING_PLACED)
        {
          all[index].parent = SL_NONE;
          sl_sink_note (tree->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET),
                        _ ("a track is its own ancestor"));
        }
    }
  for (; tree->path.len > 0; tree->path.len--)
    tree->places[*sl_array_last (&tree->path)] = find_place (tree, &all[*sl_array_last (&tree->path)]);
}

static void
join_events (const Tree *tree, const SlPfTrack *track, uint32_t place)
{
  if (place == SL_NONE || sl_sink_get_track (tree->sink, place)->type == SL_TRACK_PROCESS)
    place = sl_sink_track (tree->sink, place, place == SL_NONE ? SL_TRACK_GLOBAL_EVENTS : SL_TRACK_PROCESS_EVENTS,
                           SL_TEXT (""), SL_TEXT (""));
  if (track->events != place)
    sl_sink_join (tree->sink, track->events, place);
}

static void
add_states (SlSink *sink, SlPfTrack *track)
{
  if (!sl_pf_sort_by_time (sink, &track->states))
    return;

  const SlPfState *states = track->states.items;
  for (uint64_t from = 0, to = 1; from < track->states.len; to++)
    if (to == track->states.len || states[to].label != states[from].label)
      {
        if (*sl_sink_get_name (sink, sl_label_name (states[from].label)).name)
          sl_sink_span (sink, track->events, states[from].time, to < track->states.len ? states[to].time : SL_MAX_TIME,
                        states[from].label, SL_NO_TIME);
        from = to;
      }
}

/* Counters do not merge, so the second of a name gets the id 2. */
static uint32_t
add_counter_track (Tree *tree, const SlPfTrack *track, uint32_t parent)
{
  uint32_t *n_named = keyed_entry (tree, parent, KEY_COUNTER, track->name);
  char id[sizeof "4294967295"] = "";

  *n_named = *n_named == SL_NONE ? 1 : *n_named + 1;
  if (*n_named > 1)
    g_snprintf (id, sizeof id, "%u", *n_named);

  SlText name = track->name ? name_of (tree, track) : SL_TEXT ("Counter");
  uint32_t counter = sl_sink_add_track (tree->sink, parent, SL_TRACK_COUNTER, name, sl_text (id));
  sl_sink_set_text (tree->sink, counter, SL_TRACK_UNIT, sl_interner_get (tree->tracks->texts, track->counter.unit));
  sl_sink_set_rank (tree->sink, counter, track->rank);
  return counter;
}

/* Each generation that writes an incremental counter counts from 0. */
static void
add_readings (SlSink *sink, const SlPfCounter *counter, uint32_t track)
{
  g_auto (SlPairIndex) generations = { 0 };
  SL_ARRAY (double) totals = { 0 };

  for (uint64_t i = 0; i < counter->readings.len; i++)
    {
      SlPfReading reading = counter->readings.items[i];
      if (counter->is_incremental && !reading.is_final && isfinite (reading.value))
        {
          uint32_t index = sl_pair_index_add (&generations, reading.generation, 0);
          while (totals.len <= index)
            *sl_array_add (&totals) = 0;
          reading.value = totals.items[index] += reading.value;
        }
      reading.value *= reading.is_final ? 1 : (double) counter->multiplier;
      if (isfinite (reading.value))
        sl_sink_counter (sink, track, reading.time, reading.value);
      else
        sl_sink_note (sink, SL_NOTE_BAD_EVENT, sl_place_on_track (SL_NONE, reading.time),
                      _ ("a counter’s value is not a number"));
    }
  sl_array_clear (&totals);
}

static void
finish_track (Tree *tree, uint32_t index)
{
  SlPfTrack *track = &tree->tracks->all.items[index];

  place_track (tree, index);
  if (track->events != SL_NONE)
    join_events (tree, track, tree->places[index]);
  add_states (tree->sink, track);
  if (track->counter.readings.len > 0
      && sl_sink_reserve (tree->sink, track->counter.readings.len * sizeof (SlPfReading)))
    add_readings (tree->sink, &track->counter, add_counter_track (tree, track, tree->places[index]));
  sl_array_clear (&track->counter.readings);
}

void
sl_pf_place_tracks (SlPfTracks *tracks)
{
  sl_autofree uint32_t *places = sl_new (uint32_t, tracks->all.len);
  Tree tree = { tracks, tracks->sink, places };

  for (uint64_t i = 0; i < tracks->all.len; i++)
    places[i] = UNPLACED;
  for (uint32_t i = 0; i < tracks->all.len && (i % 1024 != 0 || sl_sink_check (tracks->sink)); i++)
    finish_track (&tree, i);
  sl_array_clear (&tree.path);
  sl_array_clear (&tree.keyed);
  sl_pair_index_clear (&tree.keys);
}
