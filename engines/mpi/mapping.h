/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The contents of an array that is split by rows, and the host's mappings of them. */

#pragma once

#include "memory.h"
#include "rows.h"

typedef struct
{
  /* The array that this is part of. */
  CoheriqKernelsArray *array;

  /* This rank's block, which the next engine built. */
  CoheriqKernelsArray *local;
  Range block;

  /* The whole array as a kernel last gathered it, if it is small, and whether this rank's block
   * may have changed since. */
  CoheriqKernelsArray *gathered;
  gboolean has_changed;

  /* Guards the rest, since threads may map and unmap their own rank's rows at any time. */
  GMutex mutex;
  GSList *mappings;

  /* The copy that this rank's mappings of the whole array share, while there are any. */
  guint8 *mirror;
  /* Whether any rank may have one. It changes only at handshakes, so it is the same on all. */
  gboolean may_be_mirrored;
} Split;

gpointer split_map (Split *self, CoheriqKernelsAccess access, Range rows, GError **error);

void split_unmap (Split *self, CoheriqKernelsAccess access, Range rows, gpointer data);

void split_before_kernel (Split *self);

void split_after_writing (Split *self);
