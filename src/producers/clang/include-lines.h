/* The #include lines of a build's sources and headers, where those are on this disk. They show the other ways in which
 * a header would come in, which clang does not record. */
#pragma once

#include "producers/clang/inclusions.h"

typedef struct
{
  uint32_t file;           /* that it leads to: one of the inclusions' files, or a further one */
  gboolean is_conditional; /* under an #if, which may not hold */
} SlIncludeLine;

typedef struct SlIncludeLines SlIncludeLines;

/* It reads every file that the inclusions name, and what those always include. */
SlIncludeLines *sl_include_lines_new (const SlInclusions *inclusions, SlJob *job);
void sl_include_lines_free (SlIncludeLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlIncludeLines, sl_include_lines_free)

uint32_t sl_include_lines_count_files (const SlIncludeLines *lines);

/* Those of a file, or of a unit's name. FALSE if it could not be read. */
gboolean sl_include_lines_get (const SlIncludeLines *lines, uint32_t file, const SlIncludeLine **first, uint64_t *n);
