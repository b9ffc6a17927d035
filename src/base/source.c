#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

enum
{
  HEAD_BYTES = 4096,
  PACKED_BYTES = 64 << 10,
};

struct SlSource
{
  SlReadFunc read;
  gpointer state;
  GDestroyNotify free_state;
  char head[HEAD_BYTES];
  uint64_t head_length, head_used;
  gboolean ended, cut, stopped;
  int fd;
  uint64_t file_size;
};

SlSource *
sl_source_new (SlReadFunc read, gpointer state, GDestroyNotify free_state)
{
  SlSource *source = g_new0 (SlSource, 1);

  source->read = read;
  source->state = state;
  source->free_state = free_state;
  source->fd = -1;
  return source;
}

void
sl_source_free (SlSource *source)
{
  if (source && source->free_state)
    source->free_state (source->state);
  g_free (source);
}

int64_t
sl_source_read (SlSource *source, char *buffer, uint64_t size, GError **error)
{
  uint64_t done = MIN (size, source->head_length - source->head_used);

  memmove (buffer, source->head + source->head_used, done);
  source->head_used += done;
  while (done < size && !source->ended)
    {
      int64_t more = source->read (source->state, buffer + done, size - done, error);
      if (more < 0)
        return -1;
      source->ended = more == 0;
      done += (uint64_t) more;
    }
  return (int64_t) done;
}

gboolean
sl_source_skip_rest (SlSource *source, GError **error)
{
  char ignored[PACKED_BYTES];

  while (!source->ended)
    if (sl_source_read (source, ignored, sizeof ignored, error) < 0)
      return FALSE;
  return TRUE;
}

gboolean
sl_source_peek (SlSource *source, SlText *head, GError **error)
{
  int64_t length = sl_source_read (source, source->head, HEAD_BYTES, error);

  source->head_length = (uint64_t) MAX (length, 0);
  source->head_used = 0;
  *head = (SlText){ source->head, source->head_length };
  return length >= 0;
}

gboolean
sl_source_was_cut (const SlSource *source)
{
  return source->cut;
}

void
sl_source_set_cut (SlSource *source)
{
  source->cut = TRUE;
}

gboolean
sl_source_was_stopped (const SlSource *source)
{
  return source->stopped;
}

void
sl_source_set_stopped (SlSource *source)
{
  source->cut = source->stopped = TRUE;
}

int
sl_source_file (const SlSource *source, uint64_t *size)
{
  *size = source->file_size;
  return source->fd;
}

typedef struct
{
  GInputStream *stream;
  SlJob *job;
  SlSource *source;
} Plain;

static int64_t
read_plain (gpointer state, char *buffer, uint64_t size, GError **error)
{
  const Plain *plain = state;
  uint64_t allowed = sl_job_bytes_allowed (plain->job);
  GError *failure = NULL;
  int64_t length = allowed == 0 ? -1
                                : g_input_stream_read (plain->stream, buffer, MIN (size, allowed),
                                                       sl_job_read_cancellable (plain->job), &failure);

  sl_job_advance (plain->job, (uint64_t) MAX (length, 0));
  if (length >= 0)
    return length;
  if (failure && !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_propagate_error (error, failure);
      return -1;
    }
  g_clear_error (&failure);
  sl_source_set_stopped (plain->source);
  return g_cancellable_set_error_if_cancelled (sl_job_cancellable (plain->job), error) ? -1 : 0;
}

static void
free_plain (gpointer state)
{
  g_object_unref (((Plain *) state)->stream);
  g_free (state);
}

static SlSource *
source_from_stream (GInputStream *stream, SlJob *job)
{
  Plain *plain = g_memdup2 (&(Plain){ stream, job }, sizeof (Plain));

  return plain->source = sl_source_new (read_plain, plain, free_plain);
}

