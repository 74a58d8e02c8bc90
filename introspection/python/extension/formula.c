/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs formulas. A result of rank 0 becomes a Python number, unless it has an output. */

#include "formula.h"

#include "duration.h"
#include "storage.h"

#define MAX_ARRAYS COHERIQ_KERNELS_MAX_INPUTS
#define MAX_RESULTS COHERIQ_KERNELS_MAX_OUTPUTS
#define MAX_NUMBERS 256

/* An argument's kind is its array's type, or this. _formulas.py has the other kinds. */
#define KIND_REAL 4

typedef struct
{
  PyObject ob_base;
  CoheriqKernelsFormula *formula;
  /* Stands for the work on one element. */
  gsize text_length;
} Formula;

typedef struct
{
  CoheriqKernelsArray *arrays[MAX_ARRAYS];
  CoheriqKernelsArray *outs[MAX_RESULTS];
  double numbers[MAX_NUMBERS];
  gsize n_arrays;
  gsize n_outs;
  gsize n_numbers;
} Call;

static GStrv
copy_names (PyObject *tuple)
{
  g_auto (GStrv) names = g_new0 (char *, PyTuple_GET_SIZE (tuple) + 1);

  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE (tuple); i++)
    if ((names[i] = g_strdup (PyUnicode_AsUTF8 (PyTuple_GET_ITEM (tuple, i)))) == NULL)
      return NULL;

  return g_steal_pointer (&names);
}

/* Formula (text, arrays, numbers) takes two tuples of names. */
static PyObject *
formula_new (PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  g_autoptr (CoheriqKernelsFormula) formula = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) arrays = NULL;
  g_auto (GStrv) numbers = NULL;
  PyObject *array_names, *number_names;
  const char *text;
  Formula *self;

  if (!PyArg_ParseTuple (args, "sO!O!:evaluate", &text, &PyTuple_Type, &array_names, &PyTuple_Type,
                         &number_names) ||
      (arrays = copy_names (array_names)) == NULL || (numbers = copy_names (number_names)) == NULL)
    return NULL;

  formula = coheriq_kernels_formula_new (text, (const char *const *) arrays,
                                         (const char *const *) numbers, &error);
  if (formula == NULL)
    return storage_raise (error);

  self = (Formula *) type->tp_alloc (type, 0);
  if (self != NULL)
    {
      self->formula = g_steal_pointer (&formula);
      self->text_length = strlen (text);
    }

  return (PyObject *) self;
}

static void
formula_dealloc (PyObject *self)
{
  g_object_unref (((Formula *) self)->formula);
  Py_TYPE (self)->tp_free (self);
}

static InterruptMode
choose_mode (const Formula *self, const Call *call)
{
  gsize lengths[COHERIQ_KERNELS_MAX_RANK] = { 0 };
  double steps = (double) self->text_length;

  for (gsize i = 0; i < call->n_arrays; i++)
    for (guint rank = coheriq_kernels_array_get_rank (call->arrays[i]), j = 0; j < rank; j++)
      {
        gsize length = coheriq_kernels_array_get_length (call->arrays[i], rank - 1 - j);

        lengths[j] = MAX (lengths[j], length);
      }

  for (gsize j = 0; j < G_N_ELEMENTS (lengths) && lengths[j] > 0; j++)
    steps *= (double) lengths[j];

  if (mode_for_steps (steps) == INTERRUPT_NEVER)
    return INTERRUPT_NEVER;

  for (gsize i = 0; i < call->n_arrays; i++)
    for (gsize j = 0; j < call->n_outs; j++)
      if (storage_arrays_overlap (call->arrays[i], call->outs[j]))
        return INTERRUPT_IF_FINAL;

  return INTERRUPT_AND_REPEAT;
}

