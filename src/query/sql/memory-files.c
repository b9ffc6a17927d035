#include "query/sql/memory-files.h"

#include <pthread.h>
#include <sqlite3.h>
#include <string.h>

#include "base/budget.h"
#include "base/memory.h"

enum
{
  LEAST_GROWTH = 1 << 20,
};

typedef struct
{
  sqlite3_file base;
  char *bytes;
  int64_t size, capacity;
} File;

static int
close_file (sqlite3_file *base)
{
  g_free (((File *) base)->bytes);
  return SQLITE_OK;
}

static int
read_file (sqlite3_file *base, gpointer out, int length, sqlite3_int64 offset)
{
  const File *file = (File *) base;
  size_t n_there = (size_t) CLAMP (file->size - offset, 0, length);

  if (n_there > 0)
    memcpy (out, file->bytes + offset, n_there);
  memset ((char *) out + n_there, 0, (size_t) length - n_there);
  return n_there == (size_t) length ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

/* No file takes more than is left for others. */
static gboolean
grow (File *file, int64_t needed)
{
  int64_t capacity = needed + MAX (needed / 4, LEAST_GROWTH);
  char *bytes
      = (uint64_t) capacity + SL_HEADROOM <= sl_memory_room () ? g_try_realloc (file->bytes, (size_t) capacity) : NULL;

  if (bytes)
    *file = (File){ file->base, bytes, file->size, capacity };
  return bytes != NULL;
}

static int
write_file (sqlite3_file *base, gconstpointer bytes, int length, sqlite3_int64 offset)
{
  File *file = (File *) base;

  if (offset + length > file->capacity && !grow (file, offset + length))
    return SQLITE_FULL;
  if (offset > file->size)
    memset (file->bytes + file->size, 0, (size_t) (offset - file->size));
  memcpy (file->bytes + offset, bytes, (size_t) length);
  file->size = MAX (file->size, offset + length);
  return SQLITE_OK;
}

static int
truncate_file (sqlite3_file *base, sqlite3_int64 size)
{
  ((File *) base)->size = MIN (((File *) base)->size, size);
  return SQLITE_OK;
}

static int
get_size (sqlite3_file *base, sqlite3_int64 *size)
{
  *size = ((File *) base)->size;
  return SQLITE_OK;
}

/* For syncing and locking. */
static int
do_nothing (sqlite3_file *base, int how)
{
  return SQLITE_OK;
}

static int
check_lock (sqlite3_file *base, int *is_locked)
{
  *is_locked = FALSE;
  return SQLITE_OK;
}

static int
control (sqlite3_file *base, int request, gpointer data)
{
  return SQLITE_NOTFOUND;
}

/* For the size of a sector, and what the device can do. */
static int
say_nothing (sqlite3_file *base)
{
  return 0;
}

static int
open_file (sqlite3_vfs *system, const char *name, sqlite3_file *base, int flags, int *given_flags)
{
  static const sqlite3_io_methods methods
      = { 1,          close_file, read_file,  write_file, truncate_file, do_nothing, get_size,
          do_nothing, do_nothing, check_lock, control,    say_nothing,   say_nothing };

  *(File *) base = (File){ { name ? NULL : &methods } };
  if (given_flags)
    *given_flags = flags;
  return name ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int
delete_file (sqlite3_vfs *system, const char *name, int syncs)
{
  return SQLITE_OK;
}

static int
find_file (sqlite3_vfs *system, const char *name, int flags, int *is_there)
{
  *is_there = FALSE;
  return SQLITE_OK;
}

/* The clock and the random numbers stay those of the real one. */
const char *
sl_memory_files (void)
{
  static sqlite3_vfs system;
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock (&lock);
  if (!system.zName)
    {
      system = *sqlite3_vfs_find (NULL);
      system.zName = "spanlane-memory";
      system.szOsFile = sizeof (File);
      system.xOpen = open_file;
      system.xDelete = delete_file;
      system.xAccess = find_file;
      sqlite3_vfs_register (&system, FALSE);
    }
  pthread_mutex_unlock (&lock);
  return system.zName;
}
