/* The labels of pprof's samples, as members of a JSON object. */
#pragma once

#include "base/interner.h"

typedef struct SlPprofLabels SlPprofLabels;

/* `strings` are the profile's, and must outlive the result. */
SlPprofLabels *sl_pprof_labels_new (const SlText *strings, uint64_t n_strings);
void sl_pprof_labels_free (SlPprofLabels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlPprofLabels, sl_pprof_labels_free)

/* Counts a sample's values among those of their keys. */
void sl_pprof_labels_count (SlPprofLabels *labels, SlText sample);

/* Numbers the set of a sample's labels, without those whose keys have more values. The empty set is 0. */
uint32_t sl_pprof_labels_read (SlPprofLabels *labels, SlText sample, uint32_t most_values);
SlText sl_pprof_labels_get (const SlPprofLabels *labels, uint32_t set);

/* Takes the next key, from the string `*index` on, that has more values. NULL at the end. */
char *sl_pprof_labels_next_above (const SlPprofLabels *labels, uint32_t most_values, uint64_t *index);
