/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The potential. The blocks of points pass around a ring, and each rank keeps those that it needs.
 *
 * The next engine sums over all pairs within a set, not between two sets. Giving it two blocks at a
 * time would repeat the pairs within each, and double the work. So the points are dealt into q²
 * groups, for a prime q, which are taken as the points of an affine plane. Two of those lie on
 * exactly one of its q² + q lines, and one lies on q + 1. Hence
 *
 *   potential (all) = Σ potential (line) − q · Σ potential (group).
 *
 * The ranks share out the lines and the groups. The work is 1 + (q + 1)/q² times that of one sum.
 */

#include "call.h"

#include <math.h>

/* A larger order repeats less work, but makes for smaller calls, which cost more for each pair. */
#define POINTS_PER_GROUP 128
#define MAX_USUAL_ORDER 31
#define MIN_LINES_PER_RANK 8
#define MAX_TRIES 4

#define ABSENT G_MAXSIZE

typedef struct
{
  Call *call;
  gsize n_points;
  gsize order;
  gsize n_groups;
  /* Point i is member i div q² of group i mod q², which parts neighbours. */
  gsize max_members;
  /* By group: its first row in `kept`, or ABSENT. */
  gsize *places;
  /* For the points and for the weights: the groups that this rank needs, and those of one set. */
  guint8 *kept[2];
  guint8 *chosen[2];
  guint n_arrays;
} Plane;

