/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A grid of numbers as a picture in colour, with a title, labelled axes and a colour bar. */

#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  const char *label;

  /* The values at the left and right edge, or at the bottom and top. */
  double start;
  double end;

  /* For an axis that is not linear: an increasing function along which the cells are evenly
   * spaced, such as log(). Its marks are then at 1, 2 and 5 times the powers of ten. */
  double (*scale) (double value);
} PictureAxis;

/* It borrows all that it points to. Texts are plain UTF-8, not markup, and may be NULL. */
typedef struct
{
  const char *title;
  const char *subtitle;

  /* The cell that is i from the left and j from the bottom is values[i * x_stride + j * y_stride].
   * Cells that share a pixel are averaged, and those that are not finite are grey. */
  const float *values;
  gsize n_x;
  gsize n_y;
  gsize x_stride;
  gsize y_stride;

  /* Whether the cells are square, where they would otherwise stretch to fill the picture. */
  gboolean square_cells;

  PictureAxis x;
  PictureAxis y;

  /* The colour bar, which is linear. Values past its ends get the colours of its ends. */
  PictureAxis colour;
} Picture;

void picture_draw (const Picture *self, cairo_t *cr, int width, int height);

gboolean picture_save_png (
    const Picture *self, int width, int height, const char *path, GError **error);

G_END_DECLS
