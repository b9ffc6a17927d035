/* Sorts spans into groups: one for each of the heaviest values of a key, and one for the rest. */
#pragma once

#include "query/keys/key-values.h"
#include "query/scope/scope.h"

enum
{
  SL_MAX_NAMED_GROUPS = 50,
  SL_MAX_GROUPS = SL_MAX_NAMED_GROUPS + 1,
  SL_NO_GROUP = UINT8_MAX,
};

typedef struct
{
  const SlTrace *trace;
  const SlScope *only;                 /* borrowed; NULL takes every span */
  SlKeyValues *values;                 /* NULL puts every span in group 0 */
  uint8_t *group_of;                   /* for each value */
  uint32_t named[SL_MAX_NAMED_GROUPS]; /* the value of each group: in order of name if all fit, else of weight */
  uint32_t n_named;                    /* the group of the rest has this number */
  uint32_t n_other_values;
} SlGrouping;

/* `key` and `only` may be NULL. Clear the grouping even if this fails. */
gboolean sl_grouping_init (SlGrouping *grouping, const SlTrace *trace, const char *key, const SlScope *only, SlJob *job,
                           GError **error);
void sl_grouping_clear (SlGrouping *grouping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlGrouping, sl_grouping_clear)

G_ALWAYS_INLINE static inline uint8_t
sl_grouping_of (const SlGrouping *grouping, SlSpanRef ref, SlSpan span)
{
  if (grouping->only && !sl_scope_matches (grouping->only, ref))
    return SL_NO_GROUP;
  return grouping->values ? grouping->group_of[sl_key_values_of_span (grouping->values, ref, span)] : 0;
}
