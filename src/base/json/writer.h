/* Writes JSON into a GString. It keeps no state: the last byte shows whether a comma is due.
 *
 * A NULL key is for an array's item, for the outermost value, and after sl_json_add_key(). Text is valid UTF-8. */
#pragma once

#include "base/json/value.h"

void sl_json_add_key (GString *out, SlText key);

/* `bracket` is '{' or '[' to open, and '}' or ']' to close. */
void sl_json_open (GString *out, const char *key, char bracket);
void sl_json_close (GString *out, char bracket);

/* Starts a new line before the next member or item. */
void sl_json_new_line (GString *out);

void sl_json_add_text (GString *out, const char *key, SlText text);
void sl_json_add_string (GString *out, const char *key, const char *string); /* NULL is null */
void sl_json_add_integer (GString *out, const char *key, int64_t value);
void sl_json_add_unsigned (GString *out, const char *key, uint64_t value);
void sl_json_add_number (GString *out, const char *key, double value); /* null unless it is finite */
void sl_json_add_boolean (GString *out, const char *key, gboolean value);

/* A value, or a member, that was read from JSON or from a set of arguments. It loses its white space. */
void sl_json_add_value (GString *out, const char *key, const SlValue *value);
void sl_json_add_member (GString *out, const SlValue *key, const SlValue *value);

/* `thousandths` ÷ 1000, exactly. */
void sl_json_add_thousandths (GString *out, const char *key, uint64_t thousandths);

/* A value, or members, that are valid JSON already. */
void sl_json_add_raw (GString *out, const char *key, SlText json);

/* Valid JSON for people to read: each member and item is on a line of its own. */
char *sl_json_indent (const char *json);

/* Where a set of arguments is written for the sink, this empties the string and opens the set. */
GString *sl_json_open_args (GString *out);

/* Gives the stored set, which is empty if it has no members. */
SlText sl_json_close_args (GString *out);
