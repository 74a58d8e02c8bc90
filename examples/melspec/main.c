/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws the log-mel spectrogram of an audio file. It names no engine: that is for
 * COHERIQ_KERNELS_ENGINE to do. */

#include "mel.h"
#include "save.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <locale.h>

#define WIDTH 1400
#define HEIGHT 640

#define EXIT_USAGE 2

typedef struct
{
  MelOptions mel;
  GStrv files;
  char *picture;
  char *values;
} Arguments;

static void
arguments_clear (Arguments *self)
{
  g_strfreev (self->files);
  g_free (self->picture);
  g_free (self->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static char *
name_picture_after (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  char *extension = strrchr (name, '.');

  if (extension != NULL && extension != name)
    *extension = '\0';

  return g_strconcat (name, ".mel.png", NULL);
}

static gboolean
parse_arguments (Arguments *self, int argc, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->picture,
      N_ ("Where to write the picture (default: NAME.mel.png)"), N_ ("PICTURE") },
    { "values", 0, 0, G_OPTION_ARG_FILENAME, &self->values,
      N_ ("Also write the levels in dB, frames × bands, in NumPy’s format"), N_ ("FILE.npy") },
    { "window", 0, 0, G_OPTION_ARG_INT, &self->mel.window,
      N_ ("Samples in a frame (default: 2048)"), "N" },
    { "hop", 0, 0, G_OPTION_ARG_INT, &self->mel.hop,
      N_ ("Samples from one frame to the next (default: 512)"), "N" },
    { "bands", 0, 0, G_OPTION_ARG_INT, &self->mel.bands, N_ ("Mel bands (default: 128)"), "N" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL,
      N_ ("FILE [PICTURE]") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  guint n_files;

  g_option_context_set_summary (
      context, _ ("Draws the log-mel spectrogram of an audio file as a PNG picture.\n"
                  "COHERIQ_KERNELS_ENGINE picks the engine that computes it."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;

  n_files = self->files != NULL ? g_strv_length (self->files) : 0;
  if (n_files == 0 || n_files + (self->picture != NULL) > 2)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("Give one audio file, and at most one picture"));
      return FALSE;
    }

  if (self->picture == NULL)
    self->picture = n_files == 2 ? g_strdup (self->files[1]) : name_picture_after (self->files[0]);

  return mel_options_check (&self->mel, error);
}

static gboolean
is_same_file (const char *a, const char *b)
{
  g_autofree char *a_path = g_canonicalize_filename (a, NULL);
  g_autofree char *b_path = g_canonicalize_filename (b, NULL);
  GStatBuf a_status;
  GStatBuf b_status;

  if (g_stat (a, &a_status) != 0 || g_stat (b, &b_status) != 0)
    return g_str_equal (a_path, b_path);

  return a_status.st_dev == b_status.st_dev && a_status.st_ino == b_status.st_ino;
}

static gboolean
check_distinct (const char *output, const char *other, GError **error)
{
  g_autofree char *name = NULL;

  if (output == NULL || !is_same_file (output, other))
    return TRUE;

  name = g_filename_display_name (other);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
               _ ("An output would overwrite “%s”. Give it a name of its own."), name);
  return FALSE;
}

static void
warn_of_damage (const Audio *audio, const char *path)
{
  g_autofree char *name = g_filename_display_name (path);

  if (audio->is_incomplete)
    g_printerr (_ ("melspec: Part of “%s” could not be read. %s\n"), name, audio->loss);

  if (audio->n_invalid > 0)
    g_printerr (g_dngettext (GETTEXT_PACKAGE,
                             "melspec: “%s” has %zu sample that is no usable number. "
                             "It counts as silence.\n",
                             "melspec: “%s” has %zu samples that are no usable numbers. "
                             "They count as silence.\n",
                             audio->n_invalid),
                name, audio->n_invalid);
}

static gboolean
write_results (const Arguments *arguments, const Audio *audio, const Mel *mel, GError **error)
{
  double duration = (double) audio->n_samples / audio->rate;
  g_autofree char *title = g_filename_display_basename (arguments->files[0]);
  g_autofree char *picture_name = g_filename_display_name (arguments->picture);
  g_autofree char *subtitle = g_strdup_printf (
      _ ("Log-mel spectrogram · %.2f s at %d Hz · window %d, hop %d, bands %d"), duration,
      audio->rate, mel->options.window, mel->options.hop, mel->options.bands);
  Picture picture = mel_get_picture (mel);

  picture.title = title;
  picture.subtitle = subtitle;

  if (!picture_save_png (&picture, WIDTH, HEIGHT, arguments->picture, error))
    return FALSE;

  if (arguments->values != NULL &&
      !save_npy (arguments->values, mel->levels, picture.n_x, picture.n_y, error))
    return FALSE;

  g_print (_ ("Audio:    %.2f s at %d Hz\n"), duration, audio->rate);
  g_print (_ ("Levels:   %zu × %zu (frames × bands)\n"), picture.n_x, picture.n_y);
  g_print (_ ("Engine:   %s\n"), coheriq_active_engine ("kernels", NULL));
  g_print (_ ("Compute:  %.3f ms\n"), 1000 * mel->seconds);
  g_print (_ ("Picture:  %s\n"), picture_name);

  return TRUE;
}

static gboolean
run (const Arguments *arguments, GError **error)
{
  const char *input = arguments->files[0];
  g_autoptr (Audio) audio = audio_read (input, error);
  g_autoptr (Mel) mel = NULL;
  gboolean is_root;

  if (audio == NULL || !check_distinct (arguments->picture, input, error) ||
      !check_distinct (arguments->values, input, error) ||
      !check_distinct (arguments->values, arguments->picture, error))
    return FALSE;

  mel = mel_compute (audio, &arguments->mel, error);
  if (mel == NULL || !coheriq_kernels_is_root (&is_root, error))
    return FALSE;

  /* Where the engine spreads the job over several processes, one speaks for all. */
  if (!is_root)
    return TRUE;

  warn_of_damage (audio, input);

  return write_results (arguments, audio, mel, error);
}

int
main (int argc, char **argv)
{
  g_auto (Arguments) arguments = { .mel = MEL_OPTIONS_INIT };
  g_autoptr (GError) error = NULL;

  (void) setlocale (LC_ALL, "");

  if (!parse_arguments (&arguments, argc, argv, &error))
    {
      g_printerr (_ ("melspec: %s\nTry “melspec --help”.\n"), error->message);
      return EXIT_USAGE;
    }

  if (!run (&arguments, &error))
    {
      g_printerr ("melspec: %s\n", error->message);
      return EXIT_FAILURE;
    }

  return EXIT_SUCCESS;
}