static void
plane_clear (Plane *self)
{
  g_free (self->places);
  for (guint i = 0; i < self->n_arrays; i++)
    {
      g_free (self->kept[i]);
      g_free (self->chosen[i]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plane, plane_clear)

static gsize
next_prime (gsize n)
{
  gsize divisor = 2;

  while (divisor * divisor <= n)
    if (n % divisor++ == 0)
      {
        n++;
        divisor = 2;
      }

  return n;
}

static gsize
choose_order (gsize n_points)
{
  double usual = MIN (sqrt ((double) n_points / POINTS_PER_GROUP), MAX_USUAL_ORDER);
  double for_balance = sqrt (MIN ((double) MIN_LINES_PER_RANK * job.size, (double) n_points / 16));

  return next_prime ((gsize) MAX (2, MAX (usual, for_balance)));
}

/* The sets are numbered: the lines by slope, with the upright ones last, and then the groups. */
static gsize
count_lines (const Plane *self)
{
  return self->n_groups + self->order;
}

static gsize
count_groups_in (const Plane *self, gsize set)
{
  return set < count_lines (self) ? self->order : 1;
}

static gsize
get_group (const Plane *self, gsize set, gsize i)
{
  gsize q = self->order;

  g_assert (q >= 2);

  if (set < self->n_groups)
    return i * q + (set / q * i + set) % q;
  if (set < count_lines (self))
    return (set - self->n_groups) * q + i;

  return set - count_lines (self);
}

static gboolean
make_room (Plane *self)
{
  gsize n_rows = 0;

  self->places = g_new (gsize, self->n_groups);
  for (gsize group = 0; group < self->n_groups; group++)
    self->places[group] = ABSENT;

  for (gsize set = job.rank; set < count_lines (self) + self->n_groups; set += job.size)
    for (gsize i = 0; i < count_groups_in (self, set); i++)
      if (self->places[get_group (self, set, i)] == ABSENT)
        {
          self->places[get_group (self, set, i)] = n_rows;
          n_rows += self->max_members;
        }

  for (guint i = 0; i < self->n_arrays; i++)
    {
      gsize row_size = array_get_row_size (self->call->in[i]);

      self->kept[i] = scratch_new (n_rows * row_size, &self->call->error);
      if (self->kept[i] != NULL)
        self->chosen[i] =
            scratch_new (self->order * self->max_members * row_size, &self->call->error);
      if (self->chosen[i] == NULL)
        return FALSE;
    }

  return TRUE;
}

static void
keep_rows (Plane *self, guint8 *kept, const guint8 *block, Range rows, gsize row_size)
{
  for (gsize row = rows.first; row < range_end (rows); row++, block += row_size)
    if (self->places[row % self->n_groups] != ABSENT)
      memcpy (kept + (self->places[row % self->n_groups] + row / self->n_groups) * row_size, block,
              row_size);
}

/* Collective. A rank sorts through each block while it passes that block on. */
static gboolean
pass_around (Plane *self, guint input)
{
  Call *call = self->call;
  gsize row_size = array_get_row_size (call->in[input]);
  gsize max_size = block_of (self->n_points, 0).n * row_size;
  g_autofree guint8 *buffers = scratch_new (2 * max_size, &call->error);
  g_auto (CoheriqKernelsMapping) own = { 0 };
  const guint8 *block;

  if (buffers == NULL || !coheriq_kernels_array_map_all (
                             call->in[input], COHERIQ_KERNELS_ACCESS_READ, &own, &call->error))
    return FALSE;

  handshake (&call->signature, NULL);
  block = own.data;

  for (int step = 0; step < job.size; step++)
    {
      Range rows = block_of (self->n_points, (job.rank + job.size - step) % job.size);
      Range coming = block_of (self->n_points, (job.rank + job.size - step - 1) % job.size);
      guint8 *spare = buffers + step % 2 * max_size;
      Transfers transfers = { 0 };

      if (step < job.size - 1)
        {
          transfers_receive (&transfers, spare, coming.n * row_size,
                             (job.rank + job.size - 1) % job.size);
          transfers_send (&transfers, block, rows.n * row_size, (job.rank + 1) % job.size);
        }

      keep_rows (self, self->kept[input], block, rows, row_size);
      transfers_finish (&transfers);
      block = spare;
    }

  return TRUE;
}

static CoheriqKernelsArray *
assemble (Plane *self, gsize set, guint input)
{
  gsize row_size = array_get_row_size (self->call->in[input]);
  gsize n_rows = 0;

  for (gsize i = 0; i < count_groups_in (self, set); i++)
    {
      gsize group = get_group (self, set, i);
      gsize n_members = (self->n_points + self->n_groups - 1 - group) / self->n_groups;

      memcpy (self->chosen[input] + n_rows * row_size,
              self->kept[input] + self->places[group] * row_size, n_members * row_size);
      n_rows += n_members;
    }

  return array_new_view (self->call->in[input], self->chosen[input], n_rows);
}

/* Gives this rank's part of the result, the sum of its lines' sizes, and its largest group's. */
static gboolean
sum_own_sets (Plane *self, Payload *payload)
{
  long double total = 0;

  for (gsize set = job.rank; set < count_lines (self) + self->n_groups; set += job.size)
    {
      g_autoptr (CoheriqKernelsArray) points = assemble (self, set, 0);
      g_autoptr (CoheriqKernelsArray) weights = self->n_arrays > 1 ? assemble (self, set, 1) : NULL;
      double part;

      if (!coheriq_kernels_domain_potential (self->call->next, points, weights, &part,
                                             &self->call->error))
        return FALSE;

      if (set < count_lines (self))
        {
          total += part;
          payload->reals[1] += fabs (part);
        }
      else
        {
          total -= (long double) self->order * part;
          payload->reals[2] = fmax (payload->reals[2], fabs (part));
        }
    }

  payload->reals[0] = (double) total;
  return TRUE;
}

/* Returns whether the result will not do. A pair that outweighs the rest, and falls within one
 * group, is added q + 1 times and taken away q times, and so is its rounding error. */
static gboolean
try_order (Call *call, gsize n_points, gsize order, double *result)
{
  g_auto (Plane) plane = {
    .call = call,
    .n_points = n_points,
    .order = order,
    .n_groups = order * order,
    .max_members = (n_points - 1) / (order * order) + 1,
    .n_arrays = call->in[1] != NULL ? 2 : 1,
  };
  Payload payload = { 0 };
  double size_of_lines;

  if (!make_room (&plane) || !pass_around (&plane, 0) ||
      (plane.n_arrays > 1 && !pass_around (&plane, 1)) || !sum_own_sets (&plane, &payload))
    return FALSE;

  handshake (&call->signature, &payload);
  add_up_payloads (job.size, result, &size_of_lines);

  for (int rank = 0; rank < job.size; rank++)
    if (2 * (double) (order + 1) * handshake_get_payload (rank)->reals[2] > size_of_lines)
      return TRUE;

  return FALSE;
}

gboolean
distribute_potential (CoheriqKernelsDomain *self,
                      CoheriqKernelsArray *points,
                      CoheriqKernelsArray *weights,
                      double *result,
                      GError **error)
{
  Call call = { { "potential", { points, weights } } };
  gsize n_points = coheriq_kernels_array_get_n_rows (points);
  gsize order = choose_order (n_points);

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size == 1)
    coheriq_kernels_domain_potential (call.next, call.in[0], call.in[1], result, &call.error);
  else
    for (guint i = 0; i < MAX_TRIES && try_order (&call, n_points, order, result); i++)
      order = next_prime (order + 1);

  return call_end (&call, error);
}
