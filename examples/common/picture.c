/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The layout of a picture, and its texts. Lengths are in pixels. */

#include "picture-private.h"
#include "save.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <pango/pangocairo.h>

#define MARGIN 20
#define HEADING_HEIGHT 60
#define LABEL_HEIGHT 26
#define NUMBERS_WIDTH 58
#define NUMBERS_HEIGHT 26
#define TICK_LENGTH 5
#define BAR_GAP 20
#define BAR_WIDTH 16
#define BAR_STEPS 256

typedef struct
{
  const char *font;
  double grey;
} Style;

static const Style title_style = { "Sans Bold 19px", 0.1 };
static const Style label_style = { "Sans 14px", 0.1 };
static const Style small_style = { "Sans 13px", 0.33 };

/* Writes one line, shortened to @max_width, with its middle at height @y. @anchor is the fraction
 * of it that lies to the left of @x. */
static void
draw_text (cairo_t *cr,
           const Style *style,
           const char *text,
           double x,
           double y,
           double anchor,
           double max_width)
{
  g_autoptr (PangoLayout) layout = pango_cairo_create_layout (cr);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (style->font);
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  int width;
  int height;

  pango_layout_set_font_description (layout, font);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (layout, pango_units_from_double (max_width));
  pango_layout_set_text (layout, valid, -1);
  pango_layout_get_pixel_size (layout, &width, &height);

  cairo_set_source_rgb (cr, style->grey, style->grey, style->grey);
  cairo_move_to (cr, round (x - anchor * width), round (y - height / 2.0));
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
}

static void
fill_line (cairo_t *cr, double x, double y, double width, double height)
{
  cairo_set_source_rgb (cr, small_style.grey, small_style.grey, small_style.grey);
  cairo_rectangle (cr, round (x), round (y), width, height);
  cairo_fill (cr);
}

static void
draw_horizontal_axis (cairo_t *cr, const PictureAxis *axis, const cairo_rectangle_t *box)
{
  g_autoptr (GArray) ticks = picture_axis_find_ticks (axis, 70 / box->width);
  double bottom = box->y + box->height;

  for (guint i = 0; i < ticks->len; i++)
    {
      const PictureTick *tick = &g_array_index (ticks, PictureTick, i);
      double x = box->x + tick->position * (box->width - 1);

      fill_line (cr, x, bottom, 1, TICK_LENGTH);
      draw_text (cr, &small_style, tick->text, x, bottom + TICK_LENGTH + 11, 0.5, 100);
    }

  draw_text (cr, &label_style, axis->label, box->x + box->width / 2,
             bottom + NUMBERS_HEIGHT + LABEL_HEIGHT / 2.0, 0.5, box->width + 2 * NUMBERS_WIDTH);
}

/* @side is −1 for the left of the box, and 1 for its right. */
static void
draw_vertical_axis (cairo_t *cr, const PictureAxis *axis, const cairo_rectangle_t *box, int side)
{
  g_autoptr (GArray) ticks = picture_axis_find_ticks (axis, (axis->scale ? 20 : 40) / box->height);
  double edge = side < 0 ? box->x : box->x + box->width;

  for (guint i = 0; i < ticks->len; i++)
    {
      const PictureTick *tick = &g_array_index (ticks, PictureTick, i);
      double y = box->y + (1 - tick->position) * (box->height - 1);

      fill_line (cr, edge, y, side * TICK_LENGTH, 1);
      draw_text (cr, &small_style, tick->text, edge + side * (TICK_LENGTH + 4), y, side < 0, 100);
    }

  cairo_save (cr);
  cairo_translate (cr, edge + side * (NUMBERS_WIDTH + LABEL_HEIGHT / 2.0),
                   round (box->y + box->height / 2));
  cairo_rotate (cr, -G_PI / 2);
  draw_text (cr, &label_style, axis->label, 0, 0, 0.5, box->height + 2 * NUMBERS_HEIGHT);
  cairo_restore (cr);
}

