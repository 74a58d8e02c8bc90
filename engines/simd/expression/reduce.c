/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reductions of a formula.
 *
 * The terms fall into groups with results of their own: all of them, those of one row, or those of
 * a strip of columns. A group's tiles are combined element by element, and folded at the end. Every
 * few tiles a sum joins a compensated total, so its error does not grow with its length. Where
 * there are few groups, each is cut into pieces for the threads. */

#include "interpreter.h"

#include <glib/gi18n-lib.h>

#define TILES_PER_CARRY 16
#define MAX_PIECES 256
/* The latest terms, their total and what that has lost, for each part of a complex number. */
#define BUFFERS_PER_PART 3

typedef enum
{
  GROUP_ALL,
  GROUP_ROW,
  GROUP_STRIP,
  /* Rows no longer than a tile, which are folded at once. */
  GROUP_SHORT_ROW,
} Grouping;

typedef struct
{
  Call call;
  const Result *result;
  const SimdTileLoops *loops;
  SimdFold fold;
  SimdOperationLoop combine;
  guint n_parts;

  Grouping grouping;
  gsize n_groups;
  gsize groups_per_task;
  /* Of each group: the elements, or a strip's rows. */
  gsize length;
  gsize n_pieces;
  gsize piece_length;
  /* For each piece, as many results as the output has. With one piece, this is the output. */
  char *partials;
  gsize n_results;
} ReduceJob;

typedef struct
{
  const ReduceJob *job;
  Interpreter interpreter;
  /* How many values the buffers hold, and how many tiles have gone into them. */
  gsize n;
  gsize n_tiles;
} Accumulator;

static char *
get_buffer (const Accumulator *self, guint part, guint which)
{
  return self->interpreter.spare +
         (gsize) (part * BUFFERS_PER_PART + which) * self->job->call.buffer_size;
}

static const SimdValues *
get_terms (const Accumulator *self, guint part)
{
  return &self->interpreter.values[part == 0 ? self->job->result->re : self->job->result->im];
}

static void
carry (Accumulator *self)
{
  for (guint part = 0; part < self->job->n_parts; part++)
    {
      if (self->n_tiles == TILES_PER_CARRY)
        memset (get_buffer (self, part, 1), 0, 2 * self->job->call.buffer_size);
      self->job->loops->carry (get_buffer (self, part, 1), get_buffer (self, part, 2),
                               get_buffer (self, part, 0), self->n);
    }
}

static void
begin_group (Accumulator *self, gsize n)
{
  static const double identities[] = { 0, -INFINITY, INFINITY };
  _Alignas(SIMD_WIDEST) char vector[SIMD_WIDEST];
  gsize lanes = SIMD_WIDEST / self->job->result->type->size;

  self->n = n;
  self->n_tiles = 0;
  self->job->loops->splat (vector, identities[self->job->fold]);

  for (guint part = 0; part < self->job->n_parts; part++)
    self->job->loops->store (get_buffer (self, part, 0), &(SimdValues){ vector, 0 }, NULL,
                             (n + lanes - 1) / lanes * lanes, false);
}

static gboolean
accumulate (Accumulator *self, const Tile *tile)
{
  if (!interpreter_compute (&self->interpreter, tile, NULL))
    return FALSE;

  for (guint part = 0; part < self->job->n_parts; part++)
    {
      char *buffer = get_buffer (self, part, 0);
      const SimdValues so_far = { buffer, G_MAXSIZE };

      self->job->combine (buffer, &so_far, get_terms (self, part), &so_far,
                          tile->n_rows * tile->n_columns);
    }

  if (++self->n_tiles % TILES_PER_CARRY == 0 && self->job->fold == SIMD_FOLD_SUM)
    carry (self);

  return TRUE;
}

static char *
find_result (const ReduceJob *job, gsize piece, gsize index, guint part)
{
  return job->partials +
         ((piece * job->n_results + index) * job->n_parts + part) * job->result->type->size;
}

