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

#include "array.h"
#include "meeting.h"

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
} Lease;

static Range
all_rows (CoheriqMpiArray *self)
{
  return (Range){ 0, coheriq_kernels_array_get_n_rows (&self->parent_instance) };
}

static gboolean
has_lease (CoheriqMpiArray *self, guint place, gboolean must_write)
{
  for (GSList *link = self->leases; link != NULL; link = link->next)
    {
      const Lease *lease = link->data;

      if (lease->place == place && (!must_write || lease->access != COHERIQ_KERNELS_ACCESS_READ))
        return TRUE;
    }

  return FALSE;
}

/* Keeps this rank's part of @data, which holds @rows. */
static void
store (CoheriqMpiArray *self, gconstpointer data, Range rows)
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
array_before_kernel (CoheriqMpiArray *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (has_lease (self, IN_MIRROR, TRUE))
    store (self, self->mirror, all_rows (self));
  if (has_lease (self, IN_LOCAL, TRUE))
    self->has_changed = TRUE;
}

/* Collective. Fills @target with the rows that this rank wants, which may be none. */
static void
fetch (CoheriqMpiArray *self, const char *name, gpointer target, Range rows, gboolean has_mirror)
{
  const Signature signature = { name, { &self->parent_instance } };
  g_autofree Range *wanted = g_new0 (Range, job.size);
  g_auto (CoheriqKernelsMapping) block = { 0 };
  gboolean is_wanted = FALSE;

  meet (&signature, &(Note){ .counts = { rows.first, rows.n, has_mirror } });

  self->may_be_mirrored = FALSE;
  for (int rank = 0; rank < job.size; rank++)
    {
      const guint64 *counts = meeting_get_note (rank)->counts;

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
array_after_writing (CoheriqMpiArray *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gboolean has_mirror = self->mirror != NULL;

  self->has_changed = TRUE;
  if (self->may_be_mirrored)
    fetch (self, "update_mapping", self->mirror, has_mirror ? all_rows (self) : (Range){ 0 },
           has_mirror);
}

static gboolean
lease_own_rows (CoheriqMpiArray *self, Lease *lease, GError **error)
{
  g_autoptr (GError) cause = NULL;

  /* While the mirror can be written, it is what holds this rank's rows. */
  if (has_lease (self, IN_MIRROR, TRUE))
    {
      lease->place = IN_MIRROR;
      lease->data = self->mirror + lease->rows.first * array_get_row_size (self->local);
      return TRUE;
    }

  if (!coheriq_kernels_array_map (self->local, lease->access, lease->rows.first - self->block.first,
                                  lease->rows.n, &lease->local, &cause))
    {
      if (job.size > 1)
        job_stop ("%s", cause->message);

      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  lease->place = IN_LOCAL;
  lease->data = lease->local.data;
  return TRUE;
}

static gboolean
lease_collectively (CoheriqMpiArray *self, Lease *lease, GError **error)
{
  gboolean is_whole = lease->rows.n == all_rows (self).n;
  gboolean is_fresh = !is_whole || self->mirror == NULL;
  gboolean needs_rows = lease->access != COHERIQ_KERNELS_ACCESS_OVERWRITE;
  g_autoptr (GError) cause = NULL;

  if (!job_enter ("map", error))
    return FALSE;

  lease->place = is_whole ? IN_MIRROR : IN_COPY;
  lease->data = is_fresh ? scratch_new (lease->rows.n * array_get_row_size (self->local), &cause)
                         : self->mirror;

  if (lease->data != NULL)
    {
      if (has_lease (self, IN_MIRROR, TRUE))
        store (self, self->mirror, all_rows (self));
      if (is_whole)
        self->mirror = lease->data;

      fetch (self, "map", lease->data, needs_rows ? lease->rows : (Range){ 0 },
             self->mirror != NULL);
    }
  else
    {
      meet_after_failure ("map", cause);
      g_propagate_error (error, g_steal_pointer (&cause));
    }

  job_leave ();
  return lease->data != NULL;
}

static gboolean
lease_rows (CoheriqMpiArray *self, Lease *lease, GError **error)
{
  gsize n_rows = all_rows (self).n;
  int holder = rank_holding (n_rows, lease->rows.first);
  gboolean has_one_holder = holder == rank_holding (n_rows, range_end (lease->rows) - 1);

  if (has_one_holder && holder == job.rank)
    return lease_own_rows (self, lease, error);

  if (lease->access == COHERIQ_KERNELS_ACCESS_OVERWRITE && lease->rows.n < n_rows)
    {
      lease->place = IN_COPY;
      lease->data = scratch_new (lease->rows.n * array_get_row_size (self->local), error);
      return lease->data != NULL;
    }

  if (!has_one_holder)
    return lease_collectively (self, lease, error);

  /* Their holder takes the same call for a mapping of its own rows, and would never send them. */
  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
               _ ("Rank %d cannot read %zu rows from row %zu, which rank %d alone holds. Map the "
                  "array’s local rows, or all its rows on every rank"),
               job.rank, (gsize) lease->rows.n, (gsize) lease->rows.first, holder);
  return FALSE;
}

gpointer
array_map_rows (CoheriqKernelsArray *array,
                CoheriqKernelsAccess access,
                gsize first_row,
                gsize n_rows,
                GError **error)
{
  CoheriqMpiArray *self = COHERIQ_MPI_ARRAY (array);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Lease lease = { .rows = { first_row, n_rows }, .access = access };

  if (!lease_rows (self, &lease, error))
    return NULL;

  self->leases = g_slist_prepend (self->leases, g_memdup2 (&lease, sizeof lease));
  return lease.data;
}

/* It never communicates, so ranks may end their mappings in any order, as garbage collectors do. */
void
array_unmap_rows (CoheriqKernelsArray *array,
                  CoheriqKernelsAccess access,
                  gsize first_row,
                  gsize n_rows,
                  gpointer data)
{
  CoheriqMpiArray *self = COHERIQ_MPI_ARRAY (array);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_autofree Lease *lease = NULL;

  for (GSList *link = self->leases; link != NULL && lease == NULL; link = link->next)
    {
      Lease *open = link->data;

      if (open->data == data && open->access == access && open->rows.n == n_rows)
        lease = open;
    }

  g_return_if_fail (lease != NULL);
  self->leases = g_slist_remove (self->leases, lease);

  if (access != COHERIQ_KERNELS_ACCESS_READ)
    {
      self->has_changed = TRUE;
      if (lease->place != IN_LOCAL)
        store (self, data, lease->rows);
      if (lease->place != IN_MIRROR && self->mirror != NULL)
        rows_copy (self->mirror, all_rows (self), data, lease->rows,
                   array_get_row_size (self->local));
    }

  if (lease->place == IN_LOCAL)
    coheriq_kernels_mapping_clear (&lease->local);
  else if (lease->place == IN_COPY)
    g_free (data);
  else if (!has_lease (self, IN_MIRROR, FALSE))
    g_clear_pointer (&self->mirror, g_free);
}
