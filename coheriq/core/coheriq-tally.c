/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An open-addressed hash table in one mapping. A row is claimed by swapping its key in, and nobody
 * waits for its labels, so a process that is killed at any point holds up no other. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-tally-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* It changes with the layout, and with the meaning of rows. */
#define MAGIC "Coheriq tally 1"

#define N_ROWS 16384
#define MAX_ROWS_USED (N_ROWS / 4 * 3)
#define TEXT_BYTES (2 << 20)

struct _CoheriqTally
{
  char magic[sizeof MAGIC];
  guint32 n_rows_used;
  gboolean has_overflowed;
  guint64 text_used;
  CoheriqTallyRow rows[N_ROWS];
  /* A row's labels are strings that are not empty, followed by an empty one. */
  char text[TEXT_BYTES];
};

static CoheriqTally *
fail (const char *path, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("Cannot keep the trace’s counters in “%s”: %s"), name, reason);
  return NULL;
}

static CoheriqTally *
map_file (int fd, const char *path, GError **error)
{
  void *memory = mmap (NULL, sizeof (CoheriqTally), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

  return memory != MAP_FAILED ? memory : fail (path, g_strerror (errno), error);
}

/* Makes a table for this process alone. A forked child gets a copy. */
CoheriqTally *
coheriq_tally_new_private (GError **error)
{
  void *memory = mmap (NULL, sizeof (CoheriqTally), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (memory != MAP_FAILED)
    return memory;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("There is no memory for the trace’s counters"));
  return NULL;
}

/* Makes a table in a new temporary file, which only this user can open. The caller removes it. */
CoheriqTally *
coheriq_tally_create (char **path, GError **error)
{
  g_autofree char *given = NULL;
  int fd = g_file_open_tmp ("coheriq-trace-XXXXXX", &given, error);
  CoheriqTally *self;
  int failure;

  if (fd < 0)
    return NULL;

  /* Writing to a hole of a mapped file would kill the writer if the disk were full. */
  failure = posix_fallocate (fd, 0, sizeof (CoheriqTally));
  self = failure == 0 ? map_file (fd, given, error) : fail (given, g_strerror (failure), error);
  close (fd);

  if (self == NULL)
    {
      unlink (given);
      return NULL;
    }

  memcpy (self->magic, MAGIC, sizeof MAGIC);
  *path = g_canonicalize_filename (given, NULL);
  return self;
}

/* Joins a table that coheriq_tally_create () made. */
CoheriqTally *
coheriq_tally_open (const char *path, GError **error)
{
  int fd = open (path, O_RDWR | O_CLOEXEC);
  char magic[sizeof MAGIC] = "";
  CoheriqTally *self;
  struct stat status;

  if (fd < 0)
    return fail (path, g_strerror (errno), error);

  if (fstat (fd, &status) == 0 && status.st_size == sizeof (CoheriqTally) &&
      read (fd, magic, sizeof magic) == sizeof magic && memcmp (magic, MAGIC, sizeof magic) == 0)
    self = map_file (fd, path, error);
  else
    self = fail (path, _ ("It was not made by this version of Coheriq"), error);

  close (fd);
  return self;
}

void
coheriq_tally_free (CoheriqTally *self)
{
  munmap (self, sizeof *self);
}

/* Empties a private table that no other thread is using. */
void
coheriq_tally_reset (CoheriqTally *self)
{
  /* Dropping the pages zeroes them without copying them. */
  if (madvise (self, sizeof *self, MADV_DONTNEED) != 0)
    memset (self, 0, sizeof *self);
}

/* FNV-1a, with the terminator, so that hashes of several strings can be chained through @seed. */
guint64
coheriq_tally_hash (guint64 seed, const char *text)
{
  guint64 hash = seed ^ G_GUINT64_CONSTANT (0xcbf29ce484222325);

  do
    hash = (hash ^ (guchar) *text) * G_GUINT64_CONSTANT (0x100000001b3);
  while (*text++ != '\0');

  return hash != 0 ? hash : 1;
}

/* Returns the row of @key, or else the empty one where it belongs. The table always has some. */
static CoheriqTallyRow *
probe (CoheriqTally *self, guint64 key, guint64 *found)
{
  for (guint64 i = key ^ (key >> 32);; i++)
    {
      CoheriqTallyRow *row = &self->rows[i % N_ROWS];

      *found = __atomic_load_n (&row->key, __ATOMIC_RELAXED);
      if (*found == key || *found == 0)
        return row;
    }
}

CoheriqTallyRow *
coheriq_tally_find (CoheriqTally *self, guint64 key)
{
  guint64 found;
  CoheriqTallyRow *row = probe (self, key, &found);

  return found == key ? row : NULL;
}

static CoheriqTallyRow *
overflow (CoheriqTally *self)
{
  __atomic_store_n (&self->has_overflowed, TRUE, __ATOMIC_RELAXED);
  return NULL;
}

/* Returns the row of @key, making it if need be; or NULL if the table is full. */
CoheriqTallyRow *
coheriq_tally_insert (
    CoheriqTally *self, guint64 key, guint64 parent, guint kind, const char *const *labels)
{
  CoheriqTallyRow *row;
  guint64 size = 1;
  guint64 offset;
  guint64 found;
  char *text;

  do
    {
      row = probe (self, key, &found);
      if (found == key)
        return row;
      if (__atomic_load_n (&self->n_rows_used, __ATOMIC_RELAXED) >= MAX_ROWS_USED)
        return overflow (self);
    }
  while (!__atomic_compare_exchange_n (&row->key, &found, key, FALSE, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED));

  __atomic_fetch_add (&self->n_rows_used, 1, __ATOMIC_RELAXED);

  for (gsize i = 0; labels[i] != NULL; i++)
    size += strlen (labels[i]) + 1;

  offset = __atomic_fetch_add (&self->text_used, size, __ATOMIC_RELAXED);
  if (offset + size > TEXT_BYTES)
    return overflow (self);

  for (text = self->text + offset; *labels != NULL; labels++)
    text = g_stpcpy (text, *labels) + 1;

  row->parent = parent;
  row->kind = kind;
  __atomic_store_n (&row->labels, (guint32) offset + 1, __ATOMIC_RELEASE);

  return row;
}

gboolean
coheriq_tally_is_half_full (CoheriqTally *self)
{
  return __atomic_load_n (&self->n_rows_used, __ATOMIC_RELAXED) > MAX_ROWS_USED / 2 ||
         __atomic_load_n (&self->text_used, __ATOMIC_RELAXED) > TEXT_BYTES / 2;
}

gboolean
coheriq_tally_has_overflowed (CoheriqTally *self)
{
  return __atomic_load_n (&self->has_overflowed, __ATOMIC_RELAXED);
}

/* A traced program that crashed may have written anything here. */
static GStrv
read_labels (const CoheriqTally *self, gsize offset)
{
  g_autoptr (GStrvBuilder) labels = g_strv_builder_new ();

  while (offset < TEXT_BYTES && self->text[offset] != '\0')
    {
      gsize length = strnlen (self->text + offset, TEXT_BYTES - offset);
      g_autofree char *label = g_utf8_make_valid (self->text + offset, (gssize) length);

      g_strv_builder_add (labels, label);
      offset += length + 1;
    }

  return g_strv_builder_end (labels);
}

static void
entry_clear (gpointer data)
{
  g_strfreev (((CoheriqTallyEntry *) data)->labels);
}

static int
compare_by_age (gconstpointer a, gconstpointer b)
{
  guint32 first = ((const CoheriqTallyEntry *) a)->row.labels;
  guint32 second = ((const CoheriqTallyEntry *) b)->row.labels;

  return (first > second) - (first < second);
}

/* Returns a CoheriqTallyEntry for each complete row, the oldest first. Others may still add. */
GArray *
coheriq_tally_read (CoheriqTally *self)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (CoheriqTallyEntry));

  g_array_set_clear_func (entries, entry_clear);

  for (guint i = 0; i < N_ROWS; i++)
    {
      const CoheriqTallyRow *row = &self->rows[i];
      guint32 labels = __atomic_load_n (&row->labels, __ATOMIC_ACQUIRE);
      CoheriqTallyEntry entry;

      if (labels == 0)
        continue;

      entry.row = (CoheriqTallyRow){ __atomic_load_n (&row->key, __ATOMIC_RELAXED),
                                     row->parent,
                                     row->kind,
                                     labels,
                                     __atomic_load_n (&row->count, __ATOMIC_RELAXED),
                                     __atomic_load_n (&row->amount, __ATOMIC_RELAXED) };
      entry.labels = read_labels (self, labels - 1);
      g_array_append_val (entries, entry);
    }

  g_array_sort (entries, compare_by_age);
  return entries;
}
