/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mapping is of one of four kinds, which every rank can tell from the range alone:
 *
 * - the rank's own rows map the local array, and send nothing;
 * - all rows map the mirror, collectively;
 * - other rows to overwrite map scratch space, of which each rank keeps its own rows;
 * - other rows to read map a copy, collectively, if no one rank holds them all.
 *
 * With several ranks, none holds all of a split array, since one row is never split. That is what
 * keeps the first two kinds apart. */

#include "mapping.h"
#include "handshake.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint8 *data;
  Range rows;
  CoheriqKernelsAccess access;
  enum
  {
    IN_LOCAL,
    IN_MIRROR,
    IN_COPY
  } place;
  CoheriqKernelsMapping local;
} OpenMapping;

static Range
all_rows (Split *self)
{
  return (Range){ 0, coheriq_kernels_array_get_n_rows (self->array) };
}

static gboolean
has_mapping (Split *self, guint place, gboolean must_write)
{
  for (GSList *link = self->mappings; link != NULL; link = link->next)
    {
      const OpenMapping *mapping = link->data;

      if (mapping->place == place &&
          (!must_write || mapping->access != COHERIQ_KERNELS_ACCESS_READ))
        return TRUE;
    }

  return FALSE;
}

/* Keeps this rank's part of @data, which holds @rows. */
static void
store (Split *self, gconstpointer data, Range rows)
{
  g_auto (CoheriqKernelsMapping) target = { 0 };
  g_autoptr (GError) error = NULL;
  Range own = range_intersect (rows, self->block);

  if (own.n == 0)
    return;

  if (!coheriq_kernels_array_map (self->local, COHERIQ_KERNELS_ACCESS_OVERWRITE,
                                  own.first - self->block.first, own.n, &target, &error))
    job_stop ("%s", error->message);

  rows_copy (target.data, own, data, rows, array_get_row_size (self->local));
  self->has_changed = TRUE;
}

/* Takes in what has been written through mappings that are still open. */
void
split_before_kernel (Split *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (has_mapping (self, IN_MIRROR, TRUE))
    store (self, self->mirror, all_rows (self));
  if (has_mapping (self, IN_LOCAL, TRUE))
    self->has_changed = TRUE;
}

/* Collective. Fills @target with the rows that this rank wants, which may be none. */
static void
fetch (Split *self, const char *name, gpointer target, Range rows, gboolean has_mirror)
{
  const Signature signature = { name, { self->array } };
  g_autofree Range *wanted = g_new0 (Range, job.size);
  g_auto (CoheriqKernelsMapping) block = { 0 };
  gboolean is_wanted = FALSE;

  handshake (&signature, &(Payload){ .counts = { rows.first, rows.n, has_mirror } });

  self->may_be_mirrored = FALSE;
  for (int rank = 0; rank < job.size; rank++)
    {
      const guint64 *counts = handshake_get_payload (rank)->counts;

      wanted[rank] = (Range){ counts[0], counts[1] };
      is_wanted |= counts[1] > 0;
      self->may_be_mirrored |= counts[2] != 0;
    }

  if (!is_wanted)
    return;

  array_map_or_stop (self->local, COHERIQ_KERNELS_ACCESS_READ, &block);
  rows_fetch (target, wanted, block.data, all_rows (self).n, array_get_row_size (self->local));
}

/* Collective. A kernel's result shows in open mappings of the whole array, as it does under any
 * engine. Only an array that has had such a mapping pays for finding out whether there are any. */
void
split_after_writing (Split *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gboolean has_mirror = self->mirror != NULL;

  self->has_changed = TRUE;
  if (self->may_be_mirrored)
    fetch (self, "update_mapping", self->mirror, has_mirror ? all_rows (self) : (Range){ 0 },
           has_mirror);
}

