#include "formats/perfetto/clocks.h"

#include <glib/gi18n-lib.h>

enum
{
  MAX_STEPS = 8, /* from a clock to the trace's; also the distance of one that is not tied to it */
};

typedef struct
{
  int64_t from, shift; /* from that reading on, the target reads so much more */
} Tie;

typedef struct
{
  uint32_t id, target;
  gboolean is_incremental, is_guessed;
  int64_t unit, last; /* in nanoseconds */
  SL_ARRAY (Tie) ties;
} Clock;

typedef struct
{
  uint32_t clock;
  int64_t value;
} Reading;

struct SlPfClocks
{
  SlSink *sink;
  SlPairIndex keys;
  SL_ARRAY (Clock) all;
  SL_ARRAY (Reading) readings; /* of one snapshot */
  SL_ARRAY (Reading) guesses;  /* the first time that was left as it is, of each clock that is still not tied */
  uint32_t base;               /* the trace's clock, or SL_NONE */
  uint32_t implied_id;         /* of timestamps that name no clock, or 0 while that is open */
  struct
  {
    uint64_t key;
    uint32_t clock;
  } recent[8];
  gboolean has_date;
};

SlPfClocks *
sl_pf_clocks_new (SlSink *sink)
{
  SlPfClocks *clocks = g_new (SlPfClocks, 1);

  *clocks = (SlPfClocks){ sink, .base = SL_NONE };
  return clocks;
}

void
sl_pf_clocks_free (SlPfClocks *clocks)
{
  for (uint64_t i = 0; i < clocks->all.len; i++)
    sl_array_clear (&clocks->all.items[i].ties);
  sl_array_clear (&clocks->all);
  sl_array_clear (&clocks->readings);
  sl_array_clear (&clocks->guesses);
  sl_pair_index_clear (&clocks->keys);
  g_free (clocks);
}

static inline gboolean
is_local (uint32_t id)
{
  return id >= SL_PF_CLOCK_ID_FIRST_LOCAL && id <= SL_PF_CLOCK_ID_LAST_LOCAL;
}

G_NO_INLINE static uint32_t
add_clock (SlPfClocks *clocks, uint64_t key)
{
  uint32_t index = sl_pair_index_add (&clocks->keys, 0, key);

  if (index == clocks->all.len)
    *sl_array_add (&clocks->all) = (Clock){ (uint32_t) key, SL_NONE, .unit = 1 };
  return index;
}

/* `id` is not 0. */
G_ALWAYS_INLINE static inline uint32_t
find_clock (SlPfClocks *clocks, uint32_t sequence, uint32_t id)
{
  uint64_t key = (uint64_t) (is_local (id) ? sequence : 0) << 32 | id;
  uint32_t slot = id % G_N_ELEMENTS (clocks->recent);

  if (G_LIKELY (clocks->recent[slot].key == key))
    return clocks->recent[slot].clock;

  clocks->recent[slot].key = key;
  return clocks->recent[slot].clock = add_clock (clocks, key);
}

static uint32_t
distance_of (const SlPfClocks *clocks, uint32_t clock)
{
  for (uint32_t steps = 0; steps < MAX_STEPS && clock != SL_NONE; steps++, clock = clocks->all.items[clock].target)
    if (clock == clocks->base)
      return steps;
  return MAX_STEPS;
}

/* By the last snapshot before that time, or else the first. */
static inline int64_t
shift_at (const Clock *clock, int64_t time)
{
  uint64_t low = 0, high = clock->ties.len - 1;

  if (G_LIKELY (clock->ties.items[high].from <= time))
    return clock->ties.items[high].shift;
  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(clock->ties.items[middle].from <= time ? &low : &high) = middle;
    }
  return clock->ties.items[low].shift;
}

static inline int64_t
to_base (const SlPfClocks *clocks, uint32_t index, int64_t time)
{
  for (uint32_t steps = 0; index != clocks->base; steps++)
    {
      const Clock *clock = &clocks->all.items[index];
      if (clock->target == SL_NONE || steps == MAX_STEPS)
        return SL_NO_TIME;
      time = sl_pf_add_time (time, shift_at (clock, time), 1);
      index = clock->target;
    }
  return time;
}

