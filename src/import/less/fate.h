/* What becomes of a span when only an excerpt is loaded. */
#pragma once

#include "import/loaded-file.h"

typedef enum
{
  SL_OUTSIDE,
  SL_SHORT,
  SL_N_REASONS,
} SlReason;

static inline SlText
sl_stand_in_name (SlReason reason)
{
  return reason == SL_SHORT ? SL_TEXT (SL_SHORT_STAND_IN) : SL_TEXT (SL_OUTSIDE_STAND_IN);
}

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

static inline SlReason
sl_fate_reason (SlFate fate)
{
  return fate >= SL_FATE_SHORT ? SL_SHORT : SL_OUTSIDE;
}

/* Outermost spans that are outside the range are part of nobody's time. */
static inline gboolean
sl_fate_needs_stand_in (SlFate fate, uint64_t depth, int64_t length)
{
  return length > 0 && (fate >= SL_FATE_SHORT || depth > 0);
}

/* Adds to the notes. */
static inline void
sl_count_left_out (SlLoadedFile *file, SlReason reason, uint64_t count)
{
  SlRepair *repair = &file->repairs[reason == SL_SHORT ? SL_NOTE_SHORT_SPANS : SL_NOTE_OUTSIDE_RANGE];

  *repair = (SlRepair){ repair->count + count, sl_place_in_file (SL_NO_OFFSET), NULL, SL_NONE };
}
