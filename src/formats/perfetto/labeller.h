/* Works out events' names, categories and arguments, one batch ahead of the import and on another core.
 *
 * It numbers names and sets of arguments itself, and labels.h turns those numbers into the sink's. Within a generation
 * equal bytes mean an equal label, so each is worked out once. A set with a field that is not known waits for the end
 * of the file, because Chromium describes its fields after it has used them. */
#pragma once

#include "formats/perfetto/args.h"
#include "formats/perfetto/packet.h"

typedef struct SlPfLabeller SlPfLabeller;

/* The names and sets that a batch is the first to use, in the order of their numbers. Both count from 1. */
typedef struct
{
  SL_ARRAY (const char *) names; /* each with its category after its NUL */
  SL_ARRAY (char) bytes;         /* of all the sets */
  SL_ARRAY (SlText) sets;        /* empty for one that waits */
  SL_ARRAY (uint32_t) hashes;
} SlPfNews;

void sl_pf_news_clear (SlPfNews *news);

SlPfLabeller *sl_pf_labeller_new (SlSink *sink);
void sl_pf_labeller_free (SlPfLabeller *labeller);

/* Takes the file's next packets, and sets their generations and labels. It may run while another thread calls the sink.
 */
void sl_pf_labeller_read (SlPfLabeller *labeller, SlPfPacket *packets, uint64_t n, SlPfNews *news);

/* Writes the sets that have waited. `args` has the sink's id for each set's number. */
void sl_pf_labeller_finish (SlPfLabeller *labeller, const uint32_t *args);

/* Makes the notes for one event's SlPfFlaws. */
void sl_pf_note_flaws (SlSink *sink, uint64_t offset, uint32_t flaws);
