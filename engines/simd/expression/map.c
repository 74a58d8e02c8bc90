/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element-wise pass of a formula. Memory sees each input read and each output written once. */

#include "interpreter.h"

typedef struct
{
  Call call;
  SimdSplit split;
  /* For each output, whether it is written past the caches. */
  gboolean streams[COHERIQ_KERNELS_MAX_OUTPUTS];
  /* Whether the last step can write the one output itself. */
  gboolean is_direct;
} MapJob;

static gsize
get_element_size (const Result *result)
{
  return (gsize) result->type->size << result->is_complex;
}

static gboolean
is_input (const Call *call, gconstpointer data)
{
  for (gsize i = 0; i < call->n_inputs; i++)
    if (call->inputs[i].mapping.data == data)
      return TRUE;

  return FALSE;
}

static void
choose_stores (MapJob *job, CoheriqKernelsArray **inputs)
{
  const Call *call = &job->call;
  const Program *program = call->program;
  gsize n_bytes = 0;

  for (gsize i = 0; !call_is_small (call) && i < call->n_inputs; i++)
    n_bytes += coheriq_kernels_array_get_n_elements (inputs[i]) * call->inputs[i].element_size;
  for (guint i = 0; i < program->n_results; i++)
    n_bytes += call_count_elements (call) * get_element_size (&program->results[i]);

  /* Streaming pays only when most cache lines are written whole. */
  for (guint i = 0; i < program->n_results; i++)
    job->streams[i] = n_bytes > simd_cache_size && call->n_columns >= call->capacity &&
                      !is_input (call, call->outputs[i].data);

  job->is_direct = program->n_results == 1 && !program->results[0].is_complex && !job->streams[0] &&
                   program->n_steps > 0 &&
                   program->steps[program->n_steps - 1].node == program->results[0].re;
}

/* A result that is an input's own memory must be read before any output overwrites it. */
static void
keep_inputs (Interpreter *interpreter, gsize n)
{
  const Call *call = interpreter->call;

  for (guint i = 0; i < call->program->n_loads; i++)
    {
      const Source *source = &call->program->loads[i];
      SimdValues *values = &interpreter->values[source->node];
      char *buffer = interpreter->load_buffers + i * call->buffer_size;
      gboolean is_result = FALSE;

      for (guint j = 0; j < call->program->n_results; j++)
        is_result |= call->program->results[j].re == source->node ||
                     call->program->results[j].im == source->node;

      if (is_result && values->data != buffer)
        {
          values->data = memcpy (buffer, values->data, n * source->type->size);
          interpreter->held[i].from = NULL;
        }
    }
}

static void
store_results (const MapJob *job, Interpreter *interpreter, gsize first, gsize n)
{
  const Program *program = job->call.program;

  if (program->n_results > 1)
    keep_inputs (interpreter, n);

  for (guint i = 0; i < program->n_results; i++)
    {
      const Result *result = &program->results[i];

      result->type->loops->tiles->store (
          (char *) job->call.outputs[i].data + first * get_element_size (result),
          &interpreter->values[result->re],
          result->is_complex ? &interpreter->values[result->im] : NULL, n, job->streams[i]);
    }
}

static void
map_range (const MapJob *job, guint thread, gsize first, gsize end)
{
  const Call *call = &job->call;
  gsize size = get_element_size (&call->program->results[0]);
  Tile tile = call_find_tile (call, first);
  Interpreter interpreter;

  interpreter_init (&interpreter, call, thread);

  while (first < end)
    {
      char *out = (char *) call->outputs[0].data + first * size;
      gsize n = end - first;

      /* A piece of a long row ends where the output's next vector starts. */
      if (n > call->capacity && call->n_columns > call->capacity)
        n = call->capacity - (guint) (GPOINTER_TO_SIZE (out) % SIMD_WIDEST) / (guint) size;
      n = call_size_tile (call, &tile, n);

      if (!interpreter_compute (&interpreter, &tile, job->is_direct ? out : NULL))
        break;
      if (!job->is_direct)
        store_results (job, &interpreter, first, n);

      first += n;
      call_advance_tile (call, &tile);
    }
}

static void
map_task (gsize task, guint thread, gpointer data)
{
  const MapJob *job = data;

  map_range (job, thread, simd_split_get_begin (&job->split, task),
             simd_split_get_end (&job->split, task));
  job->call.program->results[0].type->loops->tiles->finish ();
}

static gboolean
simd_map (CoheriqKernelsDomain *self,
          CoheriqKernelsExpression *expression,
          CoheriqKernelsArray **inputs,
          gsize n_inputs,
          const double *numbers,
          gsize n_numbers,
          CoheriqKernelsArray **outputs,
          gsize n_outputs,
          GError **error)
{
  MapJob job;
  gboolean is_done = call_begin (&job.call, expression, inputs, n_inputs, numbers, outputs,
                                 COHERIQ_KERNELS_ALL_AXES, 0, error);

  if (is_done)
    {
      gsize n = call_count_elements (&job.call);

      choose_stores (&job, inputs);

      if (call_is_small (&job.call))
        map_range (&job, 0, 0, n);
      else
        {
          job.split = simd_split (n, job.call.program->work);
          is_done = simd_split_run (&job.split, map_task, &job, job.call.cancellable, error);
        }
    }

  call_clear (&job.call);
  return is_done;
}

void
simd_install_map (CoheriqKernelsDomainClass *klass)
{
  klass->map = simd_map;
}
