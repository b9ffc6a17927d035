/* Both versions of cgroups, as files in a temporary folder. */
#include <ftw.h>
#include <glib/gstdio.h>

#include "base/cgroup.h"

#define V1_UNLIMITED "9223372036854771712\n"
#define V1_FIGURES "cache 700\nrss 1\nshmem 2\ntotal_cache 800\ntotal_rss 100\ntotal_rss_huge 64\ntotal_shmem 30\n"
#define V2_FIGURES "inactive_anon 7\nanon 100\nfile 800\nshmem_thp 9\nshmem 30\n"

typedef struct
{
  const char *name, *membership;
  uint64_t room;
  const char *files[5][2];
} Case;

static const Case cases[] = {
  { "/cgroup/none", "", UINT64_MAX },
  { "/cgroup/v2/unlimited", "0::/a\n", UINT64_MAX, { { "a/memory.max", "max\n" }, { "a/memory.stat", V2_FIGURES } } },
  { "/cgroup/v2/shmem", "0::/a\n", 870, { { "a/memory.max", "1000\n" }, { "a/memory.stat", V2_FIGURES } } },
  { "/cgroup/v2/full", "0::/a\n", 0, { { "a/memory.max", "120\n" }, { "a/memory.stat", V2_FIGURES } } },
  { "/cgroup/v2/container", "0::/\n", 870, { { "memory.max", "1000\n" }, { "memory.stat", V2_FIGURES } } },
  { "/cgroup/v2/parent",
    "0::/a/b:c\n",
    370,
    { { "a/b:c/memory.max", "400\n" }, { "a/memory.max", "500\n" }, { "a/memory.stat", V2_FIGURES } } },
  { "/cgroup/v1/unlimited", "4:memory:/a\n", UINT64_MAX, { { "memory/a/memory.limit_in_bytes", V1_UNLIMITED } } },
  { "/cgroup/v1/shmem",
    "10:cpu,cpuacct:/other\n4:memory:/a\n1:name=systemd:/other\n0::/other\n",
    870,
    { { "memory/a/memory.limit_in_bytes", "1000\n" },
      { "memory/a/memory.stat", V1_FIGURES },
      { "memory/other/memory.limit_in_bytes", "1\n" } } },
  { "/cgroup/v1/parent",
    "4:blkio,memory:/a/b\n",
    370,
    { { "memory/a/b/memory.limit_in_bytes", V1_UNLIMITED },
      { "memory/a/memory.limit_in_bytes", "500\n" },
      { "memory/a/memory.stat", V1_FIGURES } } },
  { "/cgroup/v1/container",
    "4:memory:/docker/1f\n",
    870,
    { { "memory/memory.limit_in_bytes", "1000\n" }, { "memory/memory.stat", V1_FIGURES } } },
};

static void
write_file (const char *top, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (top, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return g_remove (path);
}

static void
test_room (gconstpointer data)
{
  const Case *example = data;
  g_autofree char *top = g_dir_make_tmp ("spanlane-cgroup-XXXXXX", NULL);
  g_autofree char *membership = g_build_filename (top, "membership", NULL);

  write_file (top, "membership", example->membership);
  for (size_t i = 0; example->files[i][0]; i++)
    write_file (top, example->files[i][0], example->files[i][1]);
  g_assert_cmpuint (sl_cgroup_room (membership, top), ==, example->room);
  g_assert_no_errno (nftw (top, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_room);
  return g_test_run ();
}
