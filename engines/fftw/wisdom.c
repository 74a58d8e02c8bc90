/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Files of FFTW's wisdom. FFTW aborts on some damaged wisdom, and only when it comes to use it, so
 * a file's first line is the SHA-256 of the rest, and FFTW sees nothing that fails to match. */

#include "wisdom.h"

#include <coheriq/coheriq.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>

#define DIGEST_LENGTH 64
#define MAX_FILE_SIZE (4 << 20)

/* Adds the lines that name the first processor's model, on x86, Arm, POWER and RISC-V. */
static void
describe_processor (GString *text)
{
  static const char *const keys[] = {
    "vendor_id",       "cpu family", "model", "cache size",
    "CPU implementer", "CPU part",   "cpu\t", "uarch",
  };
  FILE *file = fopen ("/proc/cpuinfo", "re");
  char line[256];

  if (file == NULL)
    return;

  while (fgets (line, sizeof line, file) != NULL && line[0] != '\n')
    for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
      if (g_str_has_prefix (line, keys[i]))
        g_string_append (text, line);

  fclose (file);
}

/* Machines that share a home folder share a file only if their processors are alike. Where there
 * is no cache folder it gives NULL, which the other functions take as no file. */
char *
wisdom_find_path (const char *version, guint precision)
{
  g_autoptr (GString) machine = g_string_new (version);
  g_autofree char *folder = coheriq_get_cache_folder ();
  g_autofree char *digest = NULL;

  if (folder == NULL)
    return NULL;

  describe_processor (machine);
  digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, machine->str, -1);
  return g_strdup_printf ("%s/fftw-%.16s-float%u.wisdom", folder, digest, precision);
}

char *
wisdom_read (const char *path)
{
  g_autofree char *contents = NULL;
  g_autofree char *digest = NULL;
  GStatBuf status;
  gsize length;

  if (path == NULL || g_stat (path, &status) != 0)
    return NULL;

  if (S_ISREG (status.st_mode) && status.st_size <= MAX_FILE_SIZE &&
      g_file_get_contents (path, &contents, &length, NULL) && length > DIGEST_LENGTH)
    digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, contents + DIGEST_LENGTH + 1, -1);

  if (digest == NULL || !g_str_has_prefix (contents, digest))
    {
      g_debug ("Ignoring the damaged wisdom in %s", path);
      return NULL;
    }

  return g_strdup (contents + DIGEST_LENGTH + 1);
}

void
wisdom_write (const char *path, const char *wisdom)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, wisdom, -1);
  g_autofree char *contents = g_strconcat (digest, "\n", wisdom, NULL);
  g_autofree char *folder = NULL;
  g_autoptr (GError) error = NULL;

  if (path == NULL)
    return;

  folder = g_path_get_dirname (path);
  if (g_mkdir_with_parents (folder, 0700) != 0)
    g_set_error (&error, G_FILE_ERROR, g_file_error_from_errno (errno), "%s: %s", folder,
                 g_strerror (errno));
  else
    g_file_set_contents (path, contents, -1, &error);

  if (error != NULL)
    g_message (_ ("FFTW’s measured plans could not be stored: %s"), error->message);
}
