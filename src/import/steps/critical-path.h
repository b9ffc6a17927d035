/* The longest chain of steps that wait for each other; or, where only each step's last blocker is known, the chain of
 * those that ends with the build. */
#pragma once

#include "import/sink-steps.h"

/* Each array is by step. */
typedef struct
{
  uint8_t *is_on;
  uint8_t *is_sorted; /* it is not in a cycle, or after one */
  uint32_t *next;     /* on the path, or SL_NONE; joins are passed over */
  int64_t *slack;     /* by how much the longest chain through it is shorter than the path */
  gboolean has_cycle;
} SlCriticalPath;

SlCriticalPath sl_critical_path_new (const SlSteps *steps);
void sl_critical_path_clear (SlCriticalPath *path);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlCriticalPath, sl_critical_path_clear)
