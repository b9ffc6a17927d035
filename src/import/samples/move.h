/* Moves one file's profile into that of several. */
#pragma once

#include "model/trace.h"

/* What the file's times, tracks and sets of arguments gain, and what becomes of its names. */
typedef struct
{
  int64_t time;
  uint32_t track, args;
  const uint32_t *names;
} SlProfileMove;

/* Metrics of one name and unit become one. */
void sl_profile_move (SlProfile *profile, SlProfileMove move, SlTrace *whole);
