#include "app/document/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <stdatomic.h>
#include <unistd.h>

enum
{
  BUFFER_BYTES = 64 << 10,
};

struct SlSpool
{
  GInputStream *pipe;
  GOutputStream *copy;
  char *path;
  GCancellable *cancellable;
  GSource *news; /* the thread makes it ready */
  GThread *thread;
  GError *error; /* the thread's until `ended` */
  atomic_bool ended;
};

static gboolean
copy_some (SlSpool *spool, char *buffer)
{
  gssize length = g_input_stream_read (spool->pipe, buffer, BUFFER_BYTES, spool->cancellable, &spool->error);

  return length > 0 && g_output_stream_write_all (spool->copy, buffer, (gsize) length, NULL, NULL, &spool->error);
}

static gpointer
copy_all (gpointer data)
{
  SlSpool *spool = data;
  g_autofree char *buffer = g_malloc (BUFFER_BYTES);

  while (copy_some (spool, buffer))
    g_source_set_ready_time (spool->news, 0);
  g_input_stream_close (spool->pipe, NULL, NULL);
  spool->ended = TRUE;
  g_source_set_ready_time (spool->news, 0);
  return NULL;
}

static gboolean
dispatch_news (GSource *source, GSourceFunc callback, gpointer data)
{
  g_source_set_ready_time (source, -1);
  ((SlSpoolFunc) (GCallback) callback) (data);
  return G_SOURCE_CONTINUE;
}

static void
set_error (GError **error, const char *path, int code)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name, g_strerror (code));
}

/* Not in /tmp, which is often memory. */
static int
open_nameless (GError **error)
{
  const char *folder = g_get_user_cache_dir ();
  g_autofree char *path = g_build_filename (folder, "spanlane-XXXXXX", NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0 ? g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600) : -1;

  if (fd < 0)
    set_error (error, folder, errno);
  else
    unlink (path);
  return fd;
}

/* Opening a named pipe must not wait for its writer. The stream polls instead. */
static GInputStream *
open_pipe (const char *path, GError **error)
{
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (fd < 0)
    set_error (error, path, errno);
  return fd < 0 ? NULL : g_unix_input_stream_new (fd, TRUE);
}

SlSpool *
sl_spool_new (const char *path, SlSpoolFunc changed, gpointer data, GError **error)
{
  static GSourceFuncs news_funcs = { .dispatch = dispatch_news };
  g_autoptr (GInputStream) pipe = open_pipe (path, error);
  int fd = pipe ? open_nameless (error) : -1;

  if (fd < 0)
    return NULL;

  SlSpool *spool = g_new0 (SlSpool, 1);
  spool->pipe = g_steal_pointer (&pipe);
  spool->copy = g_unix_output_stream_new (fd, TRUE);
  spool->path = g_strdup_printf ("/proc/self/fd/%d", fd);
  spool->cancellable = g_cancellable_new ();
  spool->news = g_source_new (&news_funcs, sizeof (GSource));
  /* A fast writer must not keep the window from drawing. */
  g_source_set_priority (spool->news, G_PRIORITY_DEFAULT_IDLE);
  g_source_set_callback (spool->news, G_SOURCE_FUNC (changed), data, NULL);
  g_source_attach (spool->news, NULL);
  spool->thread = g_thread_try_new ("spool", copy_all, spool, error);
  if (!spool->thread)
    g_clear_pointer (&spool, sl_spool_free);
  return spool;
}

void
sl_spool_free (SlSpool *spool)
{
  g_cancellable_cancel (spool->cancellable);
  if (spool->thread)
    g_thread_join (spool->thread);
  g_source_destroy (spool->news);
  g_source_unref (spool->news);
  g_object_unref (spool->cancellable);
  g_object_unref (spool->pipe);
  g_object_unref (spool->copy);
  g_clear_error (&spool->error);
  g_free (spool->path);
  g_free (spool);
}

const char *
sl_spool_get_path (const SlSpool *spool)
{
  return spool->path;
}

gboolean
sl_spool_has_ended (const SlSpool *spool)
{
  return spool->ended;
}

const GError *
sl_spool_get_error (const SlSpool *spool)
{
  return spool->ended ? spool->error : NULL;
}
