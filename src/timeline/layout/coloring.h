/* A colouring gives each span a tint: the one number that says how it is coloured and how strongly it claims a pixel.
 */
#pragma once

#include "paint/shades.h"
#include "query/scope/scope.h"

/* From the top bit down: whether the span matches the filter, its duration as the upper 23 bits of a float, and the
 * shade of its label. So the greater of two tints is a match if either is, and else the longer span. Never 0. */
typedef uint32_t SlTint;

#define SL_TINT_MATCH (1u << 31)

typedef struct
{
  const uint8_t *name_shades; /* the zoom index's, or else `own_name_shades` */
  uint8_t *own_name_shades;   /* NULL unless the user has chosen colours */
  SlKeyValues *labels;        /* NULL to label by name */
  GBytes *label_store;
  const uint8_t *label_shades;
  SlScope *matches; /* NULL if every span matches */
} SlColoring;

/* Labels spans by `key`, unless it is NULL. `chosen` is a view's `colors`. */
gboolean sl_coloring_set_labels (SlColoring *coloring, const SlTrace *trace, const SlTrace *model, const char *key,
                                 const GPtrArray *chosen, SlJob *job, GError **error);
void sl_coloring_share_labels (SlColoring *coloring, const SlColoring *other);
void sl_coloring_clear (SlColoring *coloring);

G_ALWAYS_INLINE static inline SlTint
sl_coloring_tint (const SlColoring *coloring, SlSpanRef ref, SlSpan span)
{
  union
  {
    float number;
    uint32_t bits;
  } duration = { (float) (span.end - span.start) + 1 };
  uint32_t label = coloring->labels ? sl_key_values_of_span (coloring->labels, ref, span) : 0;
  uint32_t shade = label ? coloring->label_shades[label] : coloring->name_shades[span.name];
  uint32_t match = !coloring->matches || sl_scope_matches (coloring->matches, ref) ? SL_TINT_MATCH : 0;

  return match | (duration.bits & ~0xffu) | shade;
}

static inline uint8_t
sl_tint_shade (SlTint tint)
{
  return (uint8_t) tint;
}

/* What a box says: its label, and after it more faintly its detail. Either may point into `scratch`. */
void sl_coloring_label (const SlColoring *coloring, const SlTrace *trace, SlSpanRef ref, GString *scratch[3],
                        SlText *label, SlText *detail);
