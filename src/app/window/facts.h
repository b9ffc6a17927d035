/* What the header bar says about a trace: a line of facts, and a button that opens its notes, facts and metadata. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define SL_TYPE_FACTS (sl_facts_get_type ())
G_DECLARE_FINAL_TYPE (SlFacts, sl_facts, SL, FACTS, GtkPopover)

/* The producer, then "470 k spans · 512 ms". */
char *sl_facts_line (const SlTrace *trace);

/* Makes the button show the number of notes and open the popover. */
void sl_facts_attach (GtkMenuButton *button, SlDocument *document);

/* Shows the count of the notes that the document's trace has now. While it is growing, a loose end is no note. */
void sl_facts_update (GtkMenuButton *button, SlDocument *document, gboolean is_growing);
