/* Reads the events of a profile that is compressed or comes through a pipe, while it is unpacked.
 *
 * They are decoded and nested as their pages come. rustc writes their names last, so until then each has a token. */
#pragma once

#include "formats/measureme/events.h"
#include "formats/measureme/string-table.h"

typedef struct SlForwards SlForwards;

SlForwards *sl_forwards_new (SlStringTable *strings, SlEvents *events);
void sl_forwards_free (SlForwards *forwards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlForwards, sl_forwards_free)

/* For sl_pages_open(). It follows the string table too. */
SlPageFollower sl_forwards_follower (SlForwards *forwards);

/* Once the string table is finished: reads the last events, and names them all. */
void sl_forwards_finish (SlForwards *forwards);
