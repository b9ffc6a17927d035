/* Finds the members of an event object, without reading their values. */
#pragma once

#include "load/json/lexer.h"

typedef enum
{
  SL_FIELD_UNKNOWN,
  SL_FIELD_PH,
  SL_FIELD_TS,
  SL_FIELD_DUR,
  SL_FIELD_TTS,
  SL_FIELD_TDUR,
  SL_FIELD_PID,
  SL_FIELD_TID,
  SL_FIELD_NAME,
  SL_FIELD_CAT,
  SL_FIELD_ARGS,
  SL_FIELD_ID,
  SL_FIELD_ID2,
  SL_FIELD_SCOPE,
  SL_FIELD_S,
  SL_FIELD_BP,
  SL_FIELD_BIND_ID,
  SL_FIELD_FLOW_IN,
  SL_FIELD_FLOW_OUT,
  SL_FIELD_SF,
  SL_FIELD_STACK,
  SL_FIELD_SL,
  SL_N_FIELDS,
} SlField;

/* What followed a key the last time: up to eight bytes, from the next key's opening quote to its value. */
typedef struct
{
  uint64_t bytes, mask;
  uint32_t length, field;
  uint32_t place; /* in `guesses`, of what follows that key in turn */
} SlKeyGuess;

/* It serves event after event. All zeroes is ready for use. */
typedef struct
{
  uint32_t present; /* a bit for each field */
  SlValue values[SL_N_FIELDS];
  SL_ARRAY (SlText) dotted; /* runs of members such as Miri's ".file" */
  SlKeyGuess guesses[257];  /* the last is for an event's first key */
} SlFields;

typedef enum
{
  SL_SCAN_EVENT,    /* an object with "ph" */
  SL_SCAN_EMPTY,    /* {} */
  SL_SCAN_OTHER,    /* an object with no "ph" */
  SL_SCAN_DOCUMENT, /* an object with "traceEvents"; `next` is not set */
  SL_SCAN_FAILED,   /* see the lexer */
} SlScanOutcome;

typedef struct
{
  SlScanOutcome outcome;
  const char *next;
  gboolean has_phase; /* also known of an object that failed */
} SlScan;

/* Scans the object that opens at `at`. */
SlScan sl_scan_fields (SlLexer *lexer, const char *at, SlFields *fields);

/* Whether `at` opens an object whose first key is one that events have. */
gboolean sl_looks_like_event (SlLexer *lexer, const char *at);

/* One to eight bytes as a number. All eight are read. */
static inline uint64_t
sl_short_text (SlText text)
{
  uint64_t word;

  memcpy (&word, text.bytes, sizeof word);
  return GUINT64_FROM_LE (word) & (UINT64_MAX >> (64 - 8 * text.length));
}

static inline const char *
sl_lex_commas (const char *at)
{
  for (at = sl_lex_space (at); *at == ',';)
    at = sl_lex_space (at + 1);
  return at;
}
