/* The filter language: parsing it, and writing and completing its text. A scope applies a filter to a trace. */
#pragma once

#include "query/keys/key.h"

typedef enum
{
  SL_STEP_OR,
  SL_STEP_AND,
  SL_STEP_NOT,
  SL_STEP_TERM, /* the next one */
} SlFilterStep;

/* It belongs to no trace and never changes. */
typedef struct
{
  GPtrArray *terms;              /* of SlTerm */
  SL_ARRAY (SlFilterStep) steps; /* in postfix order */
  uint32_t wanted_kinds;         /* a bit for each that it asks for with `kind=` */
} SlFilter;

/* Bytes of the filter's text. The length is 0 where something is missing. */
typedef struct
{
  size_t offset, length;
} SlFilterPlace;

/* NULL or blank text gives a filter that everything passes. A mistake is an SL_ERROR_USAGE whose message is one
 * short sentence, and `place`, which may be NULL, says where it is. */
SlFilter *sl_filter_parse (const char *text, SlFilterPlace *place, GError **error);
void sl_filter_free (SlFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlFilter, sl_filter_free)

gboolean sl_filter_is_empty (const SlFilter *filter);

/* `key=value`, quoted where it must be. With an empty value it matches the spans that lack the key. */
char *sl_filter_term (const char *key, SlText value);

/* A filter for the spans of these tracks of the trace. */
char *sl_filter_for_tracks (const SlTrace *trace, const uint32_t *tracks, uint32_t n_tracks);

/* Both texts must hold, or the first and not the second. Either may be NULL or empty, and may have `or` in it. */
char *sl_filter_and (const char *text, const char *other);
char *sl_filter_and_not (const char *text, const char *other);

/* Undoes sl_filter_and() with one term. NULL unless the text ends with that term, and all its matches need it. */
char *sl_filter_without (const char *text, const char *term);

/* The "cta" of "cta:gc": the start of a plain word that looks like a term. NULL if there is none. */
char *sl_filter_mistyped_key (const char *text);

/* What the word that ends at byte `cursor` could become: one of `keys` (from sl_key_list()), a word of the language,
 * or a kind. Each result replaces the bytes from `*start` to the cursor. The list may be empty. */
GStrv sl_filter_complete (const char *text, size_t cursor, const char *const *keys, size_t *start);
