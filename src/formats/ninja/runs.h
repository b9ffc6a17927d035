/* Tells the runs of a ninja log apart. They follow each other with nothing between them, and each counts from 0. */
#pragma once

#include "import/sink-steps.h"

/* One output of one step. */
typedef struct
{
  int64_t start, end; /* from its run's start */
  int64_t date;       /* of that start as the output's own date suggests it, or 0 */
  uint64_t command;   /* a hash */
  uint32_t output, run;
  gboolean follows_header, is_compacted;
} SlNinjaLine;

typedef SL_ARRAY (SlNinjaLine) SlNinjaLines;

static inline gboolean
sl_ninja_is_same_step (const SlNinjaLine *a, const SlNinjaLine *b)
{
  return a->run == b->run && a->start == b->start && a->end == b->end && a->command == b->command;
}

/* Numbers the runs, sorts the lines by them and by step, and lists the runs in the sink. */
void sl_ninja_find_runs (SlSink *sink, SlNinjaLines *lines, uint32_t n_paths);