/* Gives @n_results from number @index on: one for all the values, or one for each column. */
static void
end_group (Accumulator *self, gsize piece, gsize index, gsize n_results)
{
  const ReduceJob *job = self->job;
  gboolean has_total = job->fold == SIMD_FOLD_SUM && self->n_tiles++ >= TILES_PER_CARRY;

  if (has_total)
    carry (self);

  for (guint part = 0; part < job->n_parts; part++)
    {
      gpointer values = get_buffer (self, part, has_total ? 1 : 0);
      char *out = find_result (job, piece, index, part);

      if (job->grouping == GROUP_STRIP)
        job->loops->fold_columns (job->fold, &(SimdGrid){ values, self->n / n_results, n_results },
                                  out, job->n_parts);
      else
        job->loops->fold_rows (job->fold, &(SimdGrid){ values, 1, self->n }, out, job->n_parts);
    }
}

static gboolean
reduce_run (Accumulator *self, gsize group, gsize piece, gsize begin, gsize end)
{
  const Call *call = &self->job->call;
  Tile tile = call_find_tile (call, group * self->job->length + begin);

  begin_group (self, MIN (call->capacity, end - begin));

  for (; begin < end; call_advance_tile (call, &tile))
    {
      begin += call_size_tile (call, &tile, end - begin);
      if (!accumulate (self, &tile))
        return FALSE;
    }

  end_group (self, piece, group, 1);
  return TRUE;
}

static gsize
count_strips (const Call *call)
{
  return (call->n_columns - 1) / call->capacity + 1;
}

static gboolean
reduce_strip (Accumulator *self, gsize group, gsize piece, gsize begin, gsize end)
{
  const Call *call = &self->job->call;
  gsize column = group % count_strips (call) * call->capacity;
  Tile tile = { group / count_strips (call), begin, column,
                CLAMP (call->capacity / call->n_columns, 1, end - begin),
                MIN (call->capacity, call->n_columns - column) };

  begin_group (self, tile.n_rows * tile.n_columns);

  for (; tile.row < end; tile.row += tile.n_rows)
    {
      tile.n_rows = MIN (tile.n_rows, end - tile.row);
      if (!accumulate (self, &tile))
        return FALSE;
    }

  end_group (self, piece, tile.plane * call->n_columns + column, tile.n_columns);
  return TRUE;
}

static void
reduce_short_rows (Accumulator *self, gsize row, gsize end)
{
  const ReduceJob *job = self->job;
  Tile tile = call_find_tile (&job->call, row * job->length);

  for (; row < end; row += tile.n_rows, call_advance_tile (&job->call, &tile))
    {
      gsize n = call_size_tile (&job->call, &tile, (end - row) * job->length);

      if (!interpreter_compute (&self->interpreter, &tile, NULL))
        return;

      for (guint part = 0; part < job->n_parts; part++)
        {
          SimdGrid terms = { (gpointer) get_terms (self, part)->data, tile.n_rows, job->length };

          if (get_terms (self, part)->mask == 0)
            {
              terms.data = get_buffer (self, part, 0);
              job->loops->store (terms.data, get_terms (self, part), NULL, n, false);
            }
          job->loops->fold_rows (job->fold, &terms, find_result (job, 0, row, part), job->n_parts);
        }
    }
}

static void
reduce_task (gsize task, guint thread, gpointer data)
{
  const ReduceJob *job = data;
  gsize piece = task % job->n_pieces;
  gsize group = task / job->n_pieces * job->groups_per_task;
  gsize last = MIN (group + job->groups_per_task, job->n_groups);
  gsize begin = piece * job->piece_length;
  gsize end = MIN (begin + job->piece_length, job->length);
  Accumulator accumulator;

  accumulator.job = job;
  interpreter_init (&accumulator.interpreter, &job->call, thread);

  if (job->grouping == GROUP_SHORT_ROW)
    reduce_short_rows (&accumulator, group, last);
  else
    while (group < last && (job->grouping == GROUP_STRIP ? reduce_strip : reduce_run) (
                               &accumulator, group, piece, begin, end))
      group++;
}

