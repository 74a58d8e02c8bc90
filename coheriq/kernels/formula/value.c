/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Applies operations to typed values: it promotes the arguments, and expands derived operations and
 * complex ones into real primitive steps. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-dtype-private.h"
#include "coheriq/kernels/coheriq-kernels-error.h"
#include "value.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The largest whole exponents that become products. A real one stays within the bound of `power`,
 * and a complex one is more accurate than by way of the logarithm. */
#define MAX_REAL_EXPONENT 8
#define MAX_COMPLEX_EXPONENT 100

static CoheriqKernelsDtype
make_dtype (gboolean is_single, gboolean is_complex)
{
  CoheriqKernelsDtype dtype =
      is_single ? COHERIQ_KERNELS_DTYPE_FLOAT32 : COHERIQ_KERNELS_DTYPE_FLOAT64;

  return is_complex ? dtype_complex (dtype) : dtype;
}

static gboolean
is_complex (Value value)
{
  return dtype_is_complex (value.parts.dtype);
}

static Value
make_literal (const Scope *scope, TermKind kind, double number)
{
  guint step = graph_add_constant (scope->graph, !scope->is_single, number);
  gboolean is_imaginary = kind == TERM_IMAGINARY;

  return (Value){
    .parts = { make_dtype (scope->is_single, is_imaginary),
               { is_imaginary ? NO_PART : step, is_imaginary ? step : NO_PART } },
    .is_truth = kind == TERM_TRUTH,
    .is_weak = !scope->is_inner,
  };
}

static Value
refuse (const Scope *scope, const char *format, OperationId id)
{
  if (*scope->error == NULL)
    g_set_error (scope->error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_TYPE, format,
                 operations[id].name);

  return make_literal (scope, TERM_REAL, 0);
}

/* Tells whether an operation on @arguments is done in single precision. */
static gboolean
promotes_to_single (const Scope *scope, const Operation *operation, const Value *arguments)
{
  gboolean has_strong = FALSE;
  gboolean has_double = FALSE;
  gboolean has_single_truth = FALSE;
  gboolean is_all_truth = TRUE;

  for (guint i = 0; i < operation->arity; i++)
    {
      gboolean is_single = dtype_is_single (arguments[i].parts.dtype);

      is_all_truth &= arguments[i].is_truth;
      has_single_truth |= arguments[i].is_truth && is_single;
      if (!arguments[i].is_truth && !arguments[i].is_weak)
        {
          has_strong = TRUE;
          has_double |= !is_single;
        }
    }

  if (has_strong)
    return !has_double;

  /* Where NumPy would give a boolean, either precision holds it. Elsewhere it gives a double. */
  if (is_all_truth && operation->flags != 0)
    return has_single_truth;

  return scope->is_single;
}

static Value
apply_cast (const Scope *scope, OperationId id, Value value)
{
  gboolean to_complex = id == OPERATION_complex64 || id == OPERATION_complex128;
  gboolean to_single = id == OPERATION_complex64 || id == OPERATION_float32;

  if (is_complex (value) && !to_complex)
    return refuse (scope, _ ("“%s” would drop an imaginary part; take “real” or “abs” first"), id);

  return (Value){ graph_convert (scope->graph, value.parts, make_dtype (to_single, to_complex)),
                  .sources = value.sources };
}

/* NOLINTBEGIN(misc-no-recursion): the formulas of the table of operations form no circle. */

static Value
expand (const Scope *scope, const char *formula, guint arity, const Value *arguments)
{
  static const char *const names[] = { "a", "b", "c", NULL };
  g_auto (Syntax) syntax = { 0 };
  g_autofree Value *values = NULL;
  g_autoptr (GError) error = NULL;

  if (!syntax_parse (&syntax, formula, names, &error))
    g_error ("The table of operations is wrong: %s", error->message);

  values = g_new0 (Value, syntax.terms->len);
  memcpy (values, arguments, arity * sizeof *values);

  for (guint i = G_N_ELEMENTS (names) - 1; i < syntax.terms->len; i++)
    values[i] = value_from_term (scope, &syntax, i, values);

  return values[syntax.results[0]];
}

/* @arguments all have the precision of @scope, which is the operation's own. */
static Value
apply_promoted (const Scope *scope, OperationId id, const Value *arguments, gboolean has_complex)
{
  const Operation *operation = &operations[id];
  Value result = { { make_dtype (scope->is_single, FALSE), { NO_PART, NO_PART } } };
  guint steps[3] = { 0 };

  for (guint i = 0; i < operation->arity; i++)
    steps[i] = arguments[i].parts.parts[0];

  if (id == OPERATION_real || id == OPERATION_imag)
    result.parts.parts[0] = arguments[0].parts.parts[id == OPERATION_imag];
  else if (has_complex && operation->complex_formula == NULL)
    result = refuse (scope, _ ("“%s” takes no complex numbers"), id);
  else if (id == OPERATION_complex)
    result.parts = (Parts){ make_dtype (scope->is_single, TRUE), { steps[0], steps[1] } };
  else if (id == OPERATION_divide && has_complex && !is_complex (arguments[1]))
    result = expand (scope, "complex(real(a) / b, imag(a) / b)", 2, arguments);
  else if (has_complex || operation->real_formula != NULL)
    result = expand (scope, has_complex ? operation->complex_formula : operation->real_formula,
                     operation->arity, arguments);
  else
    result.parts.parts[0] = graph_add_operation (scope->graph, id, !scope->is_single, steps);

  return result;
}

