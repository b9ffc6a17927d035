/* Estimates how long a build would take, by running its graph again on paper. */
#pragma once

#include "query/report/steps/step-graph.h"

/* Each step takes as long as it did, but the node `without`, which may be SL_NONE, no time. Of the steps that are
 * ready, the one that did start first goes first. */
int64_t sl_replay (const SlStepGraph *graph, uint32_t n_cores, uint32_t without);
