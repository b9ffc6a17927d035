/* Reads a file that must be whole before any of it means anything. */
#pragma once

#include "base/json/number.h"
#include "formats/shared/frames.h"

/* All zeroes is empty. Its bytes are followed by the lexer's padding. */
typedef SL_ARRAY (char) SlWholeFile;

/* These give FALSE once the load has failed. */
gboolean sl_read_whole (SlSource *source, SlSink *sink, SlWholeFile *file);
gboolean sl_read_whole_json (SlSource *source, SlSink *sink, SlWholeFile *file, SlValue *root);

/* Whether the start of a file is that of a JSON object, and has no event of Chrome's. */
gboolean sl_is_other_json (SlText head);

typedef SL_ARRAY (SlValue) SlValues;

/* What is not there is null. */
SlValue sl_member (SlValue object, const char *key);
SlValue sl_item (const SlValues *items, int64_t index);

/* Overwrites `items` with those of an array. */
void sl_list_items (SlValue array, SlValues *items);

/* A number times 10^`scale`, or `otherwise`. */
int64_t sl_scaled (SlValue value, int32_t scale, int64_t otherwise);

/* A string or a number; anything else is empty. It may point into `scratch`. */
SlText sl_scalar_text (SlValue value, GString *scratch);

/* Notes a broken record, at the place of a value of the file. */
void sl_note_value (SlSink *sink, const SlWholeFile *file, SlValue value, const char *cause);
