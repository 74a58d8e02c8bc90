/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "interpreter.h"

#include <glib/gi18n-lib.h>

#define CACHE_LINE 64
#define TILES_AHEAD 4
/* Smaller inputs are likely to be in the second cache already. */
#define MIN_PREFETCHED_BYTES ((gsize) 1 << 20)
#define TILES_BETWEEN_CHECKS 256

#define WHOLE_VECTORS(size) (((size) + SIMD_WIDEST - 1) / SIMD_WIDEST * SIMD_WIDEST)

static void
swap_loops (CoheriqKernelsLoops *loops, gsize n_inputs, guint outer)
{
  gsize length = loops->lengths[outer];

  loops->lengths[outer] = loops->lengths[outer + 1];
  loops->lengths[outer + 1] = length;

  for (gsize i = 0; i < n_inputs; i++)
    {
      gsize stride = loops->strides[i][outer];

      loops->strides[i][outer] = loops->strides[i][outer + 1];
      loops->strides[i][outer + 1] = stride;
    }
}

static void
arrange_loops (Call *self, gsize n_inputs)
{
  CoheriqKernelsLoops *loops = &self->loops;

  if (loops->n_loops == 1)
    {
      loops->lengths[loops->n_loops++] = 1;
      for (gsize i = 0; i < n_inputs; i++)
        loops->strides[i][1] = 0;
      swap_loops (loops, n_inputs, 0);
      loops->axis += loops->axis == 0;
    }

  while (loops->axis != COHERIQ_KERNELS_ALL_AXES && loops->axis < (int) loops->n_loops - 2)
    swap_loops (loops, n_inputs, (guint) loops->axis++);

  self->n_columns = loops->lengths[loops->n_loops - 1];
  self->n_rows = loops->lengths[loops->n_loops - 2];
  self->n_planes = 1;
  for (guint i = 0; i + 2 < loops->n_loops; i++)
    self->n_planes *= loops->lengths[i];
}

static void
plan_prefetching (Call *self)
{
  gboolean goes_down = self->loops.axis == (int) self->loops.n_loops - 2;

  self->rows_ahead = self->columns_ahead = 0;

  if (call_count_elements (self) < MIN_PREFETCHED_BYTES / self->program->value_size)
    return;

  if (goes_down || self->n_columns < self->capacity)
    self->rows_ahead = TILES_AHEAD * MAX (self->capacity / self->n_columns, 1);
  else
    self->columns_ahead = TILES_AHEAD * self->capacity;
}

static gboolean
take_scratch (Call *self, guint n_spare_buffers, GError **error)
{
  const Program *program = self->program;
  gsize n_threads = call_is_small (self) ? 1 : simd_pool_get_n_threads ();

  self->capacity = MIN (call_count_elements (self), TILE_BYTES / program->value_size);
  self->buffer_size = WHOLE_VECTORS (self->capacity * program->value_size) + SIMD_WIDEST;
  self->scratch_size = (program->n_slots + program->n_loads + n_spare_buffers) * self->buffer_size +
                       (gsize) program->n_numbers * SIMD_WIDEST +
                       WHOLE_VECTORS (program->n_nodes * sizeof (SimdValues));
  self->scratch = self->small_scratch;

  if (n_threads * self->scratch_size <= sizeof self->small_scratch)
    return TRUE;

  self->allocation = g_try_malloc (n_threads * self->scratch_size + SIMD_WIDEST);
  if (self->allocation == NULL)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                   _ ("There is not enough memory for an expression’s scratch space"));
      return FALSE;
    }

  self->scratch = (char *) self->allocation + -GPOINTER_TO_SIZE (self->allocation) % SIMD_WIDEST;
  return TRUE;
}

/* A reduction has spare buffers, and a map none. @self needs call_clear () even on failure. It is
 * not zeroed, which would take as long as a short call. The outputs are mapped last, so that a
 * failure leaves them alone. */