static void
draw_cells (cairo_t *cr, const Picture *picture, const cairo_rectangle_t *box)
{
  cairo_surface_t *image;

  if (picture->n_x == 0 || picture->n_y == 0)
    return;

  image = picture_colour_cells (picture, (int) box->width, (int) box->height);

  cairo_save (cr);
  cairo_rectangle (cr, box->x, box->y, box->width, box->height);
  cairo_translate (cr, box->x, box->y);
  cairo_scale (cr, box->width / MAX (cairo_image_surface_get_width (image), 1),
               box->height / MAX (cairo_image_surface_get_height (image), 1));
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_BILINEAR);
  cairo_fill (cr);
  cairo_restore (cr);

  cairo_surface_destroy (image);
}

static void
draw_colour_bar (cairo_t *cr, const PictureAxis *axis, const cairo_rectangle_t *box)
{
  float ramp[BAR_STEPS];
  const Picture bar = {
    .values = ramp,
    .n_x = 1,
    .n_y = BAR_STEPS,
    .y_stride = 1,
    .colour = { .end = BAR_STEPS - 1 },
  };

  for (gsize i = 0; i < BAR_STEPS; i++)
    ramp[i] = (float) i;

  draw_cells (cr, &bar, box);
  draw_vertical_axis (cr, axis, box, 1);
}

/* Finds the place of the cells, inside all that surrounds them. */
static cairo_rectangle_t
place_cells (const Picture *self, int width, int height)
{
  const double side = MARGIN + LABEL_HEIGHT + NUMBERS_WIDTH;
  cairo_rectangle_t box = {
    .x = side,
    .y = MARGIN + HEADING_HEIGHT,
    .width = MAX (width - 2 * side - BAR_GAP - BAR_WIDTH, 1),
    .height = MAX (height - 2 * MARGIN - HEADING_HEIGHT - NUMBERS_HEIGHT - LABEL_HEIGHT, 1),
  };

  if (self->square_cells && self->n_x > 0 && self->n_y > 0)
    {
      double cell = MIN (box.width / (double) self->n_x, box.height / (double) self->n_y);
      double used = MAX (round (cell * (double) self->n_x), 1);

      box.x += floor ((box.width - used) / 2);
      box.width = used;
      box.height = MAX (round (cell * (double) self->n_y), 1);
    }

  return box;
}

/* Draws the picture, with its white background, from the origin of @cr. */
void
picture_draw (const Picture *self, cairo_t *cr, int width, int height)
{
  const cairo_rectangle_t box = place_cells (self, width, height);
  const cairo_rectangle_t bar = { box.x + box.width + BAR_GAP, box.y, BAR_WIDTH, box.height };
  double heading_width = MAX (width - box.x - MARGIN, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_save (cr);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_clip (cr);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);

  /* A file is seen on other screens than this one, where subpixels would show as fringes. */
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options (cr, options);
  cairo_font_options_destroy (options);

  draw_text (cr, &title_style, self->title, box.x, MARGIN + 12, 0, heading_width);
  draw_text (cr, &small_style, self->subtitle, box.x, MARGIN + 38, 0, heading_width);
  draw_cells (cr, self, &box);
  draw_horizontal_axis (cr, &self->x, &box);
  draw_vertical_axis (cr, &self->y, &box, -1);
  draw_colour_bar (cr, &self->colour, &bar);
  cairo_restore (cr);
}

static cairo_status_t
append_bytes (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

/* Writes the picture as save_file() does: whole, or not at all. */
gboolean
picture_save_png (const Picture *self, int width, int height, const char *path, GError **error)
{
  g_autoptr (GByteArray) png = g_byte_array_new ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_t *cr = cairo_create (surface);
  cairo_status_t status;

  picture_draw (self, cr, width, height);
  status = cairo_status (cr);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream (surface, append_bytes, png);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  if (status != CAIRO_STATUS_SUCCESS)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("Cannot draw a picture of %d×%d pixels: %s"), width, height,
                   cairo_status_to_string (status));
      return FALSE;
    }

  return save_file (path, &(GOutputVector){ png->data, png->len }, 1, error);
}