Value
value_apply (const Scope *scope, OperationId id, const Value *arguments)
{
  const Operation *operation = &operations[id];
  Scope inner = { scope->graph, TRUE, FALSE, scope->error };
  gboolean has_complex = FALSE;
  gboolean is_all_truth = TRUE;
  gboolean is_all_weak = TRUE;
  Sources sources = 0;
  Value promoted[3] = { 0 };
  Value result;

  if (id >= OPERATION_float32 && id <= OPERATION_complex128)
    return apply_cast (scope, id, arguments[0]);

  memcpy (promoted, arguments, operation->arity * sizeof *promoted);

  /* A condition takes no part in the promotion. */
  if (id == OPERATION_where && !promoted[0].is_truth)
    promoted[0] = value_apply (scope, OPERATION_not_equal,
                               (Value[]){ promoted[0], make_literal (scope, TERM_REAL, 0) });

  /* In NumPy the sum of two booleans is their “or”. */
  if (id == OPERATION_add && promoted[0].is_truth && promoted[1].is_truth)
    return value_apply (scope, OPERATION_bitwise_or, promoted);

  inner.is_single = promotes_to_single (scope, operation, promoted);

  for (guint i = 0; i < operation->arity; i++)
    {
      Value *value = &promoted[i];

      has_complex |= is_complex (*value);
      is_all_truth &= value->is_truth;
      is_all_weak &= value->is_weak;
      sources |= value->sources;

      value->parts = graph_convert (scope->graph, value->parts,
                                    make_dtype (inner.is_single, is_complex (*value)));
      value->is_truth &= operation->flags != 0;
      value->is_weak = FALSE;
    }

  if ((operation->flags & OPERATION_NEEDS_TRUTH) && !is_all_truth)
    return refuse (scope,
                   _ ("“%s” (one of & | ^ ~) takes truth values, such as (x > 0) in its brackets. "
                      "A power is written **"),
                   id);

  result = apply_promoted (&inner, id, promoted, has_complex);
  result.is_truth = (operation->flags & OPERATION_IS_TEST) ||
                    ((operation->flags & OPERATION_KEEPS_TRUTH) && is_all_truth);
  result.is_weak = is_all_weak;
  result.sources = sources;

  /* To the user, a real 0 is a number like any other, whose product with ∞ is NaN. */
  if (!scope->is_inner && !is_complex (result))
    result.parts = graph_fill_in (scope->graph, result.parts);

  return result;
}

/* Raises @base to a whole @exponent other than 0, by squaring. */
static Value
multiply_out (const Scope *scope, Value base, int exponent)
{
  Value result;

  if (exponent == 1)
    return value_apply (scope, OPERATION_positive, &base);

  result = multiply_out (scope, base, exponent < 0 ? -exponent : exponent / 2);
  if (exponent < 0)
    return value_apply (scope, OPERATION_reciprocal, &result);

  result = value_apply (scope, OPERATION_square, &result);
  return exponent % 2 == 0 ? result
                           : value_apply (scope, OPERATION_multiply, (Value[]){ result, base });
}

static Value
apply_power (const Scope *scope, const Value *arguments, const Term *exponent)
{
  double least = is_complex (arguments[0]) ? -MAX_COMPLEX_EXPONENT : -1;
  double most = is_complex (arguments[0]) ? MAX_COMPLEX_EXPONENT : MAX_REAL_EXPONENT;
  double n = exponent->kind == TERM_REAL ? exponent->value : 0;

  if (n == 0.5)
    return value_apply (scope, OPERATION_sqrt, arguments);
  if (n != 0 && n >= least && n <= most && n == floor (n))
    return multiply_out (scope, arguments[0], (int) n);

  return value_apply (scope, OPERATION_power, arguments);
}

/* Returns the value of a literal or a call, given those of the terms before it. */
Value
value_from_term (const Scope *scope, const Syntax *syntax, guint term, const Value *earlier)
{
  const Term *terms = (gconstpointer) syntax->terms->data;
  Value arguments[3] = { 0 };

  if (terms[term].kind != TERM_CALL)
    return make_literal (scope, terms[term].kind, terms[term].value);

  for (guint i = 0; i < terms[term].n_arguments; i++)
    arguments[i] = earlier[terms[term].arguments[i]];

  if (terms[term].which == OPERATION_power)
    return apply_power (scope, arguments, &terms[terms[term].arguments[1]]);

  return value_apply (scope, terms[term].which, arguments);
}

/* NOLINTEND(misc-no-recursion) */
