/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "signature.h"

#include <glib/gi18n-lib.h>

#define N_SAMPLES 256
#define LARGE_PRIME G_GUINT64_CONSTANT (11400714819323198549)

/* With several ranks, none holds all of a split array. */
static gboolean
is_split (CoheriqKernelsArray *array)
{
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  return n_rows < coheriq_kernels_array_get_n_rows (array);
}

/* Each step is one-to-one, so a difference in a single word always shows. */
guint64
digest_word (guint64 digest, guint64 word)
{
  digest = (digest ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + 1;

  return digest ^ (digest >> 32);
}

guint64
digest_bytes (guint64 digest, gconstpointer data, gsize size)
{
  for (gsize at = 0; at < size; at += sizeof (guint64))
    {
      guint64 word = 0;

      memcpy (&word, (const guint8 *) data + at, MIN (sizeof word, size - at));
      digest = digest_word (digest, word);
    }

  return digest_word (digest, size);
}

/* Reads at most N_SAMPLES elements. The stride is a prime, so that the places share no
 * pattern with the array's rows. */
guint64
digest_sample (guint64 digest, gconstpointer data, gsize n_elements, gsize element_size)
{
  gsize stride = n_elements <= N_SAMPLES ? 1 : LARGE_PRIME % n_elements;
  gsize place = n_elements - 1;

  for (gsize i = 0; i < MIN (n_elements, N_SAMPLES); i++)
    {
      digest = digest_bytes (digest, (const guint8 *) data + place * element_size, element_size);
      place += stride;
      if (place >= n_elements)
        place -= n_elements;
    }

  return digest;
}

guint64
digest_text (const char *text)
{
  return digest_bytes (0, text, strlen (text));
}

static guint64
digest_array (guint64 digest, CoheriqKernelsArray *array)
{
  digest = digest_word (digest, is_split (array));
  digest = digest_word (digest, coheriq_kernels_array_get_dtype (array));
  for (guint axis = 0; axis < coheriq_kernels_array_get_rank (array); axis++)
    digest = digest_word (digest, coheriq_kernels_array_get_length (array, axis));

  return digest_word (digest, coheriq_kernels_array_get_rank (array));
}

guint64
digest_signature (const Signature *signature)
{
  guint64 digest = digest_text (signature->name);

  for (guint i = 0; i < N_OUTPUTS && signature->outputs[i] != NULL; i++)
    digest = digest_array (digest, signature->outputs[i]);
  for (guint i = 0; i < N_INPUTS && signature->inputs[i] != NULL; i++)
    digest = digest_array (digest, signature->inputs[i]);

  digest = digest_bytes (digest, signature->reals, sizeof signature->reals);
  digest = digest_bytes (digest, signature->counts, sizeof signature->counts);
  return digest_word (digest, signature->contents);
}

static void
describe_array (GStrvBuilder *parts, const char *label, CoheriqKernelsArray *array)
{
  g_autoptr (GString) text = NULL;

  text = g_string_new (label);
  g_string_append_printf (text, "%zu", coheriq_kernels_array_get_n_rows (array));
  for (guint axis = 1; axis < coheriq_kernels_array_get_rank (array); axis++)
    g_string_append_printf (text, "×%zu", coheriq_kernels_array_get_length (array, axis));
  g_string_append_printf (text, " %s%s",
                          coheriq_kernels_dtype_get_name (coheriq_kernels_array_get_dtype (array)),
                          is_split (array) ? "" : _ (" not split"));
  g_strv_builder_add (parts, text->str);
}

/* Returns text such as "axpb (100 float32, out=100 float32, 2, 0.5)". */
char *
describe_signature (const Signature *signature)
{
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  g_auto (GStrv) list = NULL;
  g_autofree char *arguments = NULL;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < N_INPUTS && signature->inputs[i] != NULL; i++)
    describe_array (parts, "", signature->inputs[i]);
  for (guint i = 0; i < N_OUTPUTS && signature->outputs[i] != NULL; i++)
    describe_array (parts, "out=", signature->outputs[i]);

  for (guint i = 0; i < signature->n_reals; i++)
    g_strv_builder_add (parts, g_ascii_dtostr (number, sizeof number, signature->reals[i]));
  for (guint i = 0; i < signature->n_counts; i++)
    {
      g_snprintf (number, sizeof number, "%" G_GUINT64_FORMAT, signature->counts[i]);
      g_strv_builder_add (parts, number);
    }

  list = g_strv_builder_end (parts);
  arguments = g_strjoinv (", ", list);

  if (signature->contents == 0)
    return g_strdup_printf ("%s (%s)", signature->name, arguments);

  g_snprintf (number, sizeof number, "%016" G_GINT64_MODIFIER "x", signature->contents);
  return g_strdup_printf (_ ("%s (%s), where the arrays that are not split have the checksum %s"),
                          signature->name, arguments, number);
}
