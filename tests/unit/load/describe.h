/* A trace as text, so that a test can say what it expects in a few lines. */
#pragma once

#include "model/invariants.h"

/* A line for each row: "TRACK DEPTH: name start-end …". Times are in microseconds, instants have "@time", and an
 * unfinished span ends with "?". Also checks that the rows are as model/row.h promises. */
char *describe_rows (const SlTrace *trace);

/* "code×count" for each note. */
char *describe_notes (const SlTrace *trace);

/* Everything that a trace holds. */
char *describe_all (const SlTrace *trace);

/* For traces too long to describe. It leaves out CPU times. */
void assert_same_trace (const SlTrace *trace, const SlTrace *other);

/* As from a pipe. */
SlTrace *load_text (const char *bytes, size_t length, GError **error);

/* As from a regular file, in which a loader can seek. */
SlTrace *load_as_file (const char *bytes, size_t length, GError **error);
