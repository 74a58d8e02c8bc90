/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the CPU quota of the process's control groups, as cgroups(7) and proc(5) describe them.
 * A file that is missing or makes no sense sets no limit. */

#include "config.h"

#include "coheriq-cpus-private.h"

#include <sched.h>
#include <string.h>

static GStrv
read_split (const char *folder, const char *name, const char *separator)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return g_new0 (char *, 1);

  return g_strsplit (g_strstrip (text), separator, -1);
}

static gboolean
lists_cpu (const char *list)
{
  g_auto (GStrv) items = g_strsplit (list, ",", -1);

  return g_strv_contains ((const char *const *) items, "cpu");
}

/* No limit is “max” in version 2 and “-1” in version 1, and neither parses. */
static guint
count_cpus (const char *quota_text, const char *period_text)
{
  guint64 quota;
  guint64 period;

  if (quota_text == NULL || period_text == NULL ||
      !g_ascii_string_to_unsigned (quota_text, 10, 1, G_MAXUINT64, &quota, NULL) ||
      !g_ascii_string_to_unsigned (period_text, 10, 1, G_MAXUINT64, &period, NULL))
    return COHERIQ_NO_QUOTA;

  return (guint) MIN ((quota - 1) / period + 1, COHERIQ_NO_QUOTA);
}

static guint
read_group (const char *folder, gboolean is_v2)
{
  g_auto (GStrv) quota = read_split (folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", " ");
  g_auto (GStrv) period = NULL;

  if (quota[0] == NULL)
    return COHERIQ_NO_QUOTA;
  if (is_v2)
    return count_cpus (quota[0], quota[1]);

  period = read_split (folder, "cpu.cfs_period_us", " ");
  return count_cpus (quota[0], period[0]);
}

/* The tightest limit from the group at @top down to the one at @path below it. */
static guint
read_nested_groups (const char *top, const char *path, gboolean is_v2)
{
  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  g_autoptr (GString) folder = g_string_new (top);
  guint limit;

  /* The process is outside its namespace's root, and no group in sight is its own. */
  if (g_strv_contains ((const char *const *) names, ".."))
    return COHERIQ_NO_QUOTA;

  limit = read_group (top, is_v2);
  for (gsize i = 0; names[i] != NULL; i++)
    if (*names[i] != '\0')
      {
        guint own =
            read_group (g_string_append (g_string_append_c (folder, '/'), names[i])->str, is_v2);

        limit = MIN (limit, own);
      }

  return limit;
}

/* The process's group, from lines of the form ID:CONTROLLERS:PATH. */
static char *
find_group (GStrv memberships, gboolean is_v2)
{
  for (gsize i = 0; memberships[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (memberships[i], ":", 3);

      if (g_strv_length (fields) == 3 && (is_v2 ? *fields[1] == '\0' : lists_cpu (fields[1])))
        return g_strdup (fields[2]);
    }

  return NULL;
}

/* What is left of @path below @ancestor, or NULL if it is not there. */
static const char *
skip_ancestor (const char *path, const char *ancestor)
{
  gsize length = g_str_equal (ancestor, "/") ? 0 : strlen (ancestor);

  if (strncmp (path, ancestor, length) != 0 || (path[length] != '/' && path[length] != '\0'))
    return NULL;

  return path + length;
}

/* A mount is ID PARENT DEVICE GROUP FOLDER … - TYPE SOURCE OPTIONS. In a container, GROUP is often
 * the container's own, and not the root. */
static guint
read_mount (const char *root, const char *line, GStrv memberships)
{
  const char *tail = strstr (line, " - cgroup");
  g_auto (GStrv) fields = NULL;
  g_auto (GStrv) system = NULL;
  g_autofree char *group = NULL;
  g_autofree char *mounted_group = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *top = NULL;
  const char *path;
  gboolean is_v2;

  if (tail == NULL)
    return COHERIQ_NO_QUOTA;

  fields = g_strsplit (line, " ", 6);
  system = g_strsplit (tail + strlen (" - "), " ", -1);
  if (g_strv_length (fields) < 6 || g_strv_length (system) < 3)
    return COHERIQ_NO_QUOTA;

  is_v2 = g_str_equal (system[0], "cgroup2");
  group = is_v2 || lists_cpu (system[2]) ? find_group (memberships, is_v2) : NULL;
  if (group == NULL)
    return COHERIQ_NO_QUOTA;

  mounted_group = g_strcompress (fields[3]);
  folder = g_strcompress (fields[4]);
  top = g_build_filename (root, folder, NULL);
  path = skip_ancestor (group, mounted_group);

  return path != NULL ? read_nested_groups (top, path, is_v2) : COHERIQ_NO_QUOTA;
}

/* Returns how many CPUs' worth of time the process may use, rounded up. @root is the folder that
 * holds proc and sys. */
guint
coheriq_read_cpu_quota (const char *root)
{
  g_auto (GStrv) memberships = read_split (root, "proc/self/cgroup", "\n");
  g_auto (GStrv) mounts = read_split (root, "proc/self/mountinfo", "\n");
  guint limit = COHERIQ_NO_QUOTA;

  for (gsize i = 0; mounts[i] != NULL; i++)
    {
      guint own = read_mount (root, mounts[i], memberships);

      limit = MIN (limit, own);
    }

  return limit;
}

/**
 * coheriq_count_usable_cpus:
 *
 * Counts the CPUs that the calling thread and those it starts can keep busy: the ones that its
 * affinity allows, or fewer if a control group sets a quota of CPU time, rounded up.
 *
 * An engine sizes its threads by this, and each count has a [class@Passport] of its own. It reads
 * several files, so keep the answer.
 *
 * Returns: the count, at least 1
 *
 * Since: 1.1
 */
guint
coheriq_count_usable_cpus (void)
{
  /* The call fails unless there is room for every CPU that Linux might have. */
  cpu_set_t sets[8192 / CPU_SETSIZE];
  guint allowed = sched_getaffinity (0, sizeof sets, sets) == 0
                      ? (guint) CPU_COUNT_S (sizeof sets, sets)
                      : g_get_num_processors ();
  guint quota = coheriq_read_cpu_quota ("/");

  return MIN (allowed, quota);
}
