#include "base/cgroup.h"

#include <glib.h>

#include "base/kernel-file.h"

/* Version 1 writes "no limit" as the last page below 2⁶³. */
#define UNLIMITED_FROM (UINT64_C (1) << 62)

typedef struct
{
  const char *controller; /* in the membership file, and the folder under the mount */
  const char *limit_file;
  const char *private_label, *shared_label; /* in memory.stat; they include the groups below */
} Version;

static const Version versions[] = {
  { "memory", "memory.limit_in_bytes", "total_rss ", "total_shmem " },
  { "", "memory.max", "anon ", "shmem " },
};

/* `list` is names with commas between them, and ends with a colon. */
static gboolean
lists_controller (const char *list, const char *controller)
{
  for (;;)
    {
      size_t length = strcspn (list, ",:");

      if (length == strlen (controller) && strncmp (list, controller, length) == 0)
        return TRUE;
      if (list[length] != ',')
        return FALSE;
      list += length + 1;
    }
}

static uint64_t
room_in_group (const Version *version, const char *mount, const char *group)
{
  char path[PATH_MAX], figures[SL_KERNEL_FILE_BYTES];

  g_snprintf (path, sizeof path, "%s/%s%s/%s", mount, version->controller, group, version->limit_file);
  uint64_t limit = sl_kernel_file_figure (path, "", UINT64_MAX);
  if (limit >= UNLIMITED_FROM)
    return UINT64_MAX;

  g_snprintf (path, sizeof path, "%s/%s%s/memory.stat", mount, version->controller, group);
  sl_kernel_file_read (path, figures);
  uint64_t used
      = sl_kernel_figure (figures, version->private_label, 0) + sl_kernel_figure (figures, version->shared_label, 0);
  return limit - MIN (used, limit);
}

/* A limit can be on any group above. In a container, the top folder may be the only one there is. */
static uint64_t
room_up_from (const Version *version, const char *mount, char *group)
{
  uint64_t least = UINT64_MAX;

  for (char *end = group + (g_str_equal (group, "/") ? 0 : strlen (group)); end; end = strrchr (group, '/'))
    {
      *end = '\0';

      uint64_t room = room_in_group (version, mount, group);
      least = MIN (least, room);
    }
  return least;
}

/* `line` is "number:controllers:group", and is overwritten. */
static uint64_t
room_by_line (char *line, const char *mount)
{
  char *controllers = strchr (line, ':');
  char *group = controllers ? strchr (controllers + 1, ':') : NULL;

  for (size_t i = 0; group && i < G_N_ELEMENTS (versions); i++)
    if (lists_controller (controllers + 1, versions[i].controller))
      return room_up_from (&versions[i], mount, group + 1);
  return UINT64_MAX;
}

uint64_t
sl_cgroup_room (const char *membership, const char *mount)
{
  char text[SL_KERNEL_FILE_BYTES], *rest = text;
  uint64_t least = UINT64_MAX;

  sl_kernel_file_read (membership, text);
  while (rest)
    {
      uint64_t room = room_by_line (strsep (&rest, "\n"), mount);
      least = MIN (least, room);
    }
  return least;
}
