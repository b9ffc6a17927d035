/* Converts between plain text and the text of JSON strings. To write JSON, see writer.h. */
#pragma once

#include "base/interner.h"

/* Appends `text`, which is UTF-8, in quotes. Control characters are escaped, DEL and the C1 range too. */
void sl_json_append_string (GString *out, SlText text);

/* Appends the text that `escaped` stands for. An escape that JSON does not have stays as it is written, and makes
 * the result FALSE. A NUL or half a surrogate pair becomes U+FFFD. */
gboolean sl_json_append_unescaped (GString *out, SlText escaped);

/* Appends valid JSON text with DEL and the C1 controls in its strings escaped. */
void sl_json_append_value (GString *out, SlText json);

/* The most memory that a GString takes to hold `text` with its escapes, as JSON or as CSV. */
uint64_t sl_json_room_for (SlText text);
