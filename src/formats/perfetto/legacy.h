/* Legacy events, whose phases mean what they mean in Chrome's JSON. */
#pragma once

#include "formats/perfetto/marks.h"

/* Settles the event's thread and track. Gives TRUE if it has a phase, which then counts in place of its type. */
gboolean sl_pf_read_legacy (SlPfImport *import, SlPfEvent *event);

SlPfMark sl_pf_add_legacy (SlPfImport *import, const SlPfEvent *event);

/* The flow of its bind id, if it has one. */
void sl_pf_add_bound_flow (SlPfImport *import, const SlPfEvent *event, SlPfMark mark);
