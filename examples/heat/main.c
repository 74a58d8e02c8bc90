/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lets heat spread through a plate, and draws the result. The same program runs on threads, on a
 * GPU and on MPI ranks: that is for COHERIQ_KERNELS_ENGINE to say. */

#include "picture.h"
#include "plate.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <unistd.h>

#define WIDTH 900
#define HEIGHT 820
#define MAX_CELLS_DRAWN 1024
#define BAR_LENGTH 40

#define EXIT_USAGE 2

static int size = 512;
static int n_steps = 500;
static char *output;

/* clang-format off */
static const GOptionEntry entries[] = {
  { "size", 0, 0, G_OPTION_ARG_INT, &size, N_("Cells along an edge (default: 512)"), "N" },
  { "steps", 0, 0, G_OPTION_ARG_INT, &n_steps, N_("Steps in time (default: 500)"), "N" },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
    N_("Where to write the picture (default: heat.png)"), N_("PICTURE") },
  G_OPTION_ENTRY_NULL,
};
/* clang-format on */

static gboolean
parse_arguments (int argc, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  const char *summary = _ ("Lets heat spread through a plate, and draws it as a PNG picture.\n"
                           "COHERIQ_KERNELS_ENGINE picks the engine that computes it.");
  const char *mistake = NULL;

  g_option_context_set_summary (context, summary);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;

  if (argc > 1)
    mistake = _ ("It takes options only; name the picture with --output");
  else if (size < 1)
    mistake = _ ("The size must be at least 1");
  else if (n_steps < 0)
    mistake = _ ("The number of steps must not be negative");

  if (mistake != NULL)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, mistake);

  return mistake == NULL;
}

/* In a file or a launcher's pipe, where a line cannot be redrawn, the bar just grows. */
static void
show_progress (int length)
{
  g_autofree char *bar = g_strnfill (length, '#');
  const char *end = length == BAR_LENGTH ? "\n" : "";

  if (isatty (STDERR_FILENO))
    g_printerr ("\r[%-*s] %3d%%%s", BAR_LENGTH, bar, 100 * length / BAR_LENGTH, end);
  else
    g_printerr ("%s%s", length == 0 ? "[" : "#", length == BAR_LENGTH ? "] 100%\n" : "");
}

static gboolean
simulate (Plate *plate, gboolean is_root, double *seconds, GError **error)
{
  gint64 n_done = 0;

  *seconds = 0;
  for (int length = 0; length <= BAR_LENGTH; length++)
    {
      gint64 goal = (gint64) n_steps * length / BAR_LENGTH;
      gint64 start = g_get_monotonic_time ();

      if (goal > n_done && !plate_advance (plate, goal - n_done, error))
        return FALSE;

      *seconds += (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
      n_done = goal;
      if (is_root)
        show_progress (length);
    }

  return TRUE;
}

static gboolean
draw (const float *values, gsize n, double hottest, const char *path, GError **error)
{
  g_autofree char *subtitle =
      g_strdup_printf (_ ("%d × %d cells, after step %d"), size, size, n_steps);
  Picture picture = { .values = values, .n_x = n, .n_y = n, .x_stride = 1, .y_stride = n };

  picture.title = _ ("Heat in an insulated plate");
  picture.subtitle = subtitle;
  picture.square_cells = TRUE;
  picture.x = (PictureAxis){ .label = _ ("Column"), .end = size };
  picture.y = (PictureAxis){ .label = _ ("Row"), .end = size };
  picture.colour.label = _ ("Temperature (°C)");
  picture.colour.start = PLATE_ROOM_TEMPERATURE;
  picture.colour.end = MAX (hottest, PLATE_ROOM_TEMPERATURE + 1);

  return picture_save_png (&picture, WIDTH, HEIGHT, path, error);
}

static gboolean
run (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree float *values = NULL;
  g_auto (Plate) plate = { 0 };
  double means[2];
  double hottest[2];
  double seconds;
  gboolean is_root;
  gsize n;

  if (!coheriq_kernels_is_root (&is_root, error) || !plate_init (&plate, size, error) ||
      !plate_measure (&plate, &means[0], &hottest[0], error) ||
      !simulate (&plate, is_root, &seconds, error) ||
      !plate_measure (&plate, &means[1], &hottest[1], error) ||
      (values = plate_shrink (&plate, MAX_CELLS_DRAWN, &n, error)) == NULL)
    return FALSE;

  /* Where the engine spreads the job over several processes, one speaks for all. */
  if (!is_root)
    return TRUE;

  if (!draw (values, n, hottest[1], path, error))
    return FALSE;

  g_print (_ ("Plate:    %d × %d cells\n"), size, size);
  g_print (_ ("Steps:    %d\n"), n_steps);
  g_print (_ ("Mean:     %.3f °C, from %.3f °C\n"), means[1], means[0]);
  g_print (_ ("Hottest:  %.3f °C, from %.3f °C\n"), hottest[1], hottest[0]);
  g_print (_ ("Engine:   %s\n"), coheriq_active_engine ("kernels", NULL));
  g_print (_ ("Compute:  %.3f ms\n"), 1000 * seconds);
  g_print (_ ("Picture:  %s\n"), name);

  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  int status = EXIT_SUCCESS;

  (void) setlocale (LC_ALL, "");

  if (!parse_arguments (argc, argv, &error))
    {
      g_printerr (_ ("heat: %s\nTry “heat --help”.\n"), error->message);
      status = EXIT_USAGE;
    }
  else if (!run (output != NULL ? output : "heat.png", &error))
    {
      g_printerr ("heat: %s\n", error->message);
      status = EXIT_FAILURE;
    }

  g_free (output);
  return status;
}
