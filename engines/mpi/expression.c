/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Expressions run on each rank's own rows. An input that is broadcast down the rows is gathered,
 * and a reduction over the rows ends by combining the ranks' partial results. */

#include "combine.h"

/* The first dimension of the shape to which a call's arrays broadcast. */
typedef struct
{
  guint rank;
  gsize n_rows;
} Space;

static Space
find_space (CoheriqKernelsArray *const *arrays, gsize n_arrays)
{
  Space space = { 0, 1 };

  for (gsize i = 0; i < n_arrays; i++)
    {
      Space own = { coheriq_kernels_array_get_rank (arrays[i]),
                    coheriq_kernels_array_get_n_rows (arrays[i]) };

      if (own.rank > space.rank || (own.rank == space.rank && own.n_rows > space.n_rows))
        space = own;
    }

  return space;
}

static guint64
digest_expression (CoheriqKernelsExpression *expression, const double *numbers, gsize n_numbers)
{
  guint n_nodes;
  const CoheriqKernelsNode *nodes = coheriq_kernels_expression_get_nodes (expression, &n_nodes);
  guint64 digest = digest_bytes (0, numbers, n_numbers * sizeof *numbers);

  for (const CoheriqKernelsNode *node = nodes; node < nodes + n_nodes; node++)
    {
      digest = digest_word (digest,
                            node->operation != NULL ? digest_text (node->operation) : node->index);
      digest = digest_bytes (digest, node->arguments, node->n_arguments * sizeof *node->arguments);
    }

  return digest;
}

/* Collective. Fills @local with what this rank's rows of @space read, or with all of each input if
 * that is NULL. */
static gboolean
localize_inputs (Call *call, const Space *space, gsize n_inputs, CoheriqKernelsArray **local)
{
  for (guint i = 0; i < n_inputs; i++)
    {
      Space own = find_space (&call->signature.inputs[i], 1);

      if (space != NULL && own.rank == space->rank && own.n_rows == space->n_rows)
        local[i] = call->in[i];
      else if ((local[i] = call_gather (call, i)) == NULL)
        return FALSE;
    }

  return TRUE;
}

gboolean
distribute_map (CoheriqKernelsDomain *self,
                CoheriqKernelsExpression *expression,
                CoheriqKernelsArray **inputs,
                gsize n_inputs,
                const double *numbers,
                gsize n_numbers,
                CoheriqKernelsArray **outputs,
                gsize n_outputs,
                GError **error)
{
  Call call = { { "map", .n_counts = 1,
                  .counts = { digest_expression (expression, numbers, n_numbers) } } };
  const Space space = find_space (outputs, 1);
  CoheriqKernelsArray *local[N_INPUTS];

  for (gsize i = 0; i < n_inputs; i++)
    call.signature.inputs[i] = inputs[i];
  for (gsize i = 0; i < n_outputs; i++)
    call.signature.outputs[i] = outputs[i];

  if (call_begin (&call, self) && localize_inputs (&call, &space, n_inputs, local) &&
      block_of (space.n_rows, job.rank).n > 0)
    coheriq_kernels_domain_map (call.next, expression, local, n_inputs, numbers, n_numbers,
                                call.out, n_outputs, &call.error);

  return call_end (&call, error);
}

gboolean
distribute_reduce (CoheriqKernelsDomain *self,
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
  const Space space = find_space (inputs, n_inputs);
  /* Every rank writes all of a scalar, so the frame need not share it out. */
  gboolean is_scalar = axis <= 0 && coheriq_kernels_array_get_n_elements (out) == 1;
  gboolean is_local =
      job.size == 1 || (axis > 0 && coheriq_kernels_array_get_n_rows (out) == space.n_rows);
  /* An output may have any shape. One whose rows are not those of the inputs is not distributed. */
  gboolean is_gathered = axis > 0 && !is_local;
  Call call = { { "reduce", .outputs = { is_scalar ? NULL : out }, .n_counts = 3,
                  .counts = { digest_expression (expression, numbers, n_numbers), reduction,
                              axis + 1 } } };
  g_autoptr (CoheriqKernelsArray) result = NULL;
  CoheriqKernelsArray *local[N_INPUTS];

  for (gsize i = 0; i < n_inputs; i++)
    call.signature.inputs[i] = inputs[i];

  if (!call_begin (&call, self) ||
      !localize_inputs (&call, is_gathered ? NULL : &space, n_inputs, local))
    return call_end (&call, error);

  result = is_scalar  ? g_object_ref (out)
           : is_local ? g_object_ref (call.out[0])
                      : call_create_like (&call, out);
  if (result != NULL && (is_gathered || block_of (space.n_rows, job.rank).n > 0))
    coheriq_kernels_domain_reduce (call.next, expression, local, n_inputs, numbers, n_numbers,
                                   reduction, axis, result, &call.error);

  if (call.error != NULL || is_local)
    return call_end (&call, error);

  if (is_gathered)
    call_keep_own_rows (&call, result);
  else if (is_scalar)
    combine_scalars (&call, result, space.n_rows, reduction);
  else
    combine_partials (&call, result, space.n_rows, reduction);

  return call_end (&call, error);
}
