/* Unpacks zstd with its own library, since libarchive refuses the large windows of `zstd --long`. */
#include <glib/gi18n-lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/error.h"
#include "base/source.h"

typedef struct
{
  SlSource *inner, *outer;
  SlJob *job;
  ZSTD_DCtx *context;
  ZSTD_inBuffer input;
  gboolean in_frame;
  char packed[64 << 10];
} Unpacking;

static int64_t
refuse (size_t result, GError **error)
{
  if (ZSTD_getErrorCode (result) == ZSTD_error_memory_allocation)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_LIMIT, _ ("unpacking it needs more memory than there is"));
  else
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("it is damaged and cannot be unpacked: %s"),
                 ZSTD_getErrorName (result));
  return -1;
}

static int64_t
read_unpacked (gpointer state, char *buffer, uint64_t size, GError **error)
{
  Unpacking *self = state;
  ZSTD_outBuffer output = { .size = size };

  output.dst = buffer;
  for (;;)
    {
      if (self->in_frame || self->input.pos < self->input.size)
        {
          size_t result = ZSTD_decompressStream (self->context, &output, &self->input);
          if (ZSTD_isError (result))
            return refuse (result, error);
          self->in_frame = result > 0;
        }
      if (output.pos > 0)
        return (int64_t) output.pos;
      if (self->input.pos < self->input.size)
        continue;

      int64_t length = sl_job_check (self->job, error)
                           ? sl_source_read (self->inner, self->packed, sizeof self->packed, error)
                           : -1;
      if (length == 0 && (self->in_frame || sl_source_was_cut (self->inner)))
        sl_source_set_cut (self->outer);
      if (length <= 0)
        return length;
      self->input = (ZSTD_inBuffer){ self->packed, (size_t) length };
    }
}

static void
free_unpacking (gpointer state)
{
  ZSTD_freeDCtx (((Unpacking *) state)->context);
  g_free (state);
}

SlSource *
sl_source_unzstd (SlSource *inner, SlJob *job)
{
  Unpacking *self = g_new0 (Unpacking, 1);

  self->inner = inner;
  self->job = job;
  self->context = ZSTD_createDCtx ();
  ZSTD_DCtx_setParameter (self->context, ZSTD_d_windowLogMax, ZSTD_dParam_getBounds (ZSTD_d_windowLogMax).upperBound);
  return self->outer = sl_source_new (read_unpacked, self, free_unpacking);
}
