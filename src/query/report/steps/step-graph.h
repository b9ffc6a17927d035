/* A build's steps and what each waited for, read back from a trace's spans and edges. */
#pragma once

#include "base/algorithms/graph.h"
#include "query/report/parts.h"

typedef struct
{
  SlSpanRef ref;
  int64_t start, end;
  gboolean is_join; /* it takes no time and no core */
} SlStepNode;

typedef struct
{
  const SlTrace *trace;
  SL_ARRAY (SlStepNode) nodes; /* by start */
  SlGraph waiting;             /* the nodes that wait for each */
  SlRange range;
  uint32_t most_jobs; /* that ran at once */
} SlStepGraph;

/* It is of the whole build, whatever the scope, and belongs to `reporting`. */
const SlStepGraph *sl_reporting_steps (SlReporting *reporting);

/* A step's argument that is a number or a boolean. FALSE if it has none. */
gboolean sl_step_fact (const SlTrace *trace, SlSpanRef step, const char *name, int64_t *value);
