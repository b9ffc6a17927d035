/* Scans event objects into a batch of plain records. It shares nothing, so batches fill in parallel. */
#pragma once

#include "formats/chrome/fields.h"
#include "formats/shared/local-ids.h"

typedef enum
{
  SL_EVENT_HAS_DURATION = 1 << 0,
  SL_EVENT_HAS_TID = 1 << 1,
  SL_EVENT_BAD_TEXT = 1 << 2,
  SL_EVENT_LOCAL_ID = 1 << 3,
  SL_EVENT_GLOBAL_ID = 1 << 4,
  SL_EVENT_BINDS_ENCLOSING = 1 << 5,
  SL_EVENT_FLOW_IN = 1 << 6,
  SL_EVENT_FLOW_OUT = 1 << 7,
  SL_EVENT_FRAME_ID = 1 << 8, /* of a sample: `id` is its "sf" */
  SL_EVENT_STACK = 1 << 9,    /* of a sample: `id` is its "stack", as JSON */
  /* The low bits of "sl", which `spanlane-cli convert` writes, in order. */
  SL_EVENT_UNFINISHED = 1 << 10,
  SL_EVENT_SAMPLE_SPAN = 1 << 11,
  SL_EVENT_TOTAL = 1 << 12,
} SlEventFlags;

/* A stretch of a batch's `bytes`. */
typedef struct
{
  uint32_t start, length;
} SlExtent;

typedef struct
{
  int64_t time, duration;
  int64_t cpu;           /* "tdur" of a complete event, "tts" of any other; or SL_NO_TIME */
  const char *problem;   /* untranslated; NULL for a usable event */
  uint32_t offset;       /* from the batch's base */
  uint32_t name, thread; /* local ids */
  uint32_t args_hash;    /* set by sl_batch_seal() */
  SlExtent args;         /* a stored argument set */
  SlExtent id;           /* the scope if there is one, a NUL, and the id; after another NUL follows the bind_id */
  guint track : 26;      /* the rest of "sl": the number of a track in the header of a converted file, or 0 */
  guint cname : 6;
  uint16_t flags;
  char phase, scope;
} SlEvent;

/* A text of up to 32 bytes as numbers, so that comparing takes no call and no loop. */
typedef struct
{
  uint64_t words[4]; /* filled up with NULs, which no text has */
} SlShortText;

/* A name and a category that an event had lately. */
typedef struct
{
  SlShortText name, cat;
  uint32_t id; /* local; 0 if the entry is free */
} SlRecentName;

#define SL_RECENT_NAME_BITS 8

typedef struct
{
  SL_ARRAY (SlEvent) events;
  SL_ARRAY (char) bytes;
  SlLocalIds names, threads;
  const char *base;     /* where the scanned text starts */
  uint64_t base_offset; /* of that, in the file */
  GString *scratch[2];
  uint64_t last_ids[2]; /* the pid and tid of the event before, where they are short numbers */
  uint32_t last_thread;
  SlRecentName recent_names[1 << SL_RECENT_NAME_BITS];
  SlFields fields; /* of the event at hand */
} SlBatch;

/* Empties a batch, which may be all zeroes, for text that starts at `base`. */
void sl_batch_begin (SlBatch *batch, const char *base, uint64_t base_offset);
void sl_batch_seal (SlBatch *batch);
void sl_batch_clear (SlBatch *batch);

static inline SlText
sl_batch_text (const SlBatch *batch, SlExtent extent)
{
  return (SlText){ extent.length ? batch->bytes.items + extent.start : "", extent.length };
}

/* Scans the object that opens at `at`, and adds it to the batch if it is an event. */
SlScan sl_scan_event (SlLexer *lexer, const char *at, SlBatch *batch);
