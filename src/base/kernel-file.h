/* Reads the small text files of /proc and /sys. Nothing is allocated, since they are read when memory is short. */
#pragma once

#include <stdint.h>

enum
{
  SL_KERNEL_FILE_BYTES = 8192
};

/* A file that cannot be read is empty. */
void sl_kernel_file_read (const char *path, char text[SL_KERNEL_FILE_BYTES]);

/* The number after `label` on the first line that starts with it, or `missing`. */
uint64_t sl_kernel_figure (const char *text, const char *label, uint64_t missing);

/* Both at once. */
uint64_t sl_kernel_file_figure (const char *path, const char *label, uint64_t missing);
