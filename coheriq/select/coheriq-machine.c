/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-cpus.h"
#include "coheriq-machine-private.h"
#include "coheriq/core/coheriq-inventory-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <stdio.h>
#include <sys/utsname.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

/* Returns the rest of the first line that starts with @prefix, or "". */
static char *
read_line (const char *path, const char *prefix)
{
  FILE *file = fopen (path, "re");
  char *found = NULL;
  char line[4096];

  while (file != NULL && found == NULL && fgets (line, sizeof line, file) != NULL)
    if (g_str_has_prefix (line, prefix))
      found = g_strstrip (g_strdup (line + strlen (prefix)));

  if (file != NULL)
    (void) fclose (file);

  return found != NULL ? found : g_strdup ("");
}

static char *
get_cpu (void)
{
#if defined(__x86_64__) || defined(__i386__)
  /* On x86, opening /proc/cpuinfo can take longer than all the rest of a warm start. */
  unsigned words[13] = { 0 };

  if ((unsigned) __get_cpuid_max (0x80000000, NULL) >= 0x80000004)
    for (unsigned i = 0; i < 3; i++)
      __cpuid (0x80000002 + i, words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);

  return g_strstrip (g_strdup ((const char *) words));
#else
  static const char *const labels[] = { "model name\t:", "CPU part\t:", "cpu\t\t:", "uarch\t\t:" };

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      g_autofree char *model = read_line ("/proc/cpuinfo", labels[i]);

      if (*model != '\0')
        return g_steal_pointer (&model);
    }

  return g_strdup ("");
#endif
}

/* Returns the values of the variables that limit threads, with commas between them and none last.
 */
static char *
get_threads (void)
{
  g_auto (GStrv) variables = coheriq_list_thread_variables ();
  g_autoptr (GString) values = g_string_new (NULL);
  gsize length = 0;

  for (GStrv variable = variables; *variable != NULL; variable++)
    {
      const char *value = coheriq_getenv (*variable);

      if (value != NULL)
        length = g_string_append (values, value)->len;
      g_string_append_c (values, ',');
    }

  return g_utf8_make_valid (values->str, (gssize) length);
}

static json_t *
new_text (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return json_string (valid);
}

/* Returns a passport's `machine`: what tells this one, as this process may use it, from others. */
json_t *
coheriq_describe_machine (void)
{
  g_autofree char *id = read_line ("/etc/machine-id", "");
  /* The identifier itself is confidential, and passports get attached to bug reports. */
  g_autofree char *digest =
      g_compute_hmac_for_string (G_CHECKSUM_SHA1, (guchar *) id, strlen (id), "coheriq", -1);
  g_autofree char *cpu = get_cpu ();
  g_autofree char *threads = get_threads ();
  struct utsname system = { 0 };

  uname (&system);
  return json_pack ("{so ss so so si ss}", "host", new_text (system.nodename), "id", digest,
                    "architecture", new_text (system.machine), "cpu", new_text (cpu), "cores",
                    (int) coheriq_count_usable_cpus (), "threads", threads);
}
