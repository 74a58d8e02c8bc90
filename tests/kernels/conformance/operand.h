/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An array for a kernel, in one of the places where a caller may have it. */

#pragma once

#include "data.h"

typedef enum
{
  PLACE_ENGINE,
  PLACE_ALIGNED,
  PLACE_UNALIGNED,
} Place;

typedef struct
{
  Array *array;
  /* For borrowed memory: the elements, between guards. */
  guint8 *block;
  gsize offset;
  gsize n_bytes;
  guint8 guard;
} Operand;

void operand_init (Operand *self, const Data *data, Place place, gboolean writable);
void operand_clear (Operand *self);
void assert_holds (Array *array, const Data *data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Operand, operand_clear)
