/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cancel.h"

/* A discrete Fourier transform of one length. Fill the first `length` elements of `data`, run it,
 * and read them back. `cancel` may be NULL. */
typedef struct
{
  gsize length;
  Number *data;

  /* The power of two that the butterflies work on, and its roots of unity. */
  gsize padded;
  Number *roots;

  /* Only where the length is no power of two. */
  Number *chirp;
  Number *filter;
} Transform;

/* A point of a transform takes about as long as this many iterations of other loops. */
#define POINT_WORK 16

gboolean transform_prepare (Transform *transform, gsize n, GError **error);

gboolean transform_init (Transform *self, gsize length, Cancel *cancel, GError **error);

void transform_run (Transform *self, Cancel *cancel);

void transform_clear (Transform *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Transform, transform_clear)
