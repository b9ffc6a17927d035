/* Protobuf from a short text, so that a test can show its trace. */
#pragma once

#include <glib.h>

/* After a field's number come:
 *
 *     :12  :-3    a varint            :'text'    bytes          [1 2 3]    packed varints
 *     #12         a fixed64           =1.5       a double       {…}        a message
 *     z{…} s{…}   a message in zlib, or in zstd
 *
 * With no number, 'text' is written as it is, and %0A is one byte. */
GString *wire_from_text (const char *text);
