/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides which calls a recording keeps, and holds their bytes to the limit as they are written.
 * docs/recording.md states the rules. All processes share the counters, and take no lock. */

#include "config.h"

#include "coheriq-sampling-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/resource.h>
#include <unistd.h>

/* The sample has each of a group's first calls, and then the Nth with a chance of this over N. */
#define SAMPLE_DENSITY 8

static guint64
get_used (const CoheriqTallyRow *row)
{
  return __atomic_load_n (&row->count, __ATOMIC_RELAXED);
}

static gboolean
is_below (CoheriqTally *tally, CoheriqSpoolCounter counter, guint factor)
{
  const CoheriqTallyRow *row = coheriq_tally_find (tally, counter);

  return get_used (row) / factor < row->amount;
}

/* Hashing draws from no generator that the program could notice, and follows no loop's period. */
static gboolean
is_drawn (guint64 number)
{
  guint64 hash = number * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  hash = (hash ^ hash >> 32) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
  return (hash ^ hash >> 32) % number < SAMPLE_DENSITY;
}

static void
use_sample_pool (CoheriqTally *tally, CoheriqPermit *permit)
{
  permit->pool = coheriq_tally_find (tally, COHERIQ_SPOOL_SAMPLE_BYTES);
  /* Most of it is saved for the groups that have no call yet. */
  permit->ceiling = permit->pool->amount / (permit->is_first ? 1 : COHERIQ_SAMPLE_FACTOR);
}

/* Tells whether to store the @number-th call of a group, counting from 1. @size is what it is
 * thought to take, or zero if its hook does not store its data. */
gboolean
coheriq_sampling_admit (CoheriqTally *tally, guint64 number, guint64 size, CoheriqPermit *permit)
{
  CoheriqTallyRow *bytes = coheriq_tally_find (tally, COHERIQ_SPOOL_BYTES);

  *permit = (CoheriqPermit){ 0, bytes, bytes->amount, number == 1 };

  if (!is_below (tally, COHERIQ_SPOOL_CALLS, 1) ||
      !is_below (tally, COHERIQ_SPOOL_NANOSECONDS, 1) || get_used (bytes) + size > bytes->amount)
    {
      use_sample_pool (tally, permit);

      if (permit->is_first ? !is_below (tally, COHERIQ_SPOOL_STORING, 2)
                           : !is_drawn (number) || !is_below (tally, COHERIQ_SPOOL_CALLS, 2) ||
                                 !is_below (tally, COHERIQ_SPOOL_NANOSECONDS, 2) ||
                                 get_used (permit->pool) + size > permit->ceiling)
        return FALSE;
    }

  permit->serial = __atomic_fetch_add (&coheriq_tally_find (tally, COHERIQ_SPOOL_CALLS)->count, 1,
                                       __ATOMIC_RELAXED);
  return TRUE;
}

G_DECLARE_FINAL_TYPE (
    CoheriqSpoolStream, coheriq_spool_stream, COHERIQ, SPOOL_STREAM, GOutputStream)

struct _CoheriqSpoolStream
{
  GOutputStream parent_instance;
  CoheriqTally *tally;
  CoheriqPermit *permit;
  int fd;
  /* What the pool has been charged, and the most that this process may write to a file. */
  guint64 paid;
  guint64 max_file_size;
};

G_DEFINE_FINAL_TYPE (CoheriqSpoolStream, coheriq_spool_stream, G_TYPE_OUTPUT_STREAM)

/* Takes the bytes of a call that is given up off its pool. */
void
coheriq_sampling_refund (GOutputStream *stream)
{
  CoheriqSpoolStream *self = COHERIQ_SPOOL_STREAM (stream);

  __atomic_fetch_sub (&self->permit->pool->count, self->paid, __ATOMIC_RELAXED);
  self->paid = 0;
}

static gboolean
pay (CoheriqSpoolStream *self, guint64 n_bytes)
{
  self->paid += n_bytes;
  return __atomic_add_fetch (&self->permit->pool->count, n_bytes, __ATOMIC_RELAXED) <=
         self->permit->ceiling;
}

static gssize
fail_with_errno (int number, GError **error)
{
  g_set_error (error, G_IO_ERROR, (int) g_io_error_from_errno (number),
               _ ("Cannot write to the temporary folder: %s"), g_strerror (number));
  return -1;
}

static gssize
write_bytes (
    GOutputStream *stream, const void *data, gsize size, GCancellable *cancellable, GError **error)
{
  CoheriqSpoolStream *self = COHERIQ_SPOOL_STREAM (stream);
  guint64 total = self->paid + size;
  gssize n_written;

  /* Going past it would send the program SIGXFSZ. */
  if (total > self->max_file_size)
    return fail_with_errno (EFBIG, error);

  /* A call may be larger than it looked. Then it counts as part of the sample. */
  if (!pay (self, size))
    {
      coheriq_sampling_refund (stream);
      use_sample_pool (self->tally, self->permit);
      if (!pay (self, total))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                       _ ("Its arguments do not fit in the recording. Raise --max-size"));
          return -1;
        }
    }

  for (gsize done = 0; done < size; done += (gsize) n_written)
    if ((n_written = TEMP_FAILURE_RETRY (write (self->fd, (char *) data + done, size - done))) < 0)
      return fail_with_errno (errno, error);

  return (gssize) size;
}

static gboolean
close_file (GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  return close (COHERIQ_SPOOL_STREAM (stream)->fd) == 0 || fail_with_errno (errno, error) == 0;
}

static void
coheriq_spool_stream_class_init (CoheriqSpoolStreamClass *klass)
{
  klass->parent_class.write_fn = write_bytes;
  klass->parent_class.close_fn = close_file;
}

static void
coheriq_spool_stream_init (CoheriqSpoolStream *self)
{
}

/* Returns a stream to a new file, which fails when @permit's pool is used up. */
GOutputStream *
coheriq_sampling_open (CoheriqTally *tally, CoheriqPermit *permit, const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  struct rlimit limit = { RLIM_INFINITY };
  CoheriqSpoolStream *self;

  if (fd < 0)
    {
      fail_with_errno (errno, error);
      return NULL;
    }

  getrlimit (RLIMIT_FSIZE, &limit);
  self = g_object_new (coheriq_spool_stream_get_type (), NULL);
  self->tally = tally;
  self->permit = permit;
  self->fd = fd;
  self->max_file_size = limit.rlim_cur;

  return G_OUTPUT_STREAM (self);
}
