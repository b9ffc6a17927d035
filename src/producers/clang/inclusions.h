/* Each time that clang entered a header, and from where. It records only a header's first inclusion in a file, and only
 * if that took long enough. */
#pragma once

#include "query/report/parts.h"

typedef struct
{
  uint32_t header; /* among the files */
  uint32_t parent; /* the inclusion that it is in, or SL_NONE in the source file */
  uint32_t unit;
  gboolean passes; /* the scope's filter */
  int64_t total, self;
  SlSpanRef ref;
} SlInclusion;

/* One run of the compiler. */
typedef struct
{
  uint32_t process;
  uint32_t name;       /* among the files */
  uint32_t first, end; /* its inclusions, each before those in it */
} SlUnit;

typedef struct
{
  const SlTrace *trace;
  SlInterner *files; /* as sl_plain_path() gives them */
  SL_ARRAY (SlInclusion) all;
  SL_ARRAY (SlUnit) units;
} SlInclusions;

/* Those of the scope's range and tracks. They belong to `reporting`. */
const SlInclusions *sl_reporting_inclusions (SlReporting *reporting, GError **error);

/* The file that has an inclusion's #include line. */
static inline uint32_t
sl_includer_of (const SlInclusions *inclusions, const SlInclusion *inclusion)
{
  return inclusion->parent == SL_NONE ? inclusions->units.items[inclusion->unit].name
                                      : inclusions->all.items[inclusion->parent].header;
}

/* The source file as the compiler was given it, or NULL if neither its step nor its trace says. */
char *sl_clang_find_source (const SlTrace *trace, uint32_t process);

/* In a folder the name of its trace, and else that of its source. */
char *sl_clang_name_unit (const SlTrace *trace, uint32_t process);

/* Overwrites `out` with the path without "./" and "folder/../", which differ from file to file. */
void sl_plain_path (const char *path, GString *out);

/* The same, and the compiler's own headers lose the folder that has its version. */
void sl_same_header (const char *path, GString *out);

/* Whether it is not the system's or the compiler's. */
gboolean sl_is_own_header (const char *spelling);
