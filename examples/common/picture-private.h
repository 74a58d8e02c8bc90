/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.h"

typedef struct
{
  /* From 0 at the axis's start to 1 at its end. */
  double position;
  char text[32];
} PictureTick;

GArray *picture_axis_find_ticks (const PictureAxis *axis, double min_distance);

cairo_surface_t *picture_colour_cells (const Picture *self, int max_width, int max_height);
