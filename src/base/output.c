#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <stdint.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zstd.h>

/* g_file_replace() would not do: it leaves a partial file when there was none before, and writes over the old one
 * when the folder is read-only. */

enum
{
  BUFFER_BYTES = 256 << 10,
  MAX_LINKS = 40,
};

struct SlOutput
{
  GString *buffer;
  int fd;            /* −1 for memory */
  int failure;       /* an errno */
  ZSTD_CCtx *packer; /* or NULL */
  char *name;        /* for messages */
  char *target;      /* NULL unless a file is being replaced */
  char *temporary;   /* NULL while the new file has no name, so that not even a kill leaves it behind */
};

static gboolean
report (const SlOutput *output, GError **error)
{
  if (output->failure)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (output->failure), _ ("%s: cannot be written: %s"),
                 output->name, g_strerror (output->failure));
  return !output->failure;
}

static char *
temporary_name (const char *target)
{
  g_autofree char *folder = g_path_get_dirname (target);

  return g_strdup_printf ("%s/.spanlane-%08x%08x", folder, g_random_int (), g_random_int ());
}

/* A link in /proc stands for an open file. The name that it shows may be another file's by now, or none. */
static gboolean
is_in_proc (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct statfs system;

  return statfs (folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath(), it needs no file at the end, and stops at /proc. */
static char *
follow_links (const char *path)
{
  char *at = g_strdup (path);

  for (uint32_t i = 0; i < MAX_LINKS && !is_in_proc (at); i++)
    {
      g_autofree char *link = g_file_read_link (at, NULL);
      g_autofree char *folder = g_path_get_dirname (at);

      if (!link)
        break;
      g_free (at);
      at = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
    }
  return at;
}

/* The copy shares its position with whoever else writes there. One that closes on exec is not the caller's to name. */
static int
copy_descriptor (int fd)
{
  if (fcntl (fd, F_GETFD) == 0 && (fcntl (fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
    return fcntl (fd, F_DUPFD_CLOEXEC, 0);
  errno = EBADF;
  return -1;
}

static gboolean
is_own_descriptor (const char *path, int *fd)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  char resolved[PATH_MAX], own[PATH_MAX];
  guint64 number;

  if (!g_ascii_string_to_unsigned (name, 10, 0, INT_MAX, &number, NULL) || !realpath (folder, resolved)
      || !realpath ("/proc/self", own))
    return FALSE;
  *fd = (int) number;
  return g_str_has_prefix (resolved, own) && resolved[strlen (own)] == '/' && g_str_has_suffix (resolved, "/fd");
}

static int
open_in_proc (const char *path)
{
  int fd;

  return is_own_descriptor (path, &fd) ? copy_descriptor (fd) : open (path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

static int
open_replacement (SlOutput *output, const char *target)
{
  output->target = g_strdup (target);

  g_autofree char *folder = g_path_get_dirname (output->target);
  int fd = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (fd >= 0)
    return fd;
  output->temporary = temporary_name (output->target);
  return open (output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static int
open_path (SlOutput *output, const char *path)
{
  g_autofree char *target = follow_links (path);
  struct stat old;

  if (is_in_proc (target))
    return open_in_proc (target);

  /* This also asks the kernel whether the links may be followed. */
  gboolean exists = stat (path, &old) == 0;
  if (!exists && errno != ENOENT)
    return -1;
  if (exists && !S_ISREG (old.st_mode))
    return open (path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
  if (exists && access (path, W_OK) != 0)
    return -1;

  int fd = open_replacement (output, target);
  if (fd >= 0 && exists)
    fchmod (fd, old.st_mode & 0777);
  return fd;
}

SlOutput *
sl_output_open (const char *path, GError **error)
{
  g_autoptr (SlOutput) output = g_new0 (SlOutput, 1);

  output->buffer = g_string_new (NULL);
  output->name = path ? g_filename_display_name (path) : g_strdup (_ ("standard output"));
  output->fd = path ? open_path (output, path) : copy_descriptor (STDOUT_FILENO);
  output->failure = output->fd < 0 ? errno : 0;
  return report (output, error) ? g_steal_pointer (&output) : NULL;
}

SlOutput *
sl_output_to_string (GString *text)
{
  SlOutput *output = g_new0 (SlOutput, 1);

  output->buffer = text;
  output->fd = -1;
  return output;
}

static void
write_fully (SlOutput *output, const char *bytes, size_t length)
{
  for (size_t done = 0; done < length && !output->failure;)
    {
      ssize_t written = write (output->fd, bytes + done, length - done);
      if (written >= 0)
        done += (size_t) written;
      else if (errno != EINTR)
        output->failure = errno;
    }
}

void
sl_output_pack (SlOutput *output)
{
  output->packer = ZSTD_createCCtx ();
  if (output->packer)
    ZSTD_CCtx_setParameter (output->packer, ZSTD_c_checksumFlag, 1);
  else
    output->failure = ENOMEM;
}

static void
pass_on (SlOutput *output, const char *bytes, size_t length, ZSTD_EndDirective directive)
{
  ZSTD_inBuffer in = { bytes, length };
  char packed[32 << 10];

  if (!output->packer)
    write_fully (output, bytes, length);
  for (size_t left = 1; output->packer && !output->failure && (directive == ZSTD_e_end ? left > 0 : in.pos < in.size);)
    {
      ZSTD_outBuffer out = { packed, sizeof packed };

      left = ZSTD_compressStream2 (output->packer, &out, &in, directive);
      output->failure = ZSTD_isError (left) ? ENOMEM : 0;
      write_fully (output, packed, out.pos);
    }
}

static void
flush_from (SlOutput *output, size_t threshold)
{
  if (output->fd < 0 || output->buffer->len < threshold)
    return;
  pass_on (output, output->buffer->str, output->buffer->len, ZSTD_e_continue);
  g_string_truncate (output->buffer, 0);
}

void
sl_output_write (SlOutput *output, const char *bytes, size_t length)
{
  if (output->fd >= 0 && length >= BUFFER_BYTES)
    {
      flush_from (output, 0);
      pass_on (output, bytes, length, ZSTD_e_continue);
      return;
    }
  g_string_append_len (output->buffer, bytes, (gssize) length);
  flush_from (output, BUFFER_BYTES);
}

void
sl_output_print (SlOutput *output, const char *text)
{
  sl_output_write (output, text, strlen (text));
}

void
sl_output_printf (SlOutput *output, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (output->buffer, format, arguments);
  va_end (arguments);
  flush_from (output, BUFFER_BYTES);
}

gboolean
sl_output_is_terminal (const SlOutput *output)
{
  return isatty (output->fd);
}

gboolean
sl_output_failed (const SlOutput *output)
{
  return output->failure != 0;
}

static gboolean
put_in_place (SlOutput *output)
{
  if (fsync (output->fd) != 0)
    return FALSE;
  if (!output->temporary)
    {
      g_autofree char *unnamed = g_strdup_printf ("/proc/self/fd/%d", output->fd);
      output->temporary = temporary_name (output->target);
      if (linkat (AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0)
        return FALSE;
    }
  if (rename (output->temporary, output->target) != 0)
    return FALSE;
  g_clear_pointer (&output->temporary, g_free);
  return TRUE;
}

gboolean
sl_output_commit (SlOutput *output, GError **error)
{
  flush_from (output, 0);
  if (output->packer)
    pass_on (output, "", 0, ZSTD_e_end);
  if (!output->failure && output->target && !put_in_place (output))
    output->failure = errno;
  return report (output, error);
}

void
sl_output_free (SlOutput *output)
{
  if (!output)
    return;
  if (output->fd >= 0)
    close (output->fd);
  if (output->temporary)
    g_unlink (output->temporary);
  if (output->name)
    g_string_free (output->buffer, TRUE);
  ZSTD_freeCCtx (output->packer);
  g_free (output->name);
  g_free (output->target);
  g_free (output->temporary);
  g_free (output);
}
