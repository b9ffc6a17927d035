#include "base/kernel-file.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

void
sl_kernel_file_read (const char *path, char text[SL_KERNEL_FILE_BYTES])
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);

  text[0] = '\0';
  if (fd < 0)
    return;

  ssize_t length = read (fd, text, SL_KERNEL_FILE_BYTES - 1);
  close (fd);
  text[MAX (length, 0)] = '\0';
}

uint64_t
sl_kernel_figure (const char *text, const char *label, uint64_t missing)
{
  const char *line = text;
  char *end;

  while (!g_str_has_prefix (line, label))
    {
      const char *line_end = strchr (line, '\n');

      if (!line_end)
        return missing;
      line = line_end + 1;
    }

  const char *start = line + strlen (label);
  uint64_t figure = g_ascii_strtoull (start, &end, 10);
  return end != start ? figure : missing;
}

uint64_t
sl_kernel_file_figure (const char *path, const char *label, uint64_t missing)
{
  char text[SL_KERNEL_FILE_BYTES];

  sl_kernel_file_read (path, text);
  return sl_kernel_figure (text, label, missing);
}
