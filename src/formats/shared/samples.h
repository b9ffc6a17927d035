/* Stack samples in JSON: "P" events, "samples" with "stackFrames", and V8's profiles, whole or in chunks. */
#pragma once

#include "base/json/value.h"
#include "import/sink.h"

typedef struct SlSampleReader SlSampleReader;

SlSampleReader *sl_samples_new (SlSink *sink);
void sl_samples_free (SlSampleReader *reader);

/* A sample whose stack is a key of "stackFrames", a JSON array of names from the outermost on, or just its name. */
void sl_samples_add_sample (SlSampleReader *reader, uint32_t thread, int64_t time, SlText frame_id);
void sl_samples_add_stack (SlSampleReader *reader, uint32_t thread, int64_t time, const char *names);
void sl_samples_add_named (SlSampleReader *reader, uint32_t thread, int64_t time, uint32_t name, uint32_t args);

/* A Profile event, which `opens` a profile, or a ProfileChunk. `args` is a stored set. */
void sl_samples_add_chunk (SlSampleReader *reader, SlNotePlace place, SlText id, gboolean opens, const char *args);

/* Gives FALSE for a top-level member that is to be kept as metadata. */
gboolean sl_samples_take_member (SlSampleReader *reader, SlText key, const SlValue *value);

/* Frames may be defined after their samples, so samples reach their threads only here. */
void sl_samples_finish (SlSampleReader *reader);
