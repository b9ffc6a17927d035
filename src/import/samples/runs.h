/* Turns one track's samples into spans: a frame lasts while sample after sample has it. */
#pragma once

#include "import/samples/stacks.h"

typedef SL_ARRAY (SlRow) SlRows;

typedef struct
{
  const SlTrace *trace;
  const SlTransformed *stacks;
  uint32_t metric;      /* only its samples count */
  gboolean by_count;    /* each weighs 1 */
  uint32_t *ranks;      /* of the stacks */
  double spans_allowed; /* for each sample */
  SlJob *job;
} SlRunRules;

typedef struct
{
  SlRows rows;
  SlSampleSums sums;
  gboolean has_metric, is_regrouped;
  GError *error;
} SlRuns;

void sl_find_runs (const SlRunRules *rules, const SlSampleList *list, SlRuns *runs);
