/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The memory of host arrays.
 *
 * The system takes as long to clear fresh pages as most kernels do to fill them, so a few large
 * blocks are kept for the next array of their size. The system may take their pages back whenever
 * it is short, and a block that is not found pushes out as much as it needs, so keeping them never
 * raises the most that arrays have held. There is no lock, and so none for a fork to leave taken.
 */

#include "config.h"

#include "coheriq-kernels-memory-private.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define CACHE_LINE 64
#define HUGE_PAGE ((gsize) 2 << 20)
#define LARGE_SIZE (2 * HUGE_PAGE)

/* AddressSanitizer must see each block freed, to catch its use afterwards. */
#if defined(MADV_FREE) && !defined(__SANITIZE_ADDRESS__)
#define KEEPS_BLOCKS 1
#endif
#define MAX_KEPT_BLOCKS 8
#define MAX_KEPT_BYTES ((gsize) 1 << 30)

typedef struct
{
  gpointer data;
  gsize size;
} Block;

static Block *_Atomic kept[MAX_KEPT_BLOCKS];
static atomic_size_t n_kept_bytes;

static void
block_free (Block *block)
{
  free (block->data);
  g_free (block);
}

static Block *
pull (gsize slot)
{
  Block *block = atomic_exchange (&kept[slot], NULL);

  if (block != NULL)
    atomic_fetch_sub (&n_kept_bytes, block->size);

  return block;
}

/* A kept block still counts against a limit on address space, where nobody can take it back. */
static gsize
get_max_kept_bytes (void)
{
  struct rlimit space = { RLIM_INFINITY };
  struct rlimit data = { RLIM_INFINITY };

  getrlimit (RLIMIT_AS, &space);
  getrlimit (RLIMIT_DATA, &data);

  return (gsize) MIN (MIN (space.rlim_cur, data.rlim_cur) / 16, MAX_KEPT_BYTES);
}

static void
keep_or_free (Block *block)
{
  if (atomic_fetch_add (&n_kept_bytes, block->size) + block->size <= get_max_kept_bytes ())
    for (gsize slot = 0; slot < MAX_KEPT_BLOCKS; slot++)
      {
        Block *empty = NULL;

        if (atomic_compare_exchange_strong (&kept[slot], &empty, block))
          return;
      }

  atomic_fetch_sub (&n_kept_bytes, block->size);
  block_free (block);
}

static void
block_release (gpointer data)
{
  Block *block = data;

#ifdef KEEPS_BLOCKS
  if (madvise (block->data, block->size - block->size % HUGE_PAGE, MADV_FREE) == 0)
    {
      keep_or_free (block);
      return;
    }
#endif

  block_free (block);
}

static Block *
find_kept (gsize size)
{
  for (gsize slot = 0; slot < MAX_KEPT_BLOCKS; slot++)
    {
      Block *block = pull (slot);

      if (block != NULL && block->size == size)
        return block;
      if (block != NULL)
        keep_or_free (block);
    }

  return NULL;
}

static void
free_kept (gsize n_bytes)
{
  for (gsize slot = 0; slot < MAX_KEPT_BLOCKS && n_bytes > 0; slot++)
    {
      Block *block = pull (slot);

      if (block != NULL)
        {
          n_bytes -= MIN (n_bytes, block->size);
          block_free (block);
        }
    }
}

static gboolean
allocate (gpointer *data, gsize alignment, gsize size)
{
  if (G_LIKELY (posix_memalign (data, alignment, size) == 0))
    return TRUE;

  free_kept (G_MAXSIZE);
  return posix_memalign (data, alignment, size) == 0;
}

static Block *
block_new (gsize size)
{
  Block block = { NULL, size };

  free_kept (size);
  if (!allocate (&block.data, HUGE_PAGE, size))
    return NULL;

#ifdef MADV_HUGEPAGE
  /* First touching a large array in small pages takes longer still. */
  madvise (block.data, size, MADV_HUGEPAGE);
#endif

  return g_memdup2 (&block, sizeof block);
}

/* Gets @size bytes that start on a cache line, with any contents. */
gboolean
coheriq_kernels_memory_take (gsize size, CoheriqKernelsMemory *memory)
{
  Block *block;

  if (size < LARGE_SIZE)
    {
      gpointer data = NULL;
      gboolean is_taken = allocate (&data, CACHE_LINE, MAX (size, 1));

      *memory = (CoheriqKernelsMemory){ data, free, data };
      return is_taken;
    }

  block = find_kept (size);
  if (block == NULL)
    block = block_new (size);
  if (block == NULL)
    return FALSE;

  *memory = (CoheriqKernelsMemory){ block->data, block_release, block };
  return TRUE;
}
