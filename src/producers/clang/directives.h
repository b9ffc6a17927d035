/* Finds the #include lines in a C or C++ file. It expands no macro. */
#pragma once

#include <glib.h>

typedef struct
{
  char *text; /* between the quotes or the angles */
  gboolean is_quoted;
  gboolean is_conditional; /* under an #if other than the file's guard */
} SlDirective;

/* An array of SlDirective, or NULL if it is no regular file, is huge or cannot be read. */
GArray *sl_read_directives (const char *path);
