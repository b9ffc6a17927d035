/* Reads a profile that is lines of text. */
#pragma once

#include "base/lines.h"
#include "formats/shared/frames.h"

/* Returns why a line cannot be read, or NULL. Lines that start with a tab repeat, so most have a small `id` that only
 * equal lines share. It is 0 for the others. */
typedef const char *(*SlLineFunc) (gpointer state, SlText line, uint32_t id);

/* Gives each line without the white space at its end: in order and one at a time, but on any thread. */
void sl_read_lines (SlSource *source, SlSink *sink, SlLineFunc read, gpointer state);

/* Takes the next line that is not blank from the start of a file. The last may be cut. */
gboolean sl_take_line (SlText *head, SlText *line);

/* These take a word, and the white space beyond it, from either end of a text. */
SlText sl_take_first_word (SlText *text);
SlText sl_take_last_word (SlText *text);

/* Whether it has only these bytes, and at least one. */
gboolean sl_is_made_of (SlText text, const char *bytes);
