/* Finds the members of an event object, without reading their values. */
#pragma once

#include "base/json/lexer.h"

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
  SL_FIELD_CNAME,
  SL_N_FIELDS,
} SlField;

/* The text from an opening brace or a value, up to the next value or past the closing brace. */
typedef struct
{
  uint64_t bytes[2], mask[2];
  uint32_t length; /* 0 if it cannot serve as a guess */
  uint32_t field;  /* of the next value; SL_N_FIELDS at the end of the object */
  uint32_t place;  /* in `guesses`, of what follows that value in turn */
  uint32_t dotted; /* where a key starts that starts with a dot, or 0 */
} SlJoint;

enum
{
  SL_OTHER_KEY_PLACES = 64
};

/* It serves event after event. All zeroes is ready for use. */
typedef struct
{
  uint32_t present; /* a bit for each field */
  SlValue values[SL_N_FIELDS];
  SL_ARRAY (SlText) dotted; /* runs of members such as Miri's ".file" */
  /* The last two joints after an opening brace, after each field, and after other keys by their hash. */
  SlJoint guesses[SL_N_FIELDS + SL_OTHER_KEY_PLACES][2];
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

/* Call it before anything is scanned. */
void sl_fields_prepare (void);

/* Scans the object that opens at `at`. */
SlScan sl_scan_fields (SlLexer *lexer, const char *at, SlFields *fields);

/* Whether `at` opens an object whose first key is one that events have. */
gboolean sl_looks_like_event (SlLexer *lexer, const char *at);

/* One to eight bytes as a number. All eight are read. */
static inline uint64_t
sl_short_text (SlText text)
{
  return sl_eight_bytes (text.bytes) & (UINT64_MAX >> (64 - 8 * text.length));
}

static inline const char *
sl_lex_commas (const char *at)
{
  for (at = sl_lex_space (at); *at == ',';)
    at = sl_lex_space (at + 1);
  return at;
}
