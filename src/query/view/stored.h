/* Reads the small JSON files that users store: views and states. Every failure is an SL_ERROR_INPUT. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdint.h>

/* The file's text, which ends with a NUL. It reads no further than a limit, in case it is given a trace or a device,
 * and then fails with `too_large`. Every error names the file. */
char *sl_stored_read (const char *path, const char *too_large, size_t *length, GError **error);

/* Makes the folder if need be, and replaces the file once the text is all there. */
gboolean sl_stored_write (const char *path, const char *json, GError **error);

/* These put the path before an error's message: one that is set, or that of `errno`, for which it gives FALSE. */
void sl_stored_name_in_error (GError **error, const char *path);
gboolean sl_stored_fail_with_errno (const char *path, GError **error);

/* NULL if it is not valid JSON, and `line` then says where. */
JsonNode *sl_stored_parse (const char *json, size_t length, uint32_t *line);

/* The member "version" of an object, or 0. */
int32_t sl_stored_version (JsonNode *root);

/* Sets the error, and gives FALSE. */
gboolean sl_stored_refuse (GError **error, const char *reason);

gboolean sl_stored_holds (JsonNode *node, GType type, GError **error);
gboolean sl_stored_whole_number (JsonNode *node, int64_t *number, GError **error);

/* NULL for anything but a string of valid UTF-8. */
const char *sl_stored_text (JsonNode *node, GError **error);
