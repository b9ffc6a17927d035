/* The lines, words and variables of ninja's manifests. Text ends with a NUL. */
#pragma once

#include "base/interner.h"

typedef struct SlNinjaScope SlNinjaScope;

struct SlNinjaScope
{
  GHashTable *variables; /* NULL until it has one */
  const SlNinjaScope *outer;
};

void sl_ninja_scope_clear (SlNinjaScope *scope);

/* Where the next line starts. A line goes on after a `$` at its end, unless it is a comment. */
const char *sl_ninja_next_line (const char *at);

/* Skips spaces, also across lines that go on. */
const char *sl_ninja_skip_space (const char *at);

/* A keyword, or the name of a rule or a variable. It moves `at` past it and the spaces after it. */
SlText sl_ninja_read_name (const char **at);

/* The same for a path, which is empty if there is none. It is in the text or in `scratch`. */
SlText sl_ninja_read_path (const char **at, const SlNinjaScope *scope, GString *scratch);

/* Reads `name = value` into `scope`, with the variables of `from`. FALSE if it is something else. */
gboolean sl_ninja_read_binding (const char *at, SlNinjaScope *scope, const SlNinjaScope *from);

const char *sl_ninja_look_up (const SlNinjaScope *scope, const char *name);
