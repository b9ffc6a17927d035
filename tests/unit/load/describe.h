/* A trace as text, so that a test can say what it expects in a few lines. */
#pragma once

#include "model/trace.h"

/* A line for each row: "TRACK DEPTH: name start-end …". Times are in microseconds, instants have "@time", and an
 * unfinished span ends with "?". Also checks that the rows are as model/row.h promises. */
char *describe_rows (const SlTrace *trace);

/* "code×count" for each note. */
char *describe_notes (const SlTrace *trace);

/* Everything that a trace holds. */
char *describe_all (const SlTrace *trace);

/* Aborts unless rows are sorted, disjoint and nested, and every index and time is in range. */
void check_model (const SlTrace *trace);

SlTrace *load_text (const char *bytes, size_t length, GError **error);
