/* Gives scanned events and a document's other members their meaning, and hands them to a sink. */
#pragma once

#include "formats/chrome/converted.h"
#include "formats/chrome/event.h"
#include "formats/shared/samples.h"

typedef struct
{
  SlSink *sink;
  SlSampleReader *samples;
  SlConverted converted;
  SL_ARRAY (uint32_t) named_without_tid; /* threads */
  GString *scratch[2];
  uint64_t n_events;      /* usable or not */
  gboolean has_explained; /* why it would have no events */
} SlImport;

void sl_import_init (SlImport *import, SlSink *sink);
void sl_import_clear (SlImport *import);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlImport, sl_import_clear)

void sl_import_batch (SlImport *import, SlBatch *batch);

/* A member of the top-level object, other than its events. `json` is valid, and ends with a NUL. */
void sl_import_member (SlImport *import, SlText key, SlText json);

/* A process_name, thread_sort_index or the like. */
void sl_import_metadata_event (SlImport *import, const char *name, uint32_t thread, gboolean has_tid, SlText args);

/* For something that should have been an event. `cause` is translated. */
void sl_import_note_bad (SlImport *import, SlNotePlace place, const char *cause);

void sl_import_finish (SlImport *import);
