/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table comes from the rows that declare the domain, so a new candidate is recorded unasked. */

#include "config.h"

#include "candidates.h"
#include "coheriq/kernels/coheriq-kernels-walk-private.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): the arguments are types. */
#define KIND_OF(type)                                                             \
  _Generic ((type) 0,                                                             \
    double: KIND_DOUBLE,                 const double *: KIND_DOUBLES,            \
    CoheriqKernelsArray *: KIND_ARRAY,   CoheriqKernelsArray **: KIND_ARRAYS,     \
    double *: KIND_DOUBLE_RESULT,        guint64 *: KIND_COUNT_RESULT,            \
    gboolean *: KIND_TRUTH_RESULT,       GError **: KIND_ERROR,                   \
    CoheriqKernelsExpression *: KIND_EXPRESSION,                                  \
    default: KIND_INTEGER)

#define TAKE(type, name) type name = *(type const *) *arguments_++;

#define DEFINE_INVOKE(TypeName, prefix, type, name, ...)                                \
  static gboolean invoke_##name (TypeName *head, const gconstpointer *arguments_)       \
  {                                                                                     \
    _COHERIQ_EACH (TAKE, __VA_ARGS__)                                                   \
    return coheriq_kernels_domain_##name (head _COHERIQ_MORE_ARGS (__VA_ARGS__));       \
  }

/* `create_array` alone has a parameter called `array`. */
#define PARAMETER(type, name)                                                           \
  { #name, KIND_OF (type) == KIND_ARRAYS && sizeof #name == sizeof "array"              \
           ? KIND_NEW_ARRAY : KIND_OF (type), sizeof (type) },

#define ROW(TypeName, prefix, type, name, ...)                                          \
  { G_STRUCT_OFFSET (TypeName##Class, name), invoke_##name,                             \
    { _COHERIQ_EACH (PARAMETER, __VA_ARGS__) } },

COHERIQ_KERNELS_ALL_CANDIDATES (_COHERIQ_ROW, (DEFINE_INVOKE, CoheriqKernelsDomain, ~))

static const Candidate candidates[] = {
  COHERIQ_KERNELS_ALL_CANDIDATES (_COHERIQ_ROW, (ROW, CoheriqKernelsDomain, ~))
};
/* NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression) */
/* clang-format on */

const Candidate *
candidate_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (g_str_equal (coheriq_kernels_get_candidate_name (candidates[i].class_offset), name))
      return &candidates[i];

  return NULL;
}

/* Tells whether the call fills these arrays: `out` or `outputs`. */
gboolean
parameter_is_output (const Parameter *self)
{
  return g_str_has_prefix (self->name, "out");
}
