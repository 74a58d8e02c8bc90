/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's own scratch space, and room for FFTW's. FFTW ends the process when an allocation
 * fails, while it plans or while it runs a plan, so it is called only if there is room. */

#include "memory.h"

#include "../simd/address-space.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((gsize) 2 << 20)

/* What glibc sets aside at a thread's first allocation. */
#define ARENA_SIZE ((guint64) 64 << 20)

/* What malloc () may ask of the system beyond the bytes that it hands out. */
#define SLACK ((guint64) 1 << 20)

static gsize n_reserved;

static void
set_no_memory (GError **error)
{
  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
               _ ("There is not enough memory for a transform’s scratch space"));
}

/* The memory is aligned to a cache line, and free() takes it back. */
gpointer
scratch_new (gsize n_blocks, gsize block_size, GError **error)
{
  gpointer memory;
  gsize size;

  if (!g_size_checked_mul (&size, n_blocks, block_size) ||
      posix_memalign (&memory, 64, MAX (size, 1)) != 0)
    {
      set_no_memory (error);
      return NULL;
    }

#ifdef MADV_HUGEPAGE
  /* First touching a large block in small pages takes longer than a transform of it. */
  if (size >= 2 * HUGE_PAGE)
    {
      gsize head = -GPOINTER_TO_SIZE (memory) % HUGE_PAGE;

      madvise ((char *) memory + head, size - head, MADV_HUGEPAGE);
    }
#endif

  return memory;
}

/* Reserves @size bytes in all for FFTW on @n_threads, which may not have started yet. */
gboolean
reservation_take (Reservation *self, guint64 size, guint n_threads, GError **error)
{
  gsize n_free = address_space_get_free ();

  if (G_LIKELY (n_free == G_MAXSIZE))
    return TRUE;

  size += SLACK + (n_threads - 1) * (ARENA_SIZE + address_space_get_stack_size ());
  if (size <= n_free)
    {
      *self = (gsize) size;
      if (__atomic_add_fetch (&n_reserved, *self, __ATOMIC_SEQ_CST) <= address_space_get_free ())
        return TRUE;
    }

  reservation_clear (self);
  set_no_memory (error);
  return FALSE;
}

void
reservation_clear (Reservation *self)
{
  if (*self > 0)
    __atomic_sub_fetch (&n_reserved, *self, __ATOMIC_SEQ_CST);
  *self = 0;
}
