/* Gives scanned events and a document's other members their meaning, and adds them to a builder. */
#pragma once

#include "formats/chrome/event.h"
#include "formats/chrome/samples.h"

typedef struct
{
  SlBuilder *builder;
  SlSampleReader *profiles;
  SlInterner *async_ids, *flow_ids, *metadata_keys;
  SL_ARRAY (uint32_t) named_without_tid; /* threads */
  SL_ARRAY (char) key;
  GString *scratch[2];
  uint64_t n_events;  /* usable or not */
  gboolean converted; /* written by Spanlane, which names its producer */
  gboolean from_llvm; /* it has the date or the totals of LLVM's -ftime-trace */
  int64_t converted_origin;
} SlImport;

void sl_import_init (SlImport *import, SlBuilder *builder);
void sl_import_clear (SlImport *import);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlImport, sl_import_clear)

void sl_import_batch (SlImport *import, SlBatch *batch);

/* A member of the top-level object, other than its events. `json` is valid, and ends with a NUL. */
void sl_import_member (SlImport *import, SlText key, SlText json);

/* A process_name, thread_sort_index or the like. */
void sl_import_metadata_event (SlImport *import, const char *name, uint32_t thread, gboolean has_tid, SlText args);

SlLoadedFile *sl_import_finish (SlImport *import, GError **error);
