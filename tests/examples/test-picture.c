/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The marks and colours of the examples' pictures. */

#include "picture-private.h"

#include <math.h>

static void
assert_ticks (PictureAxis axis, double min_distance, const char *expected)
{
  g_autoptr (GArray) ticks = picture_axis_find_ticks (&axis, min_distance);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < ticks->len; i++)
    g_string_append_printf (found, "%s%s@%.2f", i > 0 ? " " : "",
                            g_array_index (ticks, PictureTick, i).text,
                            fabs (g_array_index (ticks, PictureTick, i).position));

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_ticks (void)
{
  assert_ticks ((PictureAxis){ NULL, 0, 600 }, 0.3, "0@0.00 200@0.33 400@0.67 600@1.00");
  assert_ticks ((PictureAxis){ NULL, -0.15, 0.35 }, 0.3, "0@0.30 0.2@0.70");
  assert_ticks ((PictureAxis){ NULL, -90, -10 }, 0.4, "−50@0.50");
  assert_ticks ((PictureAxis){ NULL, 1, 100, log }, 0.3, "1@0.00 5@0.35 20@0.65 100@1.00");
  assert_ticks ((PictureAxis){ NULL, 3, 3 }, 0.1, "");
  assert_ticks ((PictureAxis){ NULL, 0, NAN }, 0.1, "");
}

static guint32
pixel_at (cairo_surface_t *image, int x, int y)
{
  const guchar *row =
      cairo_image_surface_get_data (image) + y * cairo_image_surface_get_stride (image);

  return ((const guint32 *) row)[x] & 0xffffff;
}

static double
luminance (guint32 pixel)
{
  return 0.2126 * pow (pixel >> 16, 2.2) + 0.7152 * pow (pixel >> 8 & 0xff, 2.2) +
         0.0722 * pow (pixel & 0xff, 2.2);
}

static void
test_higher_is_brighter (void)
{
  float values[64];
  const Picture picture = {
    .values = values, .n_x = 64, .n_y = 1, .x_stride = 1, .colour.end = 63
  };
  cairo_surface_t *image;

  for (int i = 0; i < 64; i++)
    values[i] = (float) i;
  image = picture_colour_cells (&picture, 100, 100);

  for (int i = 1; i < 64; i++)
    g_assert_cmpfloat (luminance (pixel_at (image, i, 0)), >,
                       luminance (pixel_at (image, i - 1, 0)));

  cairo_surface_destroy (image);
}

static void
test_cells (void)
{
  const float values[] = { 0, 0, 0, 1, NAN, 1, /**/ -9, -9, 0.5f, 0.5f, 9, 9 };
  const Picture picture = {
    .values = values, .n_x = 6, .n_y = 2, .x_stride = 1, .y_stride = 6, .colour.end = 1
  };
  cairo_surface_t *image = picture_colour_cells (&picture, 3, 100);

  /* The first row is at the bottom, and pairs of cells share a pixel. */
  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 3);
  g_assert_cmphex (pixel_at (image, 0, 1), ==, pixel_at (image, 0, 0));
  g_assert_cmphex (pixel_at (image, 1, 1), ==, pixel_at (image, 1, 0));
  g_assert_cmphex (pixel_at (image, 2, 1), ==, 0x808080);
  g_assert_cmpfloat (luminance (pixel_at (image, 2, 0)), >, luminance (0xe0e0e0));

  cairo_surface_destroy (image);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/picture/ticks", test_ticks);
  g_test_add_func ("/picture/higher-is-brighter", test_higher_is_brighter);
  g_test_add_func ("/picture/cells", test_cells);

  return g_test_run ();
}
