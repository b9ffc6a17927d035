/* Reads a source line by line, for formats that are plain text. */
#pragma once

#include "base/source.h"

typedef struct
{
  SlText text;     /* valid UTF-8 with no NUL inside and one after it, without its line ending or a byte-order mark */
  uint64_t number; /* from 1 */
  uint64_t offset; /* in the source */
  gboolean was_repaired; /* a byte that was not valid has become U+FFFD */
} SlLine;

typedef struct SlLines SlLines;

/* Of a line that is longer than `longest`, only so many bytes from its end are given. */
SlLines *sl_lines_new (SlSource *source, uint32_t longest);
void sl_lines_free (SlLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLines, sl_lines_free)

/* Gives FALSE at the end, or with an error. The text lasts until the next call. */
gboolean sl_lines_next (SlLines *lines, SlLine *line, GError **error);