SlSource *
sl_source_open (const char *path, SlJob *job, GError **error)
{
  /* Opening a named pipe must not wait for its writer, or it could not be cancelled. The stream polls instead. */
  int fd = strcmp (path, "-") == 0 ? dup (STDIN_FILENO) : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;

  if (fd < 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
      return NULL;
    }

  SlSource *source = source_from_stream (g_unix_input_stream_new (fd, TRUE), job);
  if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && lseek (fd, 0, SEEK_CUR) == 0)
    {
      source->fd = fd;
      source->file_size = (uint64_t) status.st_size;
    }
  return source;
}

SlSource *
sl_source_from_bytes (GBytes *bytes)
{
  return source_from_stream (g_memory_input_stream_new_from_bytes (bytes), NULL);
}

typedef struct
{
  SlSource *inner, *outer;
  GConverter *converter;
  SlJob *job;
  char input[PACKED_BYTES];
  uint64_t from, to;
  gboolean is_gzip, needs_input, between_members;
  char spill[8]; /* a converter cannot write into less room than one character takes */
  uint64_t n_spilled;
} Converted;

static gboolean
refill (Converted *converted, GError **error)
{
  uint64_t kept = converted->to - converted->from;

  memmove (converted->input, converted->input + converted->from, kept);
  int64_t more = sl_source_read (converted->inner, converted->input + kept, PACKED_BYTES - kept, error);
  converted->from = 0;
  converted->to = kept + (uint64_t) MAX (more, 0);
  converted->needs_input = more == 0;
  return more >= 0 && sl_job_check (converted->job, error);
}

/* Gives the bytes written, which may be none, or −1. */
static int64_t
convert_some (Converted *converted, char *buffer, uint64_t size, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gsize used = 0, written = 0;

  GConverterResult result
      = g_converter_convert (converted->converter, converted->input + converted->from, converted->to - converted->from,
                             buffer, size, G_CONVERTER_NO_FLAGS, &used, &written, &failure);
  converted->from += used;
  converted->between_members = result == G_CONVERTER_FINISHED;
  converted->needs_input = g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
  if (converted->between_members)
    g_converter_reset (converted->converter);
  if (!failure || converted->needs_input)
    return (int64_t) written;
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("it is damaged and cannot be unpacked: %s"), failure->message);
  return -1;
}

static int64_t
convert (Converted *converted, char *buffer, uint64_t size, GError **error)
{
  gboolean is_gzip = converted->is_gzip;
  int64_t written = 0;

  while (written == 0)
    {
      gboolean starved = converted->needs_input, empty = converted->from == converted->to;
      if ((starved || empty) && !refill (converted, error))
        return -1;
      if (converted->needs_input && (starved || converted->between_members || !is_gzip))
        {
          converted->outer->cut = converted->inner->cut || (is_gzip ? !converted->between_members : !empty);
          return 0;
        }
      while (converted->between_members && converted->from < converted->to && converted->input[converted->from] == '\0')
        converted->from++;
      if (!converted->between_members || converted->from < converted->to)
        written = convert_some (converted, buffer, size, error);
    }
  return written;
}

static int64_t
read_converted (gpointer state, char *buffer, uint64_t size, GError **error)
{
  Converted *converted = state;

  if (converted->n_spilled == 0)
    {
      if (size >= sizeof converted->spill)
        return convert (converted, buffer, size, error);

      int64_t length = convert (converted, converted->spill, sizeof converted->spill, error);
      if (length <= 0)
        return length;
      converted->n_spilled = (uint64_t) length;
    }
  size = MIN (size, converted->n_spilled);
  memcpy (buffer, converted->spill, size);
  converted->n_spilled -= size;
  memmove (converted->spill, converted->spill + size, converted->n_spilled);
  return (int64_t) size;
}

static void
free_converted (gpointer state)
{
  g_object_unref (((Converted *) state)->converter);
  g_free (state);
}

SlSource *
sl_source_convert (SlSource *inner, GConverter *converter, gboolean is_gzip, SlJob *job)
{
  Converted *converted = g_new0 (Converted, 1);

  converted->inner = inner;
  converted->converter = g_object_ref (converter);
  converted->is_gzip = is_gzip;
  converted->job = job;
  converted->outer = sl_source_new (read_converted, converted, free_converted);
  return converted->outer;
}