static PyObject *
read_number (CoheriqKernelsArray *array)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  g_autoptr (GError) error = NULL;
  const double *doubles;
  const float *floats;
  gboolean done;

  INTERRUPTIBLY (
      G_OBJECT_TYPE (array) == plain_type ? INTERRUPT_NEVER : INTERRUPT_AND_REPEAT, &error,
      done = coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_READ, &mapping, &error));
  if (!done)
    return storage_raise (error);

  doubles = mapping.data;
  floats = mapping.data;

  switch (coheriq_kernels_array_get_dtype (array))
    {
    case COHERIQ_KERNELS_DTYPE_FLOAT32:
      return PyFloat_FromDouble (floats[0]);
    case COHERIQ_KERNELS_DTYPE_FLOAT64:
      return PyFloat_FromDouble (doubles[0]);
    case COHERIQ_KERNELS_DTYPE_COMPLEX64:
      return PyComplex_FromDoubles (floats[0], floats[1]);
    default:
      return PyComplex_FromDoubles (doubles[0], doubles[1]);
    }
}

/* Takes over @array. */
static PyObject *
take_result (CoheriqKernelsArray *array, gboolean has_out)
{
  PyObject *result = storage_take (array);

  if (result != NULL && !has_out && coheriq_kernels_array_get_rank (array) == 0)
    Py_SETREF (result, read_number (array));

  return result;
}

static GPtrArray *
evaluate (const Formula *self, Call *call)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *results;

  INTERRUPTIBLY (choose_mode (self, call), &error,
                 results = coheriq_kernels_formula_evaluate (
                     self->formula, call->arrays, call->n_arrays, call->numbers, call->n_numbers,
                     call->outs, call->n_outs, &error));
  if (results == NULL)
    storage_raise (error);

  return results;
}

static PyObject *
evaluate_to_tuple (const Formula *self, Call *call)
{
  g_autoptr (GPtrArray) results = evaluate (self, call);
  PyObject *tuple = results != NULL ? PyTuple_New (results->len) : NULL;

  for (guint i = 0; tuple != NULL && i < results->len; i++)
    {
      PyObject *result = take_result (g_steal_pointer (&results->pdata[i]),
                                      i < call->n_outs && call->outs[i] != NULL);

      if (result != NULL)
        PyTuple_SET_ITEM (tuple, i, result);
      else
        Py_CLEAR (tuple);
    }

  return tuple;
}

/* run (arrays, numbers, outs) takes three tuples, and gives a tuple. An output may be None. */
static PyObject *
formula_run (PyObject *self, PyObject *args)
{
  PyObject *arrays, *numbers, *outs;
  Call call;

  if (!PyArg_ParseTuple (args, "O!O!O!", &PyTuple_Type, &arrays, &PyTuple_Type, &numbers,
                         &PyTuple_Type, &outs))
    return NULL;

  call.n_arrays = (gsize) PyTuple_GET_SIZE (arrays);
  call.n_numbers = (gsize) PyTuple_GET_SIZE (numbers);
  call.n_outs = (gsize) PyTuple_GET_SIZE (outs);
  if (call.n_arrays > MAX_ARRAYS || call.n_numbers > MAX_NUMBERS || call.n_outs > MAX_RESULTS)
    return PyErr_Format (PyExc_ValueError, "more arguments than any formula takes");

  for (gsize i = 0; i < call.n_arrays; i++)
    if (!storage_convert (PyTuple_GET_ITEM (arrays, i), &call.arrays[i]))
      return NULL;
  for (gsize i = 0; i < call.n_outs; i++)
    if (!storage_convert_optional (PyTuple_GET_ITEM (outs, i), &call.outs[i]))
      return NULL;
  for (gsize i = 0; i < call.n_numbers; i++)
    call.numbers[i] = PyFloat_AsDouble (PyTuple_GET_ITEM (numbers, i));

  return PyErr_Occurred () ? NULL : evaluate_to_tuple ((Formula *) self, &call);
}

/* The loans of NumPy's memory that one call has begun. */
typedef struct
{
  Loan *all[MAX_ARRAYS + 1];
  gsize n;
} Loans;

