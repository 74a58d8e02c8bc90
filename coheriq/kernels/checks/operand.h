/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An array for a kernel, in one of the places where a caller may have it. */

#pragma once

#include "data.h"

typedef enum
{
  PLACE_ENGINE,
  /* Borrowed memory, between guard bytes. */
  PLACE_ALIGNED,
  PLACE_UNALIGNED,
} Place;

typedef struct
{
  Array *array;
  /* The borrowed memory, which the array owns. */
  guint8 *elements;
  gsize n_bytes;
  guint8 guard;
} Operand;

gboolean operand_init (
    Operand *self, const Data *data, Place place, gboolean writable, GError **error);
gboolean operand_fill (Operand *self, const Data *data, GError **error);
gboolean operand_holds (Operand *self, const Data *data, GError **error);
gboolean operand_check_guards (Operand *self, GError **error);
void operand_clear (Operand *self);

gboolean map_local_rows (Array *array,
                         CoheriqKernelsAccess access,
                         CoheriqKernelsMapping *mapping,
                         gsize *first,
                         gsize *n,
                         GError **error);
gboolean give_shape (Array *array, Shape shape, GError **error);
gboolean compare_bytes (const void *got, const void *wanted, gsize size, GError **error);
gboolean set_miss (GError **error, const char *message);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Operand, operand_clear)
