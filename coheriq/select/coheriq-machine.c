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

void
coheriq_machine_init (CoheriqMachine *self)
{
  g_autofree char *id = read_line ("/etc/machine-id", "");
  g_autofree char *cpu = get_cpu ();
  struct utsname system = { 0 };

  uname (&system);
  *self = (CoheriqMachine){
    .host = g_utf8_make_valid (system.nodename, -1),
    /* The identifier itself is confidential, and passports get attached to bug reports. */
    .id = g_compute_hmac_for_string (G_CHECKSUM_SHA1, (guchar *) id, strlen (id), "coheriq", -1),
    .architecture = g_utf8_make_valid (system.machine, -1),
    .cpu = g_utf8_make_valid (cpu, -1),
    .cores = coheriq_count_usable_cpus (),
    .threads = get_threads (),
  };
}

void
coheriq_machine_clear (CoheriqMachine *self)
{
  g_free (self->host);
  g_free (self->id);
  g_free (self->architecture);
  g_free (self->cpu);
  g_free (self->threads);
}
