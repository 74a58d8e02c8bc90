/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From values to pixels.
 *
 * The colours follow a spiral in the Oklab space, from near black through violet, red and orange to
 * pale yellow. Lightness rises evenly along it, so that equal steps in value look equal, in grey
 * and to colour-blind eyes too. */

#include "picture-private.h"

#include <math.h>

#define N_COLOURS 256
#define NOT_FINITE_COLOUR 0x808080

/* Converts to linear sRGB, and tells whether a screen can show the colour. */
static gboolean
oklab_to_rgb (double lightness, double chroma, double hue, double rgb[3])
{
  double a = chroma * cos (hue);
  double b = chroma * sin (hue);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  rgb[0] = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
  rgb[1] = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
  rgb[2] = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;

  return MIN (rgb[0], MIN (rgb[1], rgb[2])) >= 0 && MAX (rgb[0], MAX (rgb[1], rgb[2])) <= 1;
}

static guint32
colour_at (double t)
{
  double lightness = 0.13 + 0.84 * t;
  double chroma = 0.03 + 0.05 * t + 0.125 * sin (G_PI * t);
  double hue = (275 + 150 * t + 45 * t * t) * G_PI / 180;
  guint32 pixel = 0;
  double rgb[3];

  while (!oklab_to_rgb (lightness, chroma, hue, rgb))
    chroma *= 0.98;

  for (int i = 0; i < 3; i++)
    {
      double encoded = rgb[i] <= 0.0031308 ? 12.92 * rgb[i] : 1.055 * pow (rgb[i], 1 / 2.4) - 0.055;

      pixel = pixel << 8 | (guint32) lround (255 * encoded);
    }

  return pixel;
}

static const guint32 *
get_palette (void)
{
  static guint32 palette[N_COLOURS];
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      for (int i = 0; i < N_COLOURS; i++)
        palette[i] = colour_at (i / (N_COLOURS - 1.0));
      g_once_init_leave (&is_ready, TRUE);
    }

  return palette;
}

static double
mean_of_cells (const Picture *self, gsize x, gsize x_end, gsize y, gsize y_end)
{
  double sum = 0;

  for (gsize i = x; i < x_end; i++)
    for (gsize j = y; j < y_end; j++)
      sum += self->values[i * self->x_stride + j * self->y_stride];

  return sum / (double) ((x_end - x) * (y_end - y));
}

/* Makes an image with a pixel for each cell, or for each block of them if they would not fit. */
cairo_surface_t *
picture_colour_cells (const Picture *self, int max_width, int max_height)
{
  gsize width = MIN (self->n_x, (gsize) max_width);
  gsize height = MIN (self->n_y, (gsize) max_height);
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) width, (int) height);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (image);
  gsize stride = (gsize) cairo_image_surface_get_stride (image) / sizeof *pixels;
  double range = self->colour.end - self->colour.start;
  const guint32 *palette = get_palette ();

  if (pixels == NULL)
    return image;

  for (gsize x = 0; x < width; x++)
    for (gsize y = 0; y < height; y++)
      {
        double mean = mean_of_cells (self, x * self->n_x / width, (x + 1) * self->n_x / width,
                                     y * self->n_y / height, (y + 1) * self->n_y / height);
        double t = fmin (fmax ((mean - self->colour.start) / range, 0), 1);

        pixels[(height - 1 - y) * stride + x] =
            isfinite (mean) ? palette[lround (t * (N_COLOURS - 1))] : NOT_FINITE_COLOUR;
      }

  cairo_surface_mark_dirty (image);
  return image;
}
