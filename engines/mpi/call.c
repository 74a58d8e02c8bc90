/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "call.h"

/* A gathered array up to this size is kept until it changes. */
#define MAX_KEPT ((gsize) 4 << 20)

/* Adds the inputs that every rank holds whole to the signature. A sample is taken only of host
 * memory, since any other array would have to be fetched for it. */
static gboolean
digest_inputs (Call *self)
{
  Signature *signature = &self->signature;

  for (guint i = 0; i < N_INPUTS && signature->inputs[i] != NULL; i++)
    {
      g_auto (CoheriqKernelsMapping) mapping = { 0 };
      CoheriqKernelsArray *input = signature->inputs[i];

      if (array_is_split (input) ||
          (job.checking == CHECK_SAMPLES && !array_is_host_memory (input)))
        continue;

      if (!coheriq_kernels_array_map_all (input, COHERIQ_KERNELS_ACCESS_READ, &mapping,
                                          &self->error))
        return FALSE;

      if (job.checking == CHECK_ALL)
        signature->contents =
            digest_bytes (signature->contents, mapping.data, array_get_size (input));
      else
        signature->contents = digest_sample (
            signature->contents, mapping.data, coheriq_kernels_array_get_n_elements (input),
            coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (input)));
    }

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

  if (array_is_split (array))
    {
      split_before_kernel (array_get_split (array));
      *result = g_object_ref (array_get_split (array)->local);
      array_copy_lengths (*result, array);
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

  if (!self->has_entered)
    return FALSE;

  self->mask = job_mask_cancellation ();
  self->n_earlier_handshakes = job.n_handshakes;

  if (job.size > 1 && job.checking != CHECK_NOTHING && !digest_inputs (self))
    return FALSE;
  if (job.checking == CHECK_ALL)
    handshake (signature, NULL);

  for (guint i = 0; i < N_INPUTS && signature->inputs[i] != NULL; i++)
    if (!take_block (self, signature->inputs[i], COHERIQ_KERNELS_ACCESS_READ, &self->mappings[i],
                     &self->in[i]))
      return FALSE;

  for (guint i = 0; i < N_OUTPUTS && signature->outputs[i] != NULL; i++)
    if (!take_block (self, signature->outputs[i], COHERIQ_KERNELS_ACCESS_WRITE,
                     &self->mappings[N_INPUTS + i], &self->out[i]))
      return FALSE;

  return TRUE;
}

/* Returns an array of the next engine's, as large as all of @model. */
CoheriqKernelsArray *
call_create_like (Call *self, CoheriqKernelsArray *model)
{
  CoheriqKernelsArray *array = NULL;

  if (coheriq_kernels_domain_create_array (
          self->next, coheriq_kernels_array_get_dtype (model),
          coheriq_kernels_array_get_n_dims (model), coheriq_kernels_array_get_n_rows (model),
          coheriq_kernels_array_get_n_columns (model), &array, &self->error))
    array_copy_lengths (array, model);

  return array;
}

/* A rank writes its own rows without telling the others, so they have to ask. */
static gboolean
is_stale_anywhere (Call *self, Split *split)
{
  handshake (&self->signature,
             &(Payload){ .counts = { split->gathered == NULL || split->has_changed } });

  for (int rank = 0; rank < job.size; rank++)
    if (handshake_get_payload (rank)->counts[0])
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
  Split *split;

  if (!array_is_split (array))
    return array;
  if (job.size == 1)
    return self->in[input];

  split = array_get_split (array);
  whole = split->gathered != NULL ? g_object_ref (split->gathered) : call_create_like (self, array);
  self->gathered[input] = whole;
  if (whole == NULL)
    return NULL;

  array_copy_lengths (whole, array);
  if (!is_stale_anywhere (self, split))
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

/* For work that is not distributed: @result is all of the output, the same on every rank. */
void
call_keep_own_rows (Call *self, CoheriqKernelsArray *result)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  Range own = block_of (coheriq_kernels_array_get_n_rows (result), job.rank);

  if (own.n > 0 &&
      coheriq_kernels_array_map (result, COHERIQ_KERNELS_ACCESS_READ, own.first, own.n, &source,
                                 &self->error) &&
      coheriq_kernels_array_map_all (self->out[0], COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                     &self->error))
    memcpy (target.data, source.data, array_get_size (self->out[0]));
}

static void
publish_output (Call *self, CoheriqKernelsArray *output)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  if (array_is_split (output))
    split_after_writing (array_get_split (output));
  else if (job.size > 1 && coheriq_kernels_array_map_all (output, COHERIQ_KERNELS_ACCESS_WRITE,
                                                          &mapping, &self->error))
    {
      handshake (&self->signature, NULL);
      rows_share (mapping.data, coheriq_kernels_array_get_n_rows (output),
                  array_get_row_size (output));
    }
}

gboolean
call_end (Call *self, GError **error)
{
  const Signature *signature = &self->signature;

  for (guint i = 0; i < N_OUTPUTS && signature->outputs[i] != NULL; i++)
    {
      g_clear_object (&self->out[i]);
      coheriq_kernels_mapping_clear (&self->mappings[N_INPUTS + i]);
    }

  for (guint i = 0; i < N_INPUTS && signature->inputs[i] != NULL; i++)
    {
      g_clear_object (&self->in[i]);
      g_clear_object (&self->gathered[i]);
      coheriq_kernels_mapping_clear (&self->mappings[i]);
    }

  for (guint i = 0; i < N_OUTPUTS && signature->outputs[i] != NULL && self->error == NULL; i++)
    publish_output (self, signature->outputs[i]);

  if (self->has_entered)
    {
      /* Most kernels have compared the inputs' digest already, in a handshake of their own. */
      if (self->error != NULL)
        handshake_after_failure (self->signature.name, self->error);
      else if (self->signature.contents != 0 && job.n_handshakes == self->n_earlier_handshakes)
        handshake (&self->signature, NULL);

      g_clear_pointer (&self->mask, job_unmask_cancellation);
      job_leave ();
    }

  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, self->error);
  return FALSE;
}

void
add_up_payloads (int n_ranks, double *first, double *second)
{
  long double sums[2] = { 0, 0 };

  for (int rank = 0; rank < n_ranks; rank++)
    for (guint i = 0; i < G_N_ELEMENTS (sums); i++)
      sums[i] += handshake_get_payload (rank)->reals[i];

  *first = (double) sums[0];
  *second = (double) sums[1];
}
