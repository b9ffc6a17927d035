/* What becomes of a span when only an excerpt is loaded. */
#pragma once

#include "import/loaded-file.h"

/* Scripts match these names, so they are not translated. */
#define SL_SHORT_STAND_IN "(short spans)"
#define SL_OUTSIDE_STAND_IN "(not loaded)"

/* Neighbours with the same fate share a stand-in. */
typedef uint64_t SlFate;

enum
{
  SL_FATE_KEPT,
  SL_FATE_BEFORE,
  SL_FATE_AFTER,
  /* And each greater number, for stretches of 16 shortest spans. So a stand-in stays near what it stands for. */
  SL_FATE_SHORT,
};

/* `origin` is what makes the times those of the file's own clock. */
static inline SlFate
sl_fate_of (const SlExcerpt *excerpt, int64_t origin, int64_t start, int64_t end)
{
  if (end < excerpt->range.from)
    return SL_FATE_BEFORE;
  if (start > excerpt->range.to)
    return SL_FATE_AFTER;
  if (end - start >= excerpt->shortest)
    return SL_FATE_KEPT;
  return SL_FATE_SHORT + ((uint64_t) start + (uint64_t) origin) / (uint64_t) excerpt->shortest / 16;
}

/* Outermost spans that are outside the range are part of nobody's time. */
static inline gboolean
sl_fate_needs_stand_in (SlFate fate, uint64_t depth, int64_t length)
{
  return length > 0 && (fate >= SL_FATE_SHORT || depth > 0);
}

/* Adds to the notes: `counts` are of the spans outside the range, and of the short ones. */
static inline void
sl_count_left_out (SlLoadedFile *file, const uint64_t counts[2])
{
  for (uint32_t is_short = 0; is_short < 2; is_short++)
    {
      SlRepair *repair = &file->repairs[is_short ? SL_NOTE_SHORT_SPANS : SL_NOTE_OUTSIDE_RANGE];

      *repair = (SlRepair){ repair->count + counts[is_short], sl_place_in_file (SL_NO_OFFSET), NULL, SL_NONE };
    }
}
