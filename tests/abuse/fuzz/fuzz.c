/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* A warning is a finding too. */
__attribute__ ((constructor)) static void
make_warnings_fatal (void)
{
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
}

const char *
fuzz_file (const uint8_t *data, size_t size)
{
  static char *path;
  static int fd;

  if (path == NULL)
    {
      fd = memfd_create ("input", MFD_CLOEXEC);
      path = g_strdup_printf ("/proc/self/fd/%d", fd);
    }

  g_assert_no_errno (ftruncate (fd, 0));
  g_assert_cmpint (pwrite (fd, data, size, 0), ==, size);

  return path;
}
