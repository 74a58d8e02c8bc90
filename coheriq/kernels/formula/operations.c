/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operations.h"

#include <string.h>
#include <tgmath.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the rows are code. */
#define NOTHING(...)
#define DEFINE_REFERENCE(name, arity, flags, bound, cost, scalar, formula)        \
  static void apply_##name (double *out, const double *const *arguments, gsize n) \
  {                                                                               \
    for (gsize i = 0; i < n; i++)                                                 \
      {                                                                           \
        double a = arguments[0][i];                                               \
        G_GNUC_UNUSED double b = arguments[MIN (1, arity - 1)][i];                \
        G_GNUC_UNUSED double c = arguments[arity - 1][i];                         \
                                                                                  \
        out[i] = scalar;                                                          \
      }                                                                           \
  }

OPERATIONS (DEFINE_REFERENCE, NOTHING, NOTHING)

#define PRIMITIVE(name, arity, flags, bound, cost, scalar, formula) \
  { #name, arity, flags, bound, cost, apply_##name, NULL, formula },
#define DERIVED(name, arity, flags, bound, real_formula, complex_formula) \
  { #name, arity, flags, bound, 0, NULL, real_formula, complex_formula },
#define BUILT_IN(name, arity) { #name, arity },
/* NOLINTEND(bugprone-macro-parentheses) */

const Operation operations[N_OPERATIONS] = { OPERATIONS (PRIMITIVE, DERIVED, BUILT_IN) };

/* NumPy's other names for the same operations. */
static const struct
{
  const char *name;
  OperationId id;
} aliases[] = {
  { "absolute", OPERATION_abs },       { "acos", OPERATION_arccos },
  { "asin", OPERATION_arcsin },        { "atan", OPERATION_arctan },
  { "atan2", OPERATION_arctan2 },      { "conjugate", OPERATION_conj },
  { "fabs", OPERATION_abs },           { "mod", OPERATION_remainder },
  { "pow", OPERATION_power },          { "round", OPERATION_rint },
  { "true_divide", OPERATION_divide },
};

/* Finds the operation that a formula calls by @name. */
gboolean
operation_find (const char *name, OperationId *id)
{
  for (*id = 0; *id < N_OPERATIONS; (*id)++)
    if (g_str_equal (operations[*id].name, name))
      return *id != OPERATION_cast;

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (g_str_equal (aliases[i].name, name))
      {
        *id = aliases[i].id;
        return TRUE;
      }

  return FALSE;
}

static void
describe (GVariantBuilder *table, const char *name, OperationId id)
{
  const Operation *operation = &operations[id];
  gboolean is_built_in = operation->apply == NULL && operation->real_formula == NULL;
  gboolean takes_complex =
      is_built_in ? id != OPERATION_complex && id != OPERATION_float32 && id != OPERATION_float64
                  : operation->complex_formula != NULL;

  g_variant_builder_add_parsed (table,
                                "{%s, {'name': <%s>, 'arity': <%u>, 'bound': <%d>, "
                                "'complex': <%b>, 'primitive': <%b>}}",
                                name, operation->name, operation->arity, operation->bound,
                                takes_complex, operation->apply != NULL);
}

GVariant *
operations_describe (void)
{
  GVariantBuilder table;

  g_variant_builder_init (&table, G_VARIANT_TYPE ("a{sa{sv}}"));

  for (OperationId id = 0; id < N_OPERATIONS; id++)
    if (id != OPERATION_cast)
      describe (&table, operations[id].name, id);
  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    describe (&table, aliases[i].name, aliases[i].id);

  return g_variant_ref_sink (g_variant_builder_end (&table));
}