gboolean
call_begin (Call *self,
            CoheriqKernelsExpression *expression,
            CoheriqKernelsArray **inputs,
            gsize n_inputs,
            const double *numbers,
            CoheriqKernelsArray **outputs,
            int axis,
            guint n_spare_buffers,
            GError **error)
{
  self->n_inputs = self->n_outputs = 0;
  self->allocation = NULL;
  self->numbers = numbers;
  self->program = program_get (expression, error);
  if (self->program == NULL)
    return FALSE;

  coheriq_kernels_loops_init (&self->loops, inputs, n_inputs,
                              n_spare_buffers == 0 ? outputs[0] : NULL, axis);
  arrange_loops (self, n_inputs);
  if (!take_scratch (self, n_spare_buffers, error))
    return FALSE;

  plan_prefetching (self);
  self->cancellable = call_is_small (self) ? NULL : g_cancellable_get_current ();

  for (gsize i = 0; i < n_inputs; i++)
    {
      const gsize *strides = self->loops.strides[i] + self->loops.n_loops - 2;
      gsize size = simd_type_of (inputs[i])->size;
      Input *input = &self->inputs[self->n_inputs++];

      *input = (Input){ { 0 }, size, strides[0] * size, strides[1] * size };
      if (!simd_map_input (inputs[i], &input->mapping, error))
        return FALSE;
    }

  for (guint i = 0; i < self->program->n_results; i++)
    {
      self->outputs[self->n_outputs++] = (CoheriqKernelsMapping){ 0 };
      if (!simd_map_output (outputs[i], &self->outputs[i], error))
        return FALSE;
    }

  return TRUE;
}

void
call_clear (Call *self)
{
  while (self->n_outputs > 0)
    coheriq_kernels_mapping_clear (&self->outputs[--self->n_outputs]);
  while (self->n_inputs > 0)
    coheriq_kernels_mapping_clear (&self->inputs[--self->n_inputs].mapping);

  g_clear_pointer (&self->allocation, g_free);
}

void
interpreter_init (Interpreter *self, const Call *call, guint thread)
{
  const Program *program = call->program;
  char *next = call->scratch + thread * call->scratch_size;

  self->call = call;
  self->n_tiles = 0;
  self->plane = 0;
  self->values = (gpointer) next;
  next += WHOLE_VECTORS (program->n_nodes * sizeof (SimdValues));

  for (guint i = 0; i < program->n_numbers; i++, next += SIMD_WIDEST)
    {
      const Source *number = &program->numbers[i];

      number->type->loops->tiles->splat (next, call->numbers[number->index]);
      self->values[number->node] = (SimdValues){ next, 0 };
    }

  self->slots = next;
  self->load_buffers = self->slots + program->n_slots * call->buffer_size;
  self->spare = self->load_buffers + program->n_loads * call->buffer_size;

  for (guint i = 0; i < program->n_steps; i++)
    self->values[program->steps[i].node] =
        (SimdValues){ self->slots + program->steps[i].slot * call->buffer_size, G_MAXSIZE };
  for (gsize i = 0; i < call->n_inputs; i++)
    self->planes[i] = call->inputs[i].mapping.data;
  for (guint i = 0; i < program->n_loads; i++)
    self->held[i].from = NULL;
}

static void
enter_plane (Interpreter *self, gsize plane)
{
  const Call *call = self->call;

  self->plane = plane;
  for (gsize i = 0; i < call->n_inputs; i++)
    self->planes[i] = call->inputs[i].mapping.data;

  for (guint loop = call->loops.n_loops - 2; loop-- > 0; plane /= call->loops.lengths[loop])
    for (gsize i = 0; i < call->n_inputs; i++)
      self->planes[i] += plane % call->loops.lengths[loop] * call->loops.strides[i][loop] *
                         call->inputs[i].element_size;
}

static const char *
find_start (const Interpreter *self, gsize index, const Tile *tile)
{
  const Input *input = &self->call->inputs[index];

  return self->planes[index] + tile->row * input->row_step + tile->column * input->column_step;
}

static gboolean
is_dense (const Input *input, const Tile *tile)
{
  return input->column_step > 0 &&
         (tile->n_rows == 1 || input->row_step == tile->n_columns * input->element_size);
}