static void
choose_groups (ReduceJob *job)
{
  const Call *call = &job->call;

  if (call->loops.axis == COHERIQ_KERNELS_ALL_AXES)
    {
      job->grouping = GROUP_ALL;
      job->n_groups = 1;
      job->length = call_count_elements (call);
    }
  else if (call->loops.axis == (int) call->loops.n_loops - 1)
    {
      job->grouping = call->n_columns <= call->capacity ? GROUP_SHORT_ROW : GROUP_ROW;
      job->n_groups = call->n_planes * call->n_rows;
      job->length = call->n_columns;
    }
  else
    {
      job->grouping = GROUP_STRIP;
      job->n_groups = call->n_planes * count_strips (call);
      job->length = call->n_rows;
    }
}

/* The cuts depend on the problem alone, so the number of threads changes no result. */
static SimdSplit
choose_tasks (ReduceJob *job)
{
  const Call *call = &job->call;
  SimdSplit split = simd_split (call_count_elements (call), call->program->work);
  gsize n_wanted = call_is_small (call) ? 1 : MIN (split.n_tasks, MAX_PIECES);
  gsize unit = job->grouping == GROUP_STRIP ? TILES_PER_CARRY : call->capacity;

  job->groups_per_task = (job->n_groups - 1) / n_wanted + 1;
  job->piece_length = ((job->length - 1) / MAX (n_wanted / job->n_groups, 1) / unit + 1) * unit;
  job->n_pieces = (job->length - 1) / job->piece_length + 1;

  split.n_tasks = ((job->n_groups - 1) / job->groups_per_task + 1) * job->n_pieces;
  return split;
}

static gboolean
run (ReduceJob *job, GError **error)
{
  SimdSplit split = choose_tasks (job);
  SimdGrid partials = { NULL, job->n_pieces, job->n_results * job->n_parts };
  g_autofree gpointer memory = NULL;

  job->partials = job->call.outputs[0].data;

  if (call_is_small (&job->call))
    {
      reduce_task (0, 0, job);
      return TRUE;
    }

  if (job->n_pieces > 1)
    job->partials = memory = g_try_malloc_n (partials.n_rows * partials.n_columns, sizeof (double));
  if (job->partials == NULL)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                   _ ("There is not enough memory for an expression’s scratch space"));
      return FALSE;
    }

  if (!simd_split_run (&split, reduce_task, job, job->call.cancellable, error))
    return FALSE;

  partials.data = memory;
  if (memory != NULL)
    job->loops->fold_columns (job->fold, &partials, job->call.outputs[0].data, 1);

  return TRUE;
}

static gboolean
simd_reduce (CoheriqKernelsDomain *self,
             CoheriqKernelsExpression *expression,
             CoheriqKernelsArray **inputs,
             gsize n_inputs,
             const double *numbers,
             gsize n_numbers,
             CoheriqKernelsReduction reduction,
             int axis,
             CoheriqKernelsArray *out,
             GError **error)
{
  static const char *const operations[] = { "add", "maximum", "minimum" };
  ReduceJob job;
  gboolean is_done = call_begin (&job.call, expression, inputs, n_inputs, numbers, &out, axis,
                                 2 * BUFFERS_PER_PART, error);

  if (is_done)
    {
      job.result = &job.call.program->results[0];
      job.loops = job.result->type->loops->tiles;
      job.fold = (SimdFold) reduction;
      job.combine = program_find_operation (job.result->type, operations[reduction]);
      job.n_parts = job.result->is_complex ? 2 : 1;
      job.n_results = coheriq_kernels_array_get_n_elements (out);
      choose_groups (&job);
      is_done = run (&job, error);
    }

  call_clear (&job.call);
  return is_done;
}

void
simd_install_reduce (CoheriqKernelsDomainClass *klass)
{
  klass->reduce = simd_reduce;
}
