/* A draw list as a render node. */
#pragma once

#include <gtk/gtk.h>

#include "paint/paint.h"

/* Takes the list's contents, which cover the size. `scale` is the number of the painter's pixels to one of GTK's. */
GskRenderNode *sl_list_node_new (SlDrawList *list, SlPainter *painter, int32_t width, int32_t height, int32_t scale);
