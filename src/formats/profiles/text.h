/* Reads a profile that is lines of text. */
#pragma once

#include "base/lines.h"
#include "formats/shared/frames.h"

/* Gives each line without the white space at its end. `read` returns why it cannot be read, or NULL. */
void sl_read_lines (SlSource *source, SlSink *sink, const char *(*read) (gpointer state, SlText line), gpointer state);

/* Takes the next line that is not blank from the start of a file. The last may be cut. */
gboolean sl_take_line (SlText *head, SlText *line);

/* These take a word, and the white space beyond it, from either end of a text. */
SlText sl_take_first_word (SlText *text);
SlText sl_take_last_word (SlText *text);

/* Whether it has only these bytes, and at least one. */
gboolean sl_is_made_of (SlText text, const char *bytes);
