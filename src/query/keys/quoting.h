/* Double quotes as keys and filters have them: \" is a quote, \\ a backslash, and any other backslash stays. */
#pragma once

#include "base/interner.h"

/* Reads the quoted text that starts at `at` into `out`. Gives what follows it, or NULL if it is never closed. */
const char *sl_quoted_scan (const char *at, GString *out);

void sl_quoted_append (GString *out, SlText text);
