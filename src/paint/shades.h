/* Gives each label its shade: the one that the user chose, else grey if it waits, else a distinct one if it is among
 * the heaviest, else its own. */
#pragma once

#include "paint/palette.h"
#include "query/keys/key-values.h"

typedef struct SlShades SlShades;

/* `chosen` is a view's `colors`, or NULL. The trace is borrowed. */
SlShades *sl_shades_new (const SlTrace *trace, const GPtrArray *chosen);
void sl_shades_free (SlShades *shades);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlShades, sl_shades_free)

/* Call one of these once. The first weighs the labels of the spans, or with NULL their full names, by a sample of the
 * area that they have in the timeline. The second has a weight for each of the texts. */
void sl_shades_rank_spans (SlShades *shades, const SlKeyValues *labels);
void sl_shades_rank_texts (SlShades *shades, const SlInterner *texts, const int64_t *weights);

uint8_t sl_shades_of_label (const SlShades *shades, SlText label);

/* A shade for each of the trace's names, from sl_new(). A `cname` gives way only to the user's choice. The heaviest are
 * those of `model`, which is the trace itself or another run. */
uint8_t *sl_shades_of_names (const SlTrace *trace, const SlTrace *model, const GPtrArray *chosen);