static void
loans_clear (Loans *self)
{
  while (self->n > 0)
    loan_end (self->all[--self->n]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loans, loans_clear)

static CoheriqKernelsArray *
find_array (PyObject *value, Loans *loans)
{
  Loan *loan;

  if (!Py_IS_TYPE (value, ndarray_type))
    return PyObject_TypeCheck (value, &storage_type) ? array_of (value) : NULL;

  loan = loan_begin (value);
  if (loan == NULL)
    return NULL;

  loans->all[loans->n++] = loan;
  return loan->array;
}

/* Returns FALSE, with no exception, if an argument needs converting. */
static gboolean
accept_arguments (PyObject *tuple, Call *call, Loans *loans, char *kinds)
{
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE (tuple); i++)
    {
      PyObject *value = PyTuple_GET_ITEM (tuple, i);
      CoheriqKernelsArray *array;

      kinds[i] = KIND_REAL;
      if (direct_is_plain_number (value))
        call->numbers[call->n_numbers++] = PyFloat_AsDouble (value);
      else if ((array = find_array (value, loans)) != NULL)
        {
          kinds[i] = (char) coheriq_kernels_array_get_dtype (array);
          call->arrays[call->n_arrays++] = array;
        }
      else
        return FALSE;
    }

  return TRUE;
}

/* call_known (formulas, arguments, out) is the short way for a fused function. It looks the kinds
 * of the arguments up in a dict, as bytes. Like direct (), it returns None if it declines. */
PyObject *
formula_call_known (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  g_autoptr (GPtrArray) results = NULL;
  g_auto (Loans) loans = { 0 };
  char kinds[MAX_ARRAYS];
  const Formula *self;
  PyObject *key;
  Call call;

  if (n_args != 3 || !PyDict_Check (args[0]) || !PyTuple_Check (args[1]))
    return PyErr_Format (PyExc_TypeError, "expected a dict, a tuple and an output");

  call.n_arrays = call.n_numbers = 0;
  call.n_outs = args[2] != Py_None;
  if (PyTuple_GET_SIZE (args[1]) > MAX_ARRAYS ||
      !accept_arguments (args[1], &call, &loans, kinds) ||
      (call.n_outs > 0 && (call.outs[0] = find_array (args[2], &loans)) == NULL))
    Py_RETURN_NONE;

  key = PyBytes_FromStringAndSize (kinds, PyTuple_GET_SIZE (args[1]));
  if (key == NULL)
    return NULL;

  /* The dict only grows, so its reference lasts. */
  self = (Formula *) PyDict_GetItem (args[0], key);
  Py_DECREF (key);
  if (self == NULL || !Py_IS_TYPE (self, &formula_type))
    Py_RETURN_NONE;

  if (coheriq_kernels_formula_get_n_results (self->formula) > 1)
    return call.n_outs > 0 ? Py_NewRef (Py_None) : evaluate_to_tuple (self, &call);

  results = evaluate (self, &call);
  if (results == NULL)
    return NULL;

  return call.n_outs > 0 ? Py_NewRef (args[2])
                         : take_result (g_steal_pointer (&results->pdata[0]), FALSE);
}

PyObject *
formula_list_operations (PyObject *module, PyObject *unused)
{
  g_autoptr (GVariant) table = coheriq_kernels_describe_operations ();
  PyObject *names = PyList_New (0);

  for (gsize i = 0; names != NULL && i < g_variant_n_children (table); i++)
    {
      const char *text;
      PyObject *name;

      g_variant_get_child (table, i, "{&s*}", &text, NULL);
      name = PyUnicode_FromString (text);
      if (name == NULL || PyList_Append (names, name) < 0)
        Py_CLEAR (names);
      Py_XDECREF (name);
    }

  return names;
}

static PyObject *
get_n_results (PyObject *self, void *unused)
{
  return PyLong_FromLong (coheriq_kernels_formula_get_n_results (((Formula *) self)->formula));
}

PyTypeObject formula_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._kernels.Formula",
  .tp_basicsize = sizeof (Formula),
  .tp_flags = Py_TPFLAGS_DEFAULT,
  .tp_new = formula_new,
  .tp_dealloc = formula_dealloc,
  .tp_getset = (PyGetSetDef[]){ { "n_results", get_n_results }, { NULL } },
  .tp_methods = (PyMethodDef[]){ { "run", formula_run, METH_VARARGS }, { NULL } },
};
