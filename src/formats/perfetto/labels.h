/* Turns the labeller's numbers into the sink's. */
#pragma once

#include "formats/perfetto/labeller.h"

/* By number. */
typedef struct
{
  SL_ARRAY (uint32_t) names;
  SL_ARRAY (uint32_t) args;
} SlPfLabels;

void sl_pf_labels_init (SlPfLabels *labels, SlSink *sink);
void sl_pf_labels_clear (SlPfLabels *labels);
void sl_pf_labels_add (SlPfLabels *labels, SlSink *sink, const SlPfNews *news);

/* It also makes the notes that the label needs. */
static inline SlLabel
sl_pf_labels_get (const SlPfLabels *labels, SlSink *sink, const SlPfPacket *packet)
{
  if (G_UNLIKELY (packet->label.flaws))
    sl_pf_note_flaws (sink, packet->offset, packet->label.flaws);
  return sl_label (labels->names.items[packet->label.name], labels->args.items[packet->label.set]);
}