/* Real values that lie side by side are read where they are. Others are gathered. */
static void
load (Interpreter *self, guint i, const Tile *tile)
{
  const Source *source = &self->call->program->loads[i];
  const Input *input = &self->call->inputs[source->index];
  gsize size = source->type->size;
  const char *from = find_start (self, source->index, tile) + source->part * size;
  gboolean is_one = input->column_step == 0 && (tile->n_rows == 1 || input->row_step == 0);
  char *buffer = self->load_buffers + i * self->call->buffer_size;
  gsize n = is_one ? 1 : tile->n_rows * tile->n_columns;
  SimdGrid grid;

  if (input->element_size == size && is_dense (input, tile))
    {
      self->values[source->node] = (SimdValues){ from, G_MAXSIZE };
      return;
    }

  self->values[source->node] = (SimdValues){ buffer, is_one ? 0 : G_MAXSIZE };
  if (self->held[i].from == from && self->held[i].n == n)
    return;

  grid = (SimdGrid){ (gpointer) from, 1, n, 0, (guint) input->column_step / (guint) size };
  if (!is_one && !is_dense (input, tile))
    grid = (SimdGrid){ grid.data, tile->n_rows, tile->n_columns, input->row_step / size,
                       grid.column_step };

  source->type->loops->tiles->gather (buffer, &grid);
  self->held[i].from = from;
  self->held[i].n = n;
}

/* The cache lines of one input that a later tile will need. */
typedef struct
{
  guintptr next;
  guintptr end;
} Stream;

static gsize
find_streams (const Interpreter *self, const Tile *tile, Stream *streams)
{
  const Call *call = self->call;
  gsize n_streams = 0;

  for (gsize i = 0; i < call->n_inputs; i++)
    {
      const Input *input = &call->inputs[i];
      gsize ahead = call->rows_ahead * input->row_step + call->columns_ahead * input->column_step;
      guintptr start = (guintptr) find_start (self, i, tile) + ahead;

      if (ahead > 0 && is_dense (input, tile))
        streams[n_streams++] =
            (Stream){ start, start + tile->n_rows * tile->n_columns * input->element_size };
    }

  return n_streams;
}

/* Gives each node its values for @tile. Those of the last step go to @last_out, unless that is
 * NULL. Returns FALSE instead if the call is cancelled.
 *
 * Some of the next inputs are requested before each step, which keeps memory busy while it runs. */
gboolean
interpreter_compute (Interpreter *self, const Tile *tile, gpointer last_out)
{
  const Call *call = self->call;
  const Program *program = call->program;
  const SimdValues *values = self->values;
  gsize n = tile->n_rows * tile->n_columns;
  Stream streams[COHERIQ_KERNELS_MAX_INPUTS];
  gsize n_streams = 0;
  guint share = 0;

  if (++self->n_tiles % TILES_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (call->cancellable))
    return FALSE;

  if (tile->plane != self->plane)
    enter_plane (self, tile->plane);
  for (guint i = 0; i < program->n_loads; i++)
    load (self, i, tile);

  if (call->rows_ahead + call->columns_ahead > 0 && program->n_steps > 0)
    {
      n_streams = find_streams (self, tile, streams);
      share = (TILE_BYTES / CACHE_LINE - 1) / program->n_steps + 1;
    }

  for (guint i = 0; i < program->n_steps; i++)
    {
      const Step *step = &program->steps[i];
      gboolean is_last = i + 1 == program->n_steps;

      for (Stream *stream = streams; stream < streams + n_streams; stream++)
        for (guint k = 0; (k < share || is_last) && stream->next < stream->end; k++)
          {
            __builtin_prefetch (
                (gconstpointer) stream->next); /* NOLINT(performance-no-int-to-ptr) */
            stream->next += CACHE_LINE;
          }

      step->loop (is_last && last_out != NULL ? last_out : (gpointer) values[step->node].data,
                  &values[step->arguments[0]], &values[step->arguments[1]],
                  &values[step->arguments[2]], n);
    }

  return TRUE;
}
