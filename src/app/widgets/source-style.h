/* Colours source text to suit the light or the dark style, whichever it is at the time. */
#pragma once

#include <gtksourceview/gtksource.h>

void sl_source_buffer_follow_style (GtkSourceBuffer *buffer);
