/* Gives events their names, categories and arguments.
 *
 * Within a generation equal bytes mean an equal label, so each is worked out once. Arguments with a field that is not
 * known wait for the end of the file, because Chromium describes its fields after it has used them. */
#pragma once

#include "formats/perfetto/args.h"
#include "formats/perfetto/packet.h"

typedef struct SlPfLabels SlPfLabels;

typedef struct
{
  SlLabel label;
  uint32_t flaws; /* SlPfFlaws */
  uint32_t late;  /* its index among the sets that wait, or SL_NONE */
} SlPfLabel;

/* The labels that one sequence has used lately. All zeroes is empty. */
typedef struct
{
  SlInterner *keys;
  SL_ARRAY (SlPfLabel) labels;
  uint64_t bytes;
} SlPfLabelCache;

void sl_pf_label_cache_clear (SlPfLabelCache *cache);

SlPfLabels *sl_pf_labels_new (SlSink *sink, const SlPfInterned *interned, SlPfSchema *schema);
void sl_pf_labels_free (SlPfLabels *labels);

/* It also makes the notes that the label needs. */
SlLabel sl_pf_labels_get (SlPfLabels *labels, SlPfLabelCache *cache, uint32_t generation, const SlPfPacket *packet);

/* The same for an event whose arguments are read, not kept. They are a stored set that lasts until the next call. */
uint32_t sl_pf_labels_read (SlPfLabels *labels, uint32_t generation, const SlPfPacket *packet, SlText *args);

/* Writes the arguments that have waited. */
void sl_pf_labels_finish (SlPfLabels *labels);
