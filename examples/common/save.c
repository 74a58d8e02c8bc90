/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The helpers return 0, or the errno of what failed. This one closes @fd. */
static int
write_parts (int fd, const GOutputVector *parts, gsize n_parts)
{
  FILE *stream = fd < 0 ? NULL : fdopen (fd, "wb");
  int failure = 0;

  if (stream == NULL)
    return errno;

  for (gsize i = 0; i < n_parts && failure == 0; i++)
    if (fwrite (parts[i].buffer, 1, parts[i].size, stream) != parts[i].size)
      failure = errno;

  return fclose (stream) != 0 && failure == 0 ? errno : failure;
}

static int
replace (const char *path, int mode, const GOutputVector *parts, gsize n_parts)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *temporary = g_build_filename (folder, ".saving-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, mode);
  int failure;

  if (fd < 0)
    return errno;

  failure = write_parts (fd, parts, n_parts);
  if (failure == 0 && g_rename (temporary, path) != 0)
    failure = errno;
  if (failure != 0)
    g_unlink (temporary);

  return failure;
}

static int
save (const char *path, const GOutputVector *parts, gsize n_parts)
{
  g_autofree char *target = NULL;
  GStatBuf old;

  if (g_stat (path, &old) != 0)
    return replace (path, 0666, parts, n_parts);

  /* A pipe or a device must not have a file put in its place. */
  if (!S_ISREG (old.st_mode))
    return write_parts (open (path, O_WRONLY | O_CLOEXEC), parts, n_parts);

  if (g_access (path, W_OK) != 0 || (target = realpath (path, NULL)) == NULL)
    return errno;

  return replace (target, (int) old.st_mode & 0777, parts, n_parts);
}

/* Writes the parts, one after another. A failure leaves an older file as it was. */
gboolean
save_file (const char *path, const GOutputVector *parts, gsize n_parts, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  int failure = save (path, parts, n_parts);

  if (failure != 0)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (failure), _ ("Cannot write “%s”: %s"),
                 name, g_strerror (failure));

  return failure == 0;
}

/* Writes a row-major matrix in the format that numpy.load() reads. */
gboolean
save_npy (const char *path, const float *values, gsize n_rows, gsize n_columns, GError **error)
{
  /* The format's version, and the length of the text, which makes the header 128 bytes long. */
  static const char magic[] = "\x93NUMPY\x01\x00\x76\x00";
  g_autofree char *fields =
      g_strdup_printf ("{'descr': '%cf4', 'fortran_order': False, 'shape': (%zu, %zu)}",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', n_rows, n_columns);
  g_autofree char *text = g_strdup_printf ("%-117s\n", fields);
  const GOutputVector parts[] = {
    { magic, sizeof magic - 1 },
    { text, strlen (text) },
    { values, n_rows * n_columns * sizeof *values },
  };

  return save_file (path, parts, G_N_ELEMENTS (parts), error);
}
