/* How much memory the process may still take: the least of what `--memory`, the machine, the cgroups and the resource
 * limits leave. What counts is the process's data size, as for `ulimit -d`, so the temporary file's pages do not. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* What may be allocated between two checks, and what reporting a refusal needs. */
#define SL_HEADROOM (UINT64_C (40) << 20)

/* All in bytes. */
typedef struct
{
  uint64_t used;
  uint64_t in_machine;       /* free in the machine and the cgroups, where the kernel also caches files */
  uint64_t in_heap;          /* no more than that, nor than the budget and `ulimit -d` leave */
  uint64_t in_address_space; /* by `ulimit -v`, which counts the temporary file too */
  uint64_t untouched;        /* allocated, but still counted as free by the machine */
} SlRoom;

/* Reads a size such as 512M or 1.5G, which must be at least `least`. Fails with SL_ERROR_USAGE. */
gboolean sl_budget_parse (const char *text, uint64_t least, uint64_t *bytes, GError **error);

/* Call it before any work starts. UINT64_MAX, the default, follows what is free. */
void sl_budget_set (uint64_t bytes);

/* Has the kernel refuse any allocation past the budget, for a program that can report that. */
void sl_budget_enforce (void);

/* The lower of the budget and `ulimit -d`; and `ulimit -v`. UINT64_MAX is no limit. */
uint64_t sl_budget_data_limit (void);
uint64_t sl_budget_address_limit (void);

/* Asks the kernel, which takes some 20 µs. */
SlRoom sl_budget_room (void);