static gboolean
map_own_rows (Split *self, OpenMapping *mapping, GError **error)
{
  g_autoptr (GError) cause = NULL;

  /* While the mirror can be written, it is what holds this rank's rows. */
  if (has_mapping (self, IN_MIRROR, TRUE))
    {
      mapping->place = IN_MIRROR;
      mapping->data = self->mirror + mapping->rows.first * array_get_row_size (self->local);
      return TRUE;
    }

  if (!coheriq_kernels_array_map (self->local, mapping->access,
                                  mapping->rows.first - self->block.first, mapping->rows.n,
                                  &mapping->local, &cause))
    {
      if (job.size > 1)
        job_stop ("%s", cause->message);

      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  mapping->place = IN_LOCAL;
  mapping->data = mapping->local.data;
  return TRUE;
}

static gboolean
map_collectively (Split *self, OpenMapping *mapping, GError **error)
{
  gboolean is_whole = mapping->rows.n == all_rows (self).n;
  gboolean is_fresh = !is_whole || self->mirror == NULL;
  gboolean needs_rows = mapping->access != COHERIQ_KERNELS_ACCESS_OVERWRITE;
  g_autoptr (GError) cause = NULL;

  if (!job_enter ("map", error))
    return FALSE;

  mapping->place = is_whole ? IN_MIRROR : IN_COPY;
  mapping->data = is_fresh
                      ? scratch_new (mapping->rows.n * array_get_row_size (self->local), &cause)
                      : self->mirror;

  if (mapping->data != NULL)
    {
      if (has_mapping (self, IN_MIRROR, TRUE))
        store (self, self->mirror, all_rows (self));
      if (is_whole)
        self->mirror = mapping->data;

      fetch (self, "map", mapping->data, needs_rows ? mapping->rows : (Range){ 0 },
             self->mirror != NULL);
    }
  else
    {
      handshake_after_failure ("map", cause);
      g_propagate_error (error, g_steal_pointer (&cause));
    }

  job_leave ();
  return mapping->data != NULL;
}

static gboolean
choose_and_map (Split *self, OpenMapping *mapping, GError **error)
{
  gsize n_rows = all_rows (self).n;
  int holder = rank_holding (n_rows, mapping->rows.first);
  gboolean has_one_holder = holder == rank_holding (n_rows, range_end (mapping->rows) - 1);

  if (has_one_holder && holder == job.rank)
    return map_own_rows (self, mapping, error);

  if (mapping->access == COHERIQ_KERNELS_ACCESS_OVERWRITE && mapping->rows.n < n_rows)
    {
      mapping->place = IN_COPY;
      mapping->data = scratch_new (mapping->rows.n * array_get_row_size (self->local), error);
      return mapping->data != NULL;
    }

  if (!has_one_holder)
    return map_collectively (self, mapping, error);

  /* Their holder takes the same call for a mapping of its own rows, and would never send them. */
  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
               _ ("Rank %d cannot read %zu rows from row %zu, which rank %d alone holds. Map the "
                  "array’s local rows, or all its rows on every rank"),
               job.rank, (gsize) mapping->rows.n, (gsize) mapping->rows.first, holder);
  return FALSE;
}

gpointer
split_map (Split *self, CoheriqKernelsAccess access, Range rows, GError **error)
{
  G_GNUC_UNUSED g_autoptr (CancellationMask) mask = job_mask_cancellation ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  OpenMapping mapping = { .rows = rows, .access = access };

  if (!choose_and_map (self, &mapping, error))
    return NULL;

  self->mappings = g_slist_prepend (self->mappings, g_memdup2 (&mapping, sizeof mapping));
  return mapping.data;
}

/* It never communicates, so ranks may end their mappings in any order, as garbage collectors do. */
void
split_unmap (Split *self, CoheriqKernelsAccess access, Range rows, gpointer data)
{
  G_GNUC_UNUSED g_autoptr (CancellationMask) mask = job_mask_cancellation ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_autofree OpenMapping *mapping = NULL;

  for (GSList *link = self->mappings; link != NULL && mapping == NULL; link = link->next)
    {
      OpenMapping *open = link->data;

      if (open->data == data && open->access == access && open->rows.n == rows.n)
        mapping = open;
    }

  g_return_if_fail (mapping != NULL);
  self->mappings = g_slist_remove (self->mappings, mapping);

  if (access != COHERIQ_KERNELS_ACCESS_READ)
    {
      self->has_changed = TRUE;
      if (mapping->place != IN_LOCAL)
        store (self, data, mapping->rows);
      if (mapping->place != IN_MIRROR && self->mirror != NULL)
        rows_copy (self->mirror, all_rows (self), data, mapping->rows,
                   array_get_row_size (self->local));
    }

  if (mapping->place == IN_LOCAL)
    coheriq_kernels_mapping_clear (&mapping->local);
  else if (mapping->place == IN_COPY)
    g_free (data);
  else if (!has_mapping (self, IN_MIRROR, FALSE))
    g_clear_pointer (&self->mirror, g_free);
}
