/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "call.h"

/* A gathered array up to this size is kept until it changes. */
#define MAX_KEPT ((gsize) 4 << 20)

static gboolean
check_arguments (Call *self)
{
  Signature *signature = &self->signature;

  for (guint i = 0; i < N_INPUTS; i++)
    {
      g_auto (CoheriqKernelsMapping) mapping = { 0 };
      CoheriqKernelsArray *input = signature->inputs[i];

      if (input == NULL || array_is_split (input))
        continue;

      if (!coheriq_kernels_array_map_all (input, COHERIQ_KERNELS_ACCESS_READ, &mapping,
                                          &self->error))
        return FALSE;

      signature->contents =
          digest_bytes (signature->contents, mapping.data, array_get_size (input));
    }

  meet (signature, NULL);
  return TRUE;
}

static gboolean
take_block (Call *self,
            CoheriqKernelsArray *array,
            CoheriqKernelsAccess access,
            CoheriqKernelsMapping *mapping,
            CoheriqKernelsArray **result)
{
  Range block;

  if (array == NULL)
    return TRUE;

  if (array_is_split (array))
    {
      array_before_kernel (COHERIQ_MPI_ARRAY (array));
      *result = g_object_ref (COHERIQ_MPI_ARRAY (array)->local);
      return TRUE;
    }

  block = block_of (coheriq_kernels_array_get_n_rows (array), job.rank);
  if (block.n == coheriq_kernels_array_get_n_rows (array))
    *result = g_object_ref (array);
  else if (coheriq_kernels_array_map (array, access, block.first, block.n, mapping, &self->error))
    *result = array_new_view (array, mapping->data, block.n);

  return *result != NULL;
}

gboolean
call_begin (Call *self, CoheriqKernelsDomain *engine)
{
  const Signature *signature = &self->signature;

  self->next = COHERIQ_KERNELS_DOMAIN (
      coheriq_engine_get_next (COHERIQ_ENGINE (engine), G_OBJECT_TYPE (engine)));
  self->has_entered = job_enter (signature->name, &self->error);

  if (!self->has_entered || (job.is_checking && job.size > 1 && !check_arguments (self)))
    return FALSE;

  for (guint i = 0; i < N_INPUTS; i++)
    if (!take_block (self, signature->inputs[i], COHERIQ_KERNELS_ACCESS_READ, &self->mappings[i],
                     &self->in[i]))
      return FALSE;

  return take_block (self, signature->output, COHERIQ_KERNELS_ACCESS_WRITE,
                     &self->mappings[N_INPUTS], &self->out);
}

/* Returns an array of the next engine's, as large as all of @model. */
CoheriqKernelsArray *
call_create_like (Call *self, CoheriqKernelsArray *model)
{
  CoheriqKernelsArray *array = NULL;

  coheriq_kernels_domain_create_array (
      self->next, coheriq_kernels_array_get_dtype (model), coheriq_kernels_array_get_n_dims (model),
      coheriq_kernels_array_get_n_rows (model), coheriq_kernels_array_get_n_columns (model), &array,
      &self->error);

  return array;
}

/* A rank writes its own rows without telling the others, so they have to ask. */
static gboolean
is_stale_anywhere (Call *self, CoheriqMpiArray *split)
{
  meet (&self->signature, &(Note){ .counts = { split->gathered == NULL || split->has_changed } });

  for (int rank = 0; rank < job.size; rank++)
    if (meeting_get_note (rank)->counts[0])
      return TRUE;

  return FALSE;
}

/* Collective. Returns all of an input, as an array for `next` that lasts until call_end (). */
CoheriqKernelsArray *
call_gather (Call *self, guint input)
{
  CoheriqKernelsArray *array = self->signature.inputs[input];
  gsize n_rows = coheriq_kernels_array_get_n_rows (array);
  g_auto (CoheriqKernelsMapping) block = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  CoheriqKernelsArray *whole;
  CoheriqMpiArray *split;

  if (!array_is_split (array))
    return array;
  if (job.size == 1)
    return self->in[input];

  split = COHERIQ_MPI_ARRAY (array);
  whole = split->gathered != NULL ? g_object_ref (split->gathered) : call_create_like (self, array);
  self->gathered[input] = whole;
  if (whole == NULL || !is_stale_anywhere (self, split))
    return whole;

  array_map_or_stop (split->local, COHERIQ_KERNELS_ACCESS_READ, &block);
  array_map_or_stop (whole, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target);
  rows_copy (target.data, (Range){ 0, n_rows }, block.data, split->block,
             array_get_row_size (array));
  rows_share (target.data, n_rows, array_get_row_size (array));
  g_debug ("%s gathered %zu bytes", self->signature.name, array_get_size (array));

  split->has_changed = FALSE;
  if (array_get_size (array) <= MAX_KEPT)
    g_set_object (&split->gathered, whole);

  return whole;
}

static void
publish_output (Call *self)
{
  CoheriqKernelsArray *output = self->signature.output;
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  if (array_is_split (output))
    array_after_writing (COHERIQ_MPI_ARRAY (output));
  else if (job.size > 1 && coheriq_kernels_array_map_all (output, COHERIQ_KERNELS_ACCESS_WRITE,
                                                          &mapping, &self->error))
    {
      meet (&self->signature, NULL);
      rows_share (mapping.data, coheriq_kernels_array_get_n_rows (output),
                  array_get_row_size (output));
    }
}

gboolean
call_end (Call *self, GError **error)
{
  g_clear_object (&self->out);
  coheriq_kernels_mapping_clear (&self->mappings[N_INPUTS]);

  for (guint i = 0; i < N_INPUTS; i++)
    {
      g_clear_object (&self->in[i]);
      g_clear_object (&self->gathered[i]);
      coheriq_kernels_mapping_clear (&self->mappings[i]);
    }

  if (self->error == NULL && self->signature.output != NULL)
    publish_output (self);

  if (self->has_entered)
    {
      if (self->error != NULL)
        meet_after_failure (self->signature.name, self->error);
      job_leave ();
    }

  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, self->error);
  return FALSE;
}

void
add_up_notes (int n_ranks, double *first, double *second)
{
  long double sums[2] = { 0, 0 };

  for (int rank = 0; rank < n_ranks; rank++)
    for (guint i = 0; i < G_N_ELEMENTS (sums); i++)
      sums[i] += meeting_get_note (rank)->reals[i];

  *first = (double) sums[0];
  *second = (double) sums[1];
}
