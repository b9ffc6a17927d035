/* Expands Perfetto's macros in a query, and remembers where each byte of the result was written. */
#pragma once

#include "base/interner.h"

typedef struct SlExpansion SlExpansion;

/* `source` must outlive it. On failure `mistake` is a part of that. */
SlExpansion *sl_expansion_new (const char *source, SlText *mistake, GError **error);
void sl_expansion_free (SlExpansion *expansion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlExpansion, sl_expansion_free)

/* Of a macro's definition it has only the words up to MACRO. */
const char *sl_expansion_text (const SlExpansion *expansion);

/* From a part of that text to a part of the source. */
SlText sl_expansion_trace_back (const SlExpansion *expansion, SlText part);