static void
add_reading (SlPfClocks *clocks, uint32_t sequence, SlText message)
{
  SlProtoField fields[SL_PF_CLOCK_FIELDS];

  sl_proto_get_all (message, fields, G_N_ELEMENTS (fields));

  uint32_t id = (uint32_t) fields[SL_PF_CLOCK_ID].value;
  int64_t unit = MAX ((int64_t) fields[SL_PF_CLOCK_UNIT_NS].value, 1);
  int64_t value = sl_pf_add_time (0, (int64_t) fields[SL_PF_CLOCK_VALUE].value, unit);
  if (id == 0 || value == SL_NO_TIME)
    return;

  uint32_t index = find_clock (clocks, sequence, id);
  Clock *clock = &clocks->all.items[index];
  clock->is_incremental = fields[SL_PF_CLOCK_INCREMENTAL].value != 0;
  clock->unit = unit;
  clock->last = value;
  *sl_array_add (&clocks->readings) = (Reading){ index, value };
}

/* The nearest to the trace's clock; among equals boot time, and else the lowest id. */
static Reading
choose_anchor (const SlPfClocks *clocks)
{
  Reading best = clocks->readings.items[0];
  uint64_t best_score = UINT64_MAX;

  for (uint64_t i = 0; i < clocks->readings.len; i++)
    {
      Reading reading = clocks->readings.items[i];
      uint32_t id = clocks->all.items[reading.clock].id;
      uint64_t score = (uint64_t) (2 * distance_of (clocks, reading.clock) + is_local (id)) << 32
                       | (id == SL_PF_CLOCK_ID_BOOT ? 0 : id);
      if (score < best_score)
        {
          best = reading;
          best_score = score;
        }
    }
  return best;
}

static void
tie (SlPfClocks *clocks, Reading reading, Reading anchor)
{
  Clock *clock = &clocks->all.items[reading.clock];
  uint32_t distance = distance_of (clocks, reading.clock);
  gboolean restarts = clock->ties.len > 0 && reading.value < sl_array_last (&clock->ties)->from;

  if (reading.clock == anchor.clock || distance == 0)
    return;
  if (!is_local (clock->id) && distance < MAX_STEPS && (restarts || distance <= distance_of (clocks, anchor.clock)))
    return;
  if (restarts || clock->target != anchor.clock)
    clock->ties.len = 0;
  clock->target = anchor.clock;
  *sl_array_add (&clock->ties) = (Tie){ reading.value, anchor.value - reading.value };
}

static void
take_date (SlPfClocks *clocks, Reading reading)
{
  if (clocks->has_date || clocks->all.items[reading.clock].id != SL_PF_CLOCK_ID_REALTIME)
    return;

  int64_t time = to_base (clocks, reading.clock, reading.value);
  clocks->has_date = time >= 0 && time <= reading.value;
  if (clocks->has_date)
    sl_sink_set_date (clocks->sink, reading.value - time);
}

static gboolean
is_shared (SlText reading)
{
  uint32_t id = (uint32_t) sl_proto_get (reading, SL_PF_CLOCK_ID).value;

  return id != 0 && !is_local (id);
}

static void
add_snapshot (SlPfClocks *clocks, uint32_t sequence, SlText snapshot, gboolean only_shared)
{
  uint32_t primary = (uint32_t) sl_proto_get (snapshot, SL_PF_SNAPSHOT_PRIMARY).value;
  SlProtoField field;

  if (clocks->implied_id == 0)
    clocks->implied_id = primary;
  if (clocks->base == SL_NONE && primary != 0)
    clocks->base = find_clock (clocks, sequence, primary);
  clocks->readings.len = 0;
  for (SlProtoReader reader = sl_proto_reader (snapshot); sl_proto_find (&reader, SL_PF_SNAPSHOT_CLOCK, &field);)
    if (!only_shared || is_shared (field.bytes))
      add_reading (clocks, sequence, field.bytes);
  if (clocks->readings.len == 0)
    return;

  Reading anchor = choose_anchor (clocks);
  if (clocks->base == SL_NONE)
    clocks->base = anchor.clock;
  for (uint64_t i = 0; i < clocks->readings.len; i++)
    {
      tie (clocks, clocks->readings.items[i], anchor);
      take_date (clocks, clocks->readings.items[i]);
    }
}

