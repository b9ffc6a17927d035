/* The memory that a process's control groups leave it, in both versions of cgroups. */
#pragma once

#include <stdint.h>

/* In bytes, or UINT64_MAX if there is no limit. `membership` is a file such as /proc/self/cgroup, and `mount` a folder
 * such as /sys/fs/cgroup. Cached files count as free. Shared memory and tmpfs do not: the kernel cannot drop them. */
uint64_t sl_cgroup_room (const char *membership, const char *mount);
