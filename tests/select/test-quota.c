/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "coheriq/select/coheriq-cpus-private.h"

#include <ftw.h>
#include <glib/gstdio.h>

#define DISK "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
#define V2 "30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1 "31 22 0:27 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
#define V1_CPUSET "32 22 0:28 / /cpuset rw - cgroup cgroup rw,cpuset\n"
#define V1_CONTAINER "31 22 0:27 /docker/a /cpu ro - cgroup cgroup rw,cpu\n"
#define V1_LIMIT(folder, quota) \
  { folder "/cpu.cfs_quota_us", quota "\n" }, { folder "/cpu.cfs_period_us", "100000\n" }

typedef struct
{
  const char *name;
  guint expected;
  const char *mounts;
  const char *memberships;
  const char *files[4][2];
} Case;

/* clang-format off */
static const Case cases[] = {
  { "no-proc", COHERIQ_NO_QUOTA },
  { "no-mount", COHERIQ_NO_QUOTA, DISK, "0::/\n", { { "cg/cpu.max", "100000 100000\n" } } },
  { "v2/whole", 3, DISK V2, "0::/a\n", { { "cg/a/cpu.max", "150000 50000\n" } } },
  { "v2/rounds-up", 2, V2, "0::/a\n", { { "cg/a/cpu.max", "100001 100000\n" } } },
  { "v2/below-one", 1, V2, "0::/a\n", { { "cg/a/cpu.max", "1000 100000\n" } } },
  { "v2/unlimited", COHERIQ_NO_QUOTA, V2, "0::/a\n", { { "cg/a/cpu.max", "max 100000\n" } } },
  { "v2/huge", COHERIQ_NO_QUOTA, V2, "0::/a\n", { { "cg/a/cpu.max", "4294967297 1\n" } } },
  { "v2/namespace", 2, V2, "0::/\n", { { "cg/cpu.max", "200000 100000\n" } } },
  { "v2/outside-namespace", COHERIQ_NO_QUOTA, V2, "0::/../b\n", { { "cg/cpu.max", "1 1\n" } } },
  { "v2/parent-tighter", 2, V2, "0::/a/b/c\n",
    { { "cg/a/cpu.max", "2 1\n" }, { "cg/a/b/c/cpu.max", "8 1\n" }, { "cg/z/cpu.max", "1 1\n" } } },
  { "v2/child-tighter", 3, V2, "0::/a/b\n",
    { { "cg/a/cpu.max", "8 1\n" }, { "cg/a/b/cpu.max", "3 1\n" } } },
  { "v2/odd-names", 2, "30 22 0:26 / /c\\040g rw - cgroup2 none rw\n", "0::/a:b c\n",
    { { "c g/a:b c/cpu.max", "2 1\n" } } },
  { "v2/damaged", COHERIQ_NO_QUOTA, " - cgroup2\n1 - cgroup\n" V2, "\n:\n0::/a/b/c\n",
    { { "cg/cpu.max", "" }, { "cg/a/cpu.max", "5\n" }, { "cg/a/b/cpu.max", "5 0\n" },
      { "cg/a/b/c/cpu.max", "1.5 x\n" } } },
  { "v1/whole", 4, V1, "4:cpu,cpuacct:/a\n", { V1_LIMIT ("cpu/a", "400000") } },
  { "v1/unlimited", COHERIQ_NO_QUOTA, V1, "4:cpu,cpuacct:/a\n", { V1_LIMIT ("cpu/a", "-1") } },
  { "v1/nested", 2, V1, "4:cpuacct,cpu:/a/b\n",
    { V1_LIMIT ("cpu/a", "150000"), V1_LIMIT ("cpu/a/b", "-1") } },
  { "v1/not-cpuset", 4, V1_CPUSET V1, "5:cpuset:/b\n4:cpu,cpuacct:/a\n",
    { V1_LIMIT ("cpu/a", "400000"), V1_LIMIT ("cpuset", "100000") } },
  { "v1/container", 2, V1_CONTAINER, "4:cpu:/docker/a\n", { V1_LIMIT ("cpu", "200000") } },
  { "v1/inside-container", 1, V1_CONTAINER, "4:cpu:/docker/a/b\n",
    { V1_LIMIT ("cpu", "200000"), V1_LIMIT ("cpu/b", "100000") } },
  { "v1/other-container", COHERIQ_NO_QUOTA, V1_CONTAINER, "4:cpu:/docker/ab\n",
    { V1_LIMIT ("cpu", "200000") } },
  { "both", 3, V2 V1, "4:cpu,cpuacct:/a\n0::/b\n", { V1_LIMIT ("cpu/a", "300000") } },
};
/* clang-format on */

static void
write_file (const char *root, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (root, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  if (text == NULL)
    return;

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return g_remove (path);
}

static void
test_quota (gconstpointer data)
{
  const Case *self = data;
  g_autofree char *root = g_dir_make_tmp ("coheriq-quota-XXXXXX", NULL);

  g_assert_nonnull (root);
  write_file (root, "proc/self/mountinfo", self->mounts);
  write_file (root, "proc/self/cgroup", self->memberships);
  for (gsize i = 0; i < G_N_ELEMENTS (self->files); i++)
    write_file (root, self->files[i][0], self->files[i][1]);

  g_assert_cmpuint (coheriq_read_cpu_quota (root), ==, self->expected);
  g_assert_no_errno (nftw (root, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/quota/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_quota);
    }

  return g_test_run ();
}
