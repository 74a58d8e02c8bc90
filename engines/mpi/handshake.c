/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "handshake.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

/* How long a rank that has failed waits to learn whether all the others have too. */
#define FAILURE_TIMEOUT (5 * G_TIME_SPAN_SECOND)
#define POLL_INTERVAL (G_TIME_SPAN_MILLISECOND / 2)

#define TEXT_SIZE 1024
#define MAX_RANKS_SHOWN 8

typedef struct
{
  guint64 digest;
  Payload payload;
} Message;

static Message sent;
static Message *received;
static MPI_Request request;

static void
post (guint64 digest, const Payload *payload)
{
  if (received == NULL)
    received = g_new (Message, job.size);

  job.n_handshakes++;
  sent = (Message){ digest, payload != NULL ? *payload : (Payload){ .counts = { 0 } } };
  MPI_Iallgather (&sent, sizeof (Message), MPI_BYTE, received, sizeof (Message), MPI_BYTE, job.comm,
                  &request);
}

/* Waits without using the processor, which ranks that are still at work may need. */
static gboolean
poll_until (gint64 deadline)
{
  int is_done = FALSE;

  for (guint i = 1; !is_done && g_get_monotonic_time () < deadline; i++)
    {
      MPI_Test (&request, &is_done, MPI_STATUS_IGNORE);
      if (!is_done && i % 16 == 0)
        g_usleep (POLL_INTERVAL);
    }

  return is_done;
}

static gboolean
all_agree (void)
{
  for (int rank = 0; rank < job.size; rank++)
    if (received[rank].digest != sent.digest)
      return FALSE;

  return TRUE;
}

static gboolean
is_first_of_its_kind (int rank)
{
  for (int earlier = 0; earlier < rank; earlier++)
    if (received[earlier].digest == received[rank].digest)
      return FALSE;

  return TRUE;
}

/* Every rank has received the same messages, so all come here together, and one can speak for them.
 */
G_NORETURN static void
stop_in_disagreement (const char *own_text, gboolean has_contents)
{
  g_autofree char *texts = g_malloc_n (job.rank == 0 ? job.size : 0, TEXT_SIZE);
  g_autoptr (GString) report = g_string_new (_ ("the ranks are not making the same call:"));
  char text[TEXT_SIZE] = "";

  g_strlcpy (text, own_text, sizeof text);
  (void) fflush (NULL);
  MPI_Gather (text, TEXT_SIZE, MPI_CHAR, texts, TEXT_SIZE, MPI_CHAR, 0, job.comm);

  if (job.rank != 0)
    {
      g_usleep (FAILURE_TIMEOUT);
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

  if (has_contents)
    g_string_append_printf (
        report, "\n%s",
        _ ("An input that is not split, such as a NumPy array, must be the same "
           "on every rank. Give the kernel the split array, not its local rows"));

  job_stop ("%s", report->str);
}

/* The caller may compute, and start sends and receives, before handshake_end (). It must not wait.
 */
void
handshake_begin (const Signature *signature, const Payload *payload)
{
  if (job.size > 1)
    post (digest_signature (signature), payload);
}

void
handshake_end (const Signature *signature)
{
  if (job.size == 1)
    return;

  /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): post () started it. */
  MPI_Wait (&request, MPI_STATUS_IGNORE);
  if (!all_agree ())
    stop_in_disagreement (describe_signature (signature), signature->contents != 0);
}

/* Returns once every rank is known to be in the same call. */
void
handshake (const Signature *signature, const Payload *payload)
{
  handshake_begin (signature, payload);
  handshake_end (signature);
}

/* Gets what @rank brought to the latest handshake. A job of one rank holds no handshakes. */
const Payload *
handshake_get_payload (int rank)
{
  return &received[rank].payload;
}

/* Returns only if every rank failed in the same way in the same call, which makes it an ordinary
 * error. No rank may be waiting for anything but a handshake with this one. */
void
handshake_after_failure (const char *call, const GError *cause)
{
  g_autofree char *text = NULL;

  if (job.size == 1)
    return;

  text = g_strdup_printf (_ ("%s failed: %s"), call, cause->message);
  post (digest_word (digest_word (digest_text (call), job.n_calls), cause->code), NULL);

  if (!poll_until (g_get_monotonic_time () + FAILURE_TIMEOUT))
    job_stop ("%s", text);
  if (!all_agree ())
    stop_in_disagreement (text, FALSE);
}

/* A rank that succeeded waits for as long as the others work. One that failed waits only so that
 * ranks which fail alike can each print their error. */
void
handshake_at_exit (const char *text, gboolean has_failed)
{
  post (digest_text ("exit"), NULL);

  if (!poll_until (has_failed ? g_get_monotonic_time () + FAILURE_TIMEOUT : G_MAXINT64))
    job_stop ("%s", text);
  if (!all_agree ())
    stop_in_disagreement (text, FALSE);
}
