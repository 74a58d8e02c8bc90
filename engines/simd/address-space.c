/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How much more a process may allocate under `ulimit -v` and `ulimit -d`.
 *
 * An engine asks before it calls a library that cannot fail cleanly. A trial allocation would tell
 * too, but while it lasted, it could take what another thread had just counted on. */

#include "address-space.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

/* The columns of /proc/self/statm that the two limits apply to. */
#define COLUMN_SIZE 0
#define COLUMN_DATA 5

/* It allocates nothing, since there may be nothing left. Without /proc, it gives 0. */
static guint64
read_bytes_used (guint column)
{
  int fd = open ("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  char text[256] = "";
  char *next = text;
  guint64 n_pages = 0;

  if (fd < 0)
    return 0;

  if (read (fd, text, sizeof text - 1) > 0)
    for (guint i = 0; i <= column; i++)
      n_pages = g_ascii_strtoull (next, &next, 10);
  close (fd);

  return n_pages * (guint64) sysconf (_SC_PAGESIZE);
}

static gsize
get_free_under (int resource, guint column)
{
  struct rlimit limit;
  guint64 used;

  if (getrlimit (resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return G_MAXSIZE;

  used = read_bytes_used (column);
  return limit.rlim_cur > used ? (gsize) MIN (limit.rlim_cur - used, G_MAXSIZE) : 0;
}

/* Returns a number of bytes, or G_MAXSIZE if there is no limit. A program may set one at any time.
 */
gsize
address_space_get_free (void)
{
  gsize space = get_free_under (RLIMIT_AS, COLUMN_SIZE);
  gsize data = get_free_under (RLIMIT_DATA, COLUMN_DATA);

  return MIN (space, data);
}

/* Returns what a new thread takes for its stack. */
gsize
address_space_get_stack_size (void)
{
  pthread_attr_t defaults;
  size_t size = 0;

  pthread_attr_init (&defaults);
  pthread_attr_getstacksize (&defaults, &size);
  pthread_attr_destroy (&defaults);

  return size;
}
