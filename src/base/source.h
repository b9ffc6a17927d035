/* A stream of bytes that can be looked into first: a file, a pipe, memory, or what another source unpacks to. */
#pragma once

#include "base/interner.h"
#include "base/job.h"

typedef struct SlSource SlSource;

/* Gives some bytes, 0 at the end, or −1 with an error. */
typedef int64_t (*SlReadFunc) (gpointer state, char *buffer, uint64_t size, GError **error);

SlSource *sl_source_new (SlReadFunc read, gpointer state, GDestroyNotify free_state);

/* "-" is standard input. Reading a regular file advances the job. */
SlSource *sl_source_open (const char *path, SlJob *job, GError **error);
SlSource *sl_source_from_bytes (GBytes *bytes);

/* Passes `inner`, which must outlive the result, through a converter. After the end of one gzip member the converter
 * is reset for the next, and NULs that pad it are skipped. */
SlSource *sl_source_convert (SlSource *inner, GConverter *converter, gboolean is_gzip, SlJob *job);

/* The same for zstd, with any size of window. */
SlSource *sl_source_unzstd (SlSource *inner, SlJob *job);

void sl_source_free (SlSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSource, sl_source_free)

/* Up to 4 KiB from the start, without using them up. Call it before any read, as often as needed. */
gboolean sl_source_peek (SlSource *source, SlText *head, GError **error);

/* Fills the buffer unless the source ends. Gives the number of bytes, or −1 with an error. */
int64_t sl_source_read (SlSource *source, char *buffer, uint64_t size, GError **error);

gboolean sl_source_skip_rest (SlSource *source, GError **error);

/* A compressed stream that stops early ends like any other, and says so here. */
gboolean sl_source_was_cut (const SlSource *source);
void sl_source_set_cut (SlSource *source);

/* A file whose job is stopped ends as if it were cut there, and says so here too. */
gboolean sl_source_was_stopped (const SlSource *source);
void sl_source_set_stopped (SlSource *source);

/* A descriptor for pread() and the size, if the source is a whole regular file; else −1. */
int sl_source_file (const SlSource *source, uint64_t *size);