static void
check_guesses (SlPfClocks *clocks, uint64_t offset)
{
  for (uint64_t i = clocks->guesses.len; i-- > 0;)
    {
      Reading guess = clocks->guesses.items[i];
      if (distance_of (clocks, guess.clock) == MAX_STEPS)
        continue;

      if (to_base (clocks, guess.clock, guess.value) != guess.value)
        sl_sink_note (clocks->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (offset),
                      _ ("a clock snapshot comes too late, so events before it are at the wrong time"));
      clocks->guesses.items[i] = clocks->guesses.items[--clocks->guesses.len];
    }
}

void
sl_pf_clocks_add_snapshot (SlPfClocks *clocks, uint32_t sequence, SlText snapshot, uint64_t offset)
{
  add_snapshot (clocks, sequence, snapshot, FALSE);
  check_guesses (clocks, offset);
}

gboolean
sl_pf_clocks_foresee (SlPfClocks *clocks, SlText snapshot)
{
  uint32_t primary = (uint32_t) sl_proto_get (snapshot, SL_PF_SNAPSHOT_PRIMARY).value, n_shared = 0;
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (snapshot); sl_proto_find (&reader, SL_PF_SNAPSHOT_CLOCK, &field);)
    n_shared += is_shared (field.bytes);
  if (is_local (primary) || (primary == 0 && n_shared < 2))
    return FALSE;
  add_snapshot (clocks, 0, snapshot, TRUE);
  return TRUE;
}

static inline int64_t
advance (Clock *clock, uint64_t timestamp)
{
  if (clock->is_incremental)
    return clock->last = sl_pf_add_time (clock->last, (int64_t) timestamp, clock->unit);
  return sl_pf_add_time (0, (int64_t) timestamp, clock->unit);
}

int64_t
sl_pf_clocks_convert (SlPfClocks *clocks, uint32_t id, int64_t time)
{
  uint32_t clock = find_clock (clocks, 0, id);

  if (G_UNLIKELY (clocks->base == SL_NONE))
    clocks->base = clock;
  if (G_LIKELY (distance_of (clocks, clock) < MAX_STEPS))
    return to_base (clocks, clock, time);
  if (!clocks->all.items[clock].is_guessed && time != SL_NO_TIME)
    {
      clocks->all.items[clock].is_guessed = TRUE;
      *sl_array_add (&clocks->guesses) = (Reading){ clock, time };
    }
  return time;
}

int64_t
sl_pf_clocks_read (SlPfClocks *clocks, uint32_t sequence, uint32_t id, uint64_t timestamp)
{
  if (id == 0)
    {
      clocks->implied_id = clocks->implied_id ? clocks->implied_id : SL_PF_CLOCK_ID_BOOT;
      return sl_pf_clocks_convert (clocks, clocks->implied_id, sl_pf_add_time (0, (int64_t) timestamp, 1));
    }

  uint32_t clock = find_clock (clocks, sequence, id);
  if (G_UNLIKELY (clocks->base == SL_NONE && !is_local (id)))
    clocks->base = clock;
  return to_base (clocks, clock, advance (&clocks->all.items[clock], timestamp));
}

void
sl_pf_clocks_skip (SlPfClocks *clocks, uint32_t sequence, uint32_t id, uint64_t timestamp)
{
  if (id == 0)
    return;

  uint32_t clock = find_clock (clocks, sequence, id);
  advance (&clocks->all.items[clock], timestamp);
}
