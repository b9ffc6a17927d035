/* A table of the time of each run of a compiler, split into phases by the names of its spans. */
#pragma once

#include "query/report/parts.h"

/* A span with no phase of its own is in its parent's. */
typedef enum
{
  SL_PHASE_OF_PARENT,
  SL_PHASE_OTHER,
  SL_PHASE_FRONTEND,
  SL_PHASE_TEMPLATES,
  SL_PHASE_CODEGEN,
  SL_PHASE_BACKEND,
  SL_PHASE_LINK,
  SL_PHASE_WAITING, /* the self time of a span that waits; its children are in the phase that its name gives */
  SL_N_PHASES,
} SlPhase;

typedef struct
{
  SlRange range; /* from its first start to its last end */
  SlSpanRef longest;
  const char *pid;
  int64_t all_self, self[SL_N_PHASES];
} SlProgramRun;

typedef struct
{
  const SlNameRule *rules;
  SlPhase outermost; /* of a span with no phase and no parent */
  const SlColumn *columns;
  uint32_t n_columns;
  const char *sort;
  void (*add_row) (SlTable *table, const char *name, const SlProgramRun *run);
  char *(*name) (const SlTrace *trace, uint32_t process); /* NULL for the process's own */
} SlPhasePlan;

SlTable *sl_report_phases (SlReporting *reporting, const SlPhasePlan *plan, GError **error);
