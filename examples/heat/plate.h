/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A square plate with insulated edges, in which heat spreads. */

#pragma once

#include <coheriq/coheriq-kernels.h>

#define PLATE_ROOM_TEMPERATURE 20

typedef struct
{
  gsize size;
  /* The temperatures in °C, with row 0 at the bottom, and room for the next step's. */
  CoheriqKernelsArray *now;
  CoheriqKernelsArray *next;
} Plate;

gboolean plate_init (Plate *self, gsize size, GError **error);

void plate_clear (Plate *self);

gboolean plate_advance (Plate *self, gint64 n_steps, GError **error);

gboolean plate_measure (Plate *self, double *mean, double *hottest, GError **error);

float *plate_shrink (Plate *self, gsize max_size, gsize *size, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plate, plate_clear)
