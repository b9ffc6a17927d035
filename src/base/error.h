/* The errors that Spanlane raises itself. */
#pragma once

#include <glib.h>

#define SL_ERROR (sl_error_quark ())

typedef enum
{
  SL_ERROR_NOT_A_TRACE, /* among several files, such a file is skipped */
  SL_ERROR_INPUT,       /* a trace or a view that cannot be used */
  SL_ERROR_LIMIT,       /* past a stated limit, or more than memory holds */
  SL_ERROR_USAGE,       /* a wrong option, key or filter */
} SlErrorCode;

GQuark sl_error_quark (void);
