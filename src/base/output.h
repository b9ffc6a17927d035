/* Where results go: a file that is replaced only once it is complete, standard output, or memory.
 *
 * A failed write is remembered and later writes do nothing, so writers check once, at the end. */
#pragma once

#include <gio/gio.h>

typedef struct SlOutput SlOutput;

/* A NULL path is standard output. Links are followed, also to a file that is not there yet. A device, a pipe or a
 * descriptor's name, such as /dev/stdout or /dev/fd/3, is written to directly. */
SlOutput *sl_output_open (const char *path, GError **error);

/* Appends to `text`, which must outlive the output. */
SlOutput *sl_output_to_string (GString *text);

/* From now on the bytes of a file are packed with zstd. Call it before anything is written. */
void sl_output_pack (SlOutput *output);

void sl_output_write (SlOutput *output, const char *bytes, size_t length);
void sl_output_print (SlOutput *output, const char *text);
void sl_output_printf (SlOutput *output, const char *format, ...) G_GNUC_PRINTF (2, 3);

gboolean sl_output_is_terminal (const SlOutput *output);

/* Lets a long export stop early. */
gboolean sl_output_failed (const SlOutput *output);

/* Puts the file in place, or reports the first failure. */
gboolean sl_output_commit (SlOutput *output, GError **error);

/* Without a commit, nothing is left behind and an older file stays. */
void sl_output_free (SlOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOutput, sl_output_free)
