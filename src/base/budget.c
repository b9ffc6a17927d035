#include "base/budget.h"

#include <glib/gi18n-lib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/error.h"
#include "base/kernel-file.h"

/* It exists only under a sanitizer, whose terabytes of shadow memory make the kernel's count useless. */
extern size_t sanitizer_heap_bytes (void) __asm__("__sanitizer_get_current_allocated_bytes") __attribute__ ((weak));

static _Atomic uint64_t budget = UINT64_MAX;

/* The bytes in a unit such as "", "M", "MB" or "MiB", or 0. */
static uint64_t
unit_bytes (const char *unit)
{
  static const char letters[] = "KMGT";
  const char *letter = *unit ? strchr (letters, g_ascii_toupper (*unit)) : NULL;

  if (!letter)
    return *unit ? 0 : 1;
  if (unit[1] && g_ascii_strcasecmp (unit + 1, "B") != 0 && g_ascii_strcasecmp (unit + 1, "iB") != 0)
    return 0;
  return UINT64_C (1) << (10 * (letter - letters + 1));
}

gboolean
sl_budget_parse (const char *text, uint64_t least, uint64_t *bytes, GError **error)
{
  char *unit;
  double number = g_ascii_strtod (text, &unit);
  double size = unit == text + strspn (text, "0123456789.") ? number * (double) unit_bytes (unit) : 0;

  if (size < (double) least)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                   _ ("--memory takes a size of at least %uM, such as 512M or 4G, not “%s”"), (guint) (least >> 20),
                   text);
      return FALSE;
    }
  *bytes = size < (double) INT64_MAX ? (uint64_t) size : UINT64_MAX;
  return TRUE;
}

void
sl_budget_set (uint64_t bytes)
{
  budget = bytes;
}

void
sl_budget_enforce (void)
{
  struct rlimit limit;

  if (sanitizer_heap_bytes || getrlimit (RLIMIT_DATA, &limit) != 0)
    return;
  limit.rlim_cur = MIN (limit.rlim_cur, budget);
  setrlimit (RLIMIT_DATA, &limit);
}

static uint64_t
resource_limit (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

uint64_t
sl_budget_data_limit (void)
{
  uint64_t limit = resource_limit (RLIMIT_DATA);

  return MIN (limit, budget);
}

uint64_t
sl_budget_address_limit (void)
{
  return resource_limit (RLIMIT_AS);
}

/* The fields of /proc/self/statm. */
enum
{
  MAPPED,
  RESIDENT,
  RESIDENT_OF_FILES,
  DATA = 5,
  N_SIZES,
};

static void
read_sizes (uint64_t sizes[N_SIZES])
{
  char text[SL_KERNEL_FILE_BYTES], *at = text;

  sl_kernel_file_read ("/proc/self/statm", text);
  for (uint32_t i = 0; i < N_SIZES; i++)
    sizes[i] = g_ascii_strtoull (at, &at, 10) * (uint64_t) getpagesize ();
  if (sanitizer_heap_bytes)
    sizes[DATA] = sanitizer_heap_bytes ();
}

static uint64_t
left_of (uint64_t limit, uint64_t used)
{
  return limit - MIN (used, limit);
}

SlRoom
sl_budget_room (void)
{
  uint64_t sizes[N_SIZES];

  read_sizes (sizes);

  uint64_t available = sl_kernel_file_figure ("/proc/meminfo", "MemAvailable:", UINT64_MAX / 4096) * 1024;
  uint64_t in_cgroups = sl_cgroup_room ("/proc/self/cgroup", "/sys/fs/cgroup");
  uint64_t in_machine = MIN (available, in_cgroups);
  uint64_t in_budget = left_of (sl_budget_data_limit (), sizes[DATA]);

  return (SlRoom){
    .used = sizes[DATA],
    .in_machine = in_machine,
    .in_heap = MIN (in_machine, in_budget),
    .in_address_space = left_of (sl_budget_address_limit (), sizes[MAPPED]),
    .untouched = left_of (sizes[DATA], left_of (sizes[RESIDENT], sizes[RESIDENT_OF_FILES])),
  };
}
