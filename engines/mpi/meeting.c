/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "meeting.h"
#include "array.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

/* How long a rank that has failed waits to learn whether all the others have too. */
#define PATIENCE (5 * G_TIME_SPAN_SECOND)
#define NAP (G_TIME_SPAN_MILLISECOND / 2)

#define TEXT_SIZE 1024
#define MAX_RANKS_SHOWN 8

typedef struct
{
  guint64 digest;
  Note note;
} Card;

static Card own_card;
static Card *cards;
static MPI_Request request;

/* Each step is one-to-one, so a difference in a single word always shows. */
static guint64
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

static guint64
digest_text (const char *text)
{
  return digest_bytes (0, text, strlen (text));
}

static guint64
digest_array (guint64 digest, CoheriqKernelsArray *array)
{
  if (array == NULL)
    return digest_word (digest, 0);

  digest = digest_word (digest, array_is_split (array));
  digest = digest_word (digest, coheriq_kernels_array_get_dtype (array));
  digest = digest_word (digest, coheriq_kernels_array_get_n_dims (array));
  digest = digest_word (digest, coheriq_kernels_array_get_n_rows (array));
  return digest_word (digest, coheriq_kernels_array_get_n_columns (array));
}

static guint64
digest_signature (const Signature *signature)
{
  guint64 digest = digest_array (digest_text (signature->name), signature->output);

  for (guint i = 0; i < N_INPUTS; i++)
    digest = digest_array (digest, signature->inputs[i]);

  digest = digest_bytes (digest, signature->reals, sizeof signature->reals);
  digest = digest_bytes (digest, signature->counts, sizeof signature->counts);
  return digest_word (digest, signature->contents);
}

static void
describe_array (GStrvBuilder *parts, const char *label, CoheriqKernelsArray *array)
{
  g_autoptr (GString) text = NULL;

  if (array == NULL)
    return;

  text = g_string_new (label);
  g_string_append_printf (text, "%zu", coheriq_kernels_array_get_n_rows (array));
  if (coheriq_kernels_array_get_n_dims (array) == 2)
    g_string_append_printf (text, "×%zu", coheriq_kernels_array_get_n_columns (array));
  g_string_append_printf (text, " %s%s",
                          coheriq_kernels_dtype_get_name (coheriq_kernels_array_get_dtype (array)),
                          array_is_split (array) ? "" : _ (" not split"));
  g_strv_builder_add (parts, text->str);
}

/* Returns text such as "axpb (100 float32, out=100 float32, 2, 0.5)". */
static char *
describe_signature (const Signature *signature)
{
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  g_auto (GStrv) list = NULL;
  g_autofree char *arguments = NULL;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < N_INPUTS; i++)
    describe_array (parts, "", signature->inputs[i]);
  describe_array (parts, "out=", signature->output);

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

static void
post (guint64 digest, const Note *note)
{
  if (cards == NULL)
    cards = g_new (Card, job.size);

  own_card = (Card){ digest, note != NULL ? *note : (Note){ .counts = { 0 } } };
  MPI_Iallgather (&own_card, sizeof (Card), MPI_BYTE, cards, sizeof (Card), MPI_BYTE, job.comm,
                  &request);
}

/* Waits without using the processor, which ranks that are still at work may need. */
static gboolean
doze_until (gint64 deadline)
{
  int is_done = FALSE;

  for (guint i = 1; !is_done && g_get_monotonic_time () < deadline; i++)
    {
      MPI_Test (&request, &is_done, MPI_STATUS_IGNORE);
      if (!is_done && i % 16 == 0)
        g_usleep (NAP);
    }

  return is_done;
}

static gboolean
all_agree (void)
{
  for (int rank = 0; rank < job.size; rank++)
    if (cards[rank].digest != own_card.digest)
      return FALSE;

  return TRUE;
}

static gboolean
is_first_of_its_kind (int rank)
{
  for (int earlier = 0; earlier < rank; earlier++)
    if (cards[earlier].digest == cards[rank].digest)
      return FALSE;

  return TRUE;
}

/* Every rank sees the same cards, so all come here together, and one can speak for them. */
G_NORETURN static void
stop_in_disagreement (const char *own_text)
{
  g_autofree char *texts = g_malloc_n (job.rank == 0 ? job.size : 0, TEXT_SIZE);
  g_autoptr (GString) report = g_string_new (_ ("the ranks are not making the same call:"));
  char text[TEXT_SIZE] = "";

  g_strlcpy (text, own_text, sizeof text);
  (void) fflush (NULL);
  MPI_Gather (text, TEXT_SIZE, MPI_CHAR, texts, TEXT_SIZE, MPI_CHAR, 0, job.comm);

  if (job.rank != 0)
    {
      g_usleep (PATIENCE);
      job_stop ("%s %s", report->str, own_text);
    }

  for (int rank = 0, n_shown = 0; rank < job.size && n_shown < MAX_RANKS_SHOWN; rank++)
    if (is_first_of_its_kind (rank))
      {
        g_autofree char *valid = g_utf8_make_valid (texts + (gsize) rank * TEXT_SIZE, -1);

        g_string_append (report, "\n  ");
        g_string_append_printf (report, _ ("rank %d: %s"), rank, valid);
        n_shown++;
      }

  job_stop ("%s", report->str);
}

/* The caller may compute, and start sends and receives, before meeting_end (). It must not wait. */
void
meeting_begin (const Signature *signature, const Note *note)
{
  if (job.size > 1)
    post (digest_signature (signature), note);
}

void
meeting_end (const Signature *signature)
{
  if (job.size == 1)
    return;

  /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): post () started it. */
  MPI_Wait (&request, MPI_STATUS_IGNORE);
  if (!all_agree ())
    stop_in_disagreement (describe_signature (signature));
}

/* Returns once every rank is known to be in the same call. */
void
meet (const Signature *signature, const Note *note)
{
  meeting_begin (signature, note);
  meeting_end (signature);
}

/* Gets what @rank brought to the latest meeting. A job of one rank holds no meetings. */
const Note *
meeting_get_note (int rank)
{
  return &cards[rank].note;
}

/* Returns only if every rank failed in the same way in the same call, which makes it an ordinary
 * error. No rank may be waiting for anything but a meeting with this one. */
void
meet_after_failure (const char *call, const GError *cause)
{
  g_autofree char *text = NULL;

  if (job.size == 1)
    return;

  text = g_strdup_printf (_ ("%s failed: %s"), call, cause->message);
  post (digest_word (digest_word (digest_text (call), job.n_calls), cause->code), NULL);

  if (!doze_until (g_get_monotonic_time () + PATIENCE))
    job_stop ("%s", text);
  if (!all_agree ())
    stop_in_disagreement (text);
}

/* A rank that succeeded waits for as long as the others work. One that failed waits only so that
 * ranks which fail alike can each print their error. */
void
meet_at_exit (const char *text, gboolean has_failed)
{
  post (digest_text ("exit"), NULL);

  if (!doze_until (has_failed ? g_get_monotonic_time () + PATIENCE : G_MAXINT64))
    job_stop ("%s", text);
  if (!all_agree ())
    stop_in_disagreement (text);
}
