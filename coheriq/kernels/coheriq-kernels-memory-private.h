/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Memory for an array's elements, which release (owner) gives back. */
typedef struct
{
  gpointer data;
  GDestroyNotify release;
  gpointer owner;
} CoheriqKernelsMemory;

gboolean coheriq_kernels_memory_take (gsize size, CoheriqKernelsMemory *memory);
