/* Traces for unit tests. Each function aborts the test if the trace does not load. */
#pragma once

#include "model/trace.h"

/* Loads JSON written with ' in place of ", which keeps C strings readable. */
SlTrace *sl_test_trace (const char *json);

/* Loads a file or folder under tests/data. */
SlTrace *sl_test_load (const char *relative_path);
