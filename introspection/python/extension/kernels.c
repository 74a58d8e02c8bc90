/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* coheriq._kernels: the kernels, for arrays that coheriq.kernels has converted already. An output
 * comes last, and may be None. */

#include "duration.h"
#include "formula.h"
#include "storage.h"

PyMODINIT_FUNC PyInit__kernels (void);

#define ARRAY(name) storage_convert, &(name)
#define OPTIONAL(name) storage_convert_optional, &(name)

#define SIZE(array) ((double) coheriq_kernels_array_get_n_elements (array))
#define ROWS(array) ((double) coheriq_kernels_array_get_n_rows (array))
#define COLUMNS(array) ((double) coheriq_kernels_array_get_n_columns (array))

/* For each element of a transform. */
#define FFT_STEPS 32

typedef CoheriqKernelsArray Array;

/* A number is waited for, and an engine's own array may have work queued on it. */
static InterruptMode
mode_for_number (double steps, Array *x)
{
  return G_OBJECT_TYPE (x) == plain_type ? mode_for_steps (steps) : INTERRUPT_AND_REPEAT;
}

static inline InterruptMode
mode_for_output (double steps, Array *x, Array *y, Array *out)
{
  if (mode_for_steps (steps) == INTERRUPT_NEVER)
    return INTERRUPT_NEVER;

  return storage_arrays_overlap (x, out) || storage_arrays_overlap (y, out) ? INTERRUPT_IF_FINAL
                                                                            : INTERRUPT_AND_REPEAT;
}

/* clang-format off */

/* Defines the function for a kernel that gives an array, in about @steps steps. */
#define ARRAY_KERNEL(name, arguments, steps, format, ...)                       \
  static PyObject *                                                             \
  call_##name (PyObject *module, PyObject *args)                                \
  {                                                                             \
    G_GNUC_UNUSED Array *x, *y = NULL, *bank;                                   \
    G_GNUC_UNUSED unsigned long long hop;                                       \
    G_GNUC_UNUSED double a, b;                                                  \
    G_GNUC_UNUSED int i, j;                                                     \
    g_autoptr (GError) error = NULL;                                            \
    Array *out, *result;                                                        \
                                                                                \
    if (!PyArg_ParseTuple (args, format "O&:" #name, __VA_ARGS__, OPTIONAL (out))) \
      return NULL;                                                              \
                                                                                \
    INTERRUPTIBLY (mode_for_output (steps, x, y, out), &error,                  \
                   result = coheriq_kernels_##name (COHERIQ_ARGUMENTS arguments, out, &error)); \
    return result != NULL ? storage_take (result) : storage_raise (error);      \
  }

ARRAY_KERNEL (gemv, (x, y), SIZE (x), "O&O&", ARRAY (x), ARRAY (y))
ARRAY_KERNEL (gemm, (x, y), SIZE (x) * COLUMNS (y), "O&O&", ARRAY (x), ARRAY (y))
ARRAY_KERNEL (product, (x, i, y, j), SIZE (x) * (j ? ROWS (y) : COLUMNS (y)),
              "O&pO&p", ARRAY (x), &i, ARRAY (y), &j)
ARRAY_KERNEL (transpose, (x), SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (copy, (x, (CoheriqKernelsDtype) i), SIZE (x), "O&i", ARRAY (x), &i)
ARRAY_KERNEL (axpb, (a, x, b), SIZE (x), "dO&d", &a, ARRAY (x), &b)
ARRAY_KERNEL (multiply, (x, y), SIZE (x) + SIZE (y), "O&O&", ARRAY (x), ARRAY (y))
ARRAY_KERNEL (abs2, (x), SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (log, (x, a), SIZE (x), "O&d", ARRAY (x), &a)
ARRAY_KERNEL (laplacian, (x, a, b), SIZE (x), "O&dd", ARRAY (x), &a, &b)
ARRAY_KERNEL (stencil, (x, a, b, (CoheriqKernelsEdge) i), SIZE (x), "O&ddi", ARRAY (x), &a, &b, &i)
ARRAY_KERNEL (spectrogram, (x, y, hop, bank),
              SIZE (x) / (double) MAX (hop, 1) * SIZE (y) * (FFT_STEPS + (bank != NULL ? COLUMNS (bank) : 0)),
              "O&O&KO&", ARRAY (x), ARRAY (y), &hop, OPTIONAL (bank))
ARRAY_KERNEL (cumsum, (x), SIZE (x), "O&", ARRAY (x))

/* clang-format on */

/* transform (x, kind, axis, n, scale, out). The axis may count from the end. With no n the
 * transform has the length that the axis suggests, and with no scale that of NumPy's. */
static PyObject *
call_transform (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  PyObject *given_n, *given_scale;
  Py_ssize_t axis, rank, n;
  Array *x, *out, *result;
  double scale, steps;
  gsize length;
  int kind;

  if (!PyArg_ParseTuple (args, "O&inOOO&:transform", ARRAY (x), &kind, &axis, &given_n,
                         &given_scale, OPTIONAL (out)))
    return NULL;

  /* The library refuses an axis of `rank`, and a length of 0, in its own words. */
  rank = coheriq_kernels_array_get_rank (x);
  axis = axis < -rank || axis >= rank ? rank : (axis + rank) % rank;
  length = axis < rank ? coheriq_kernels_array_get_length (x, (guint) axis) : 0;

  if (given_n != Py_None)
    n = PyNumber_AsSsize_t (given_n, PyExc_ValueError);
  else if (kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD)
    n = 2 * ((Py_ssize_t) length - 1);
  else
    n = (Py_ssize_t) length;
  if (n == -1 && PyErr_Occurred ())
    return NULL;
  n = MAX (n, 0);

  if (given_scale != Py_None)
    scale = PyFloat_AsDouble (given_scale);
  else if (kind == COHERIQ_KERNELS_TRANSFORM_FORWARD ||
           kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD)
    scale = 1;
  else
    scale = 1 / (double) MAX (n, 1);
  if (scale == -1 && PyErr_Occurred ())
    return NULL;

  steps = FFT_STEPS * SIZE (x) / (double) MAX (length, 1) * (double) n;
  INTERRUPTIBLY (mode_for_output (steps, x, NULL, out), &error,
                 result = coheriq_kernels_transform (x, (CoheriqKernelsTransform) kind,
                                                     (guint) axis, (gsize) n, scale, out, &error));
  return result != NULL ? storage_take (result) : storage_raise (error);
}

static PyObject *
call_short_time (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  Array *x, *window, *bank, *out, *result;
  unsigned long long hop, n, pad;
  int detrend, spectrum;
  double steps;

  if (!PyArg_ParseTuple (args, "O&O&KKKpiO&O&:short_time", ARRAY (x), ARRAY (window), &hop, &n,
                         &pad, &detrend, &spectrum, OPTIONAL (bank), OPTIONAL (out)))
    return NULL;

  steps = (SIZE (x) + 2 * (double) pad) / (double) MAX (hop, 1) * (double) n *
          (FFT_STEPS + (bank != NULL ? COLUMNS (bank) : 0));
  INTERRUPTIBLY (mode_for_steps (steps), &error,
                 result = coheriq_kernels_short_time (x, window, hop, n, pad, detrend,
                                                      (CoheriqKernelsSpectrum) spectrum, bank, out,
                                                      &error));
  return result != NULL ? storage_take (result) : storage_raise (error);
}

static PyObject *
call_fill_zeros (PyObject *module, PyObject *argument)
{
  g_autoptr (GError) error = NULL;
  gboolean done;
  Array *out;

  if (!storage_convert (argument, &out))
    return NULL;

  INTERRUPTIBLY (mode_for_steps (SIZE (out)), &error,
                 done = coheriq_kernels_fill_zeros (out, &error));
  return done ? Py_NewRef (Py_None) : storage_raise (error);
}

static PyObject *
call_axpy (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  gboolean done;
  Array *x, *y;
  double a;

  if (!PyArg_ParseTuple (args, "dO&O&:axpy", &a, ARRAY (x), ARRAY (y)))
    return NULL;

  INTERRUPTIBLY (mode_for_output (SIZE (y), y, NULL, y), &error,
                 done = coheriq_kernels_axpy (a, x, y, &error));
  return done ? Py_NewRef (Py_None) : storage_raise (error);
}

static PyObject *
new_element (Array *like, double real, double imag)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (like);

  return dtype == coheriq_kernels_dtype_get_real (dtype) ? PyFloat_FromDouble (real)
                                                         : PyComplex_FromDoubles (real, imag);
}

static PyObject *
call_sum (PyObject *module, PyObject *argument)
{
  g_autoptr (GError) error = NULL;
  double real, imag;
  gboolean done;
  Array *x;

  if (!storage_convert (argument, &x))
    return NULL;

  INTERRUPTIBLY (mode_for_number (SIZE (x), x), &error,
                 done = coheriq_kernels_sum (x, &real, &imag, &error));
  return done ? new_element (x, real, imag) : storage_raise (error);
}

static PyObject *
call_dot (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  double real, imag;
  gboolean done;
  Array *x, *y;

  if (!PyArg_ParseTuple (args, "O&O&:dot", ARRAY (x), ARRAY (y)))
    return NULL;

  INTERRUPTIBLY (mode_for_number (SIZE (x), x), &error,
                 done = coheriq_kernels_dot (x, y, &real, &imag, &error));
  return done ? new_element (x, real, imag) : storage_raise (error);
}

static PyObject *
call_max (PyObject *module, PyObject *argument)
{
  g_autoptr (GError) error = NULL;
  gboolean done;
  double result;
  Array *x;

  if (!storage_convert (argument, &x))
    return NULL;

  INTERRUPTIBLY (mode_for_number (SIZE (x), x), &error,
                 done = coheriq_kernels_max (x, &result, &error));
  return done ? PyFloat_FromDouble (result) : storage_raise (error);
}

static PyObject *
call_potential (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  Array *points, *weights;
  gboolean done;
  double result;

  if (!PyArg_ParseTuple (args, "O&O&:potential", ARRAY (points), OPTIONAL (weights)))
    return NULL;

  INTERRUPTIBLY (mode_for_number (SIZE (points) * SIZE (points), points), &error,
                 done = coheriq_kernels_potential (points, weights, &result, &error));
  return done ? PyFloat_FromDouble (result) : storage_raise (error);
}

static PyObject *
call_ball_hits (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  unsigned long long n, seed;
  unsigned int dims;
  gboolean done;
  guint64 hits;

  if (!PyArg_ParseTuple (args, "KIK:ball_hits", &n, &dims, &seed))
    return NULL;

  INTERRUPTIBLY (mode_for_steps ((double) n * dims), &error,
                 done = coheriq_kernels_ball_hits (0, n, dims, seed, &hits, &error));
  return done ? PyLong_FromUnsignedLongLong (hits) : storage_raise (error);
}

static PyObject *
call_synchronize (PyObject *module, PyObject *unused)
{
  g_autoptr (GError) error = NULL;
  gboolean done;

  INTERRUPTIBLY (INTERRUPT_AND_REPEAT, &error, done = coheriq_kernels_synchronize (&error));
  return done ? Py_NewRef (Py_None) : storage_raise (error);
}

static PyObject *
call_is_root (PyObject *module, PyObject *unused)
{
  g_autoptr (GError) error = NULL;
  gboolean is_root;
  gboolean done;

  INTERRUPTIBLY (mode_for_steps (0), &error, done = coheriq_kernels_is_root (&is_root, &error));
  return done ? PyBool_FromLong (is_root) : storage_raise (error);
}

static int
add_error_codes (PyObject *module)
{
#define ADD(name) PyModule_AddIntConstant (module, "ERROR_" #name, COHERIQ_KERNELS_ERROR_##name)
  return ADD (SHAPE) | ADD (TYPE) | ADD (VALUE) | ADD (OVERLAP) | ADD (READ_ONLY) | ADD (NO_MEMORY);
#undef ADD
}

static PyMethodDef functions[] = {
  { "configure", storage_configure, METH_VARARGS },
  { "borrow", storage_borrow, METH_O },
  { "allocate", storage_allocate, METH_VARARGS },
  { "wrap", storage_wrap, METH_O },
  { "configure_direct", direct_configure, METH_O },
  { "direct", (PyCFunction) (GCallback) direct_call, METH_FASTCALL },
  { "call_known", (PyCFunction) (GCallback) formula_call_known, METH_FASTCALL },
  { "list_operations", formula_list_operations, METH_NOARGS },
  { "count_threads", process_count_threads, METH_NOARGS },
  { "limit_threads", process_limit_threads, METH_VARARGS },
  { "set_exit_status", process_set_exit_status, METH_VARARGS },
  { "gemv", call_gemv, METH_VARARGS },
  { "gemm", call_gemm, METH_VARARGS },
  { "axpb", call_axpb, METH_VARARGS },
  { "axpy", call_axpy, METH_VARARGS },
  { "multiply", call_multiply, METH_VARARGS },
  { "abs2", call_abs2, METH_VARARGS },
  { "log", call_log, METH_VARARGS },
  { "sum", call_sum, METH_O },
  { "dot", call_dot, METH_VARARGS },
  { "max", call_max, METH_O },
  { "laplacian", call_laplacian, METH_VARARGS },
  { "potential", call_potential, METH_VARARGS },
  { "stencil", call_stencil, METH_VARARGS },
  { "product", call_product, METH_VARARGS },
  { "transpose", call_transpose, METH_VARARGS },
  { "copy", call_copy, METH_VARARGS },
  { "fill_zeros", call_fill_zeros, METH_O },
  { "transform", call_transform, METH_VARARGS },
  { "short_time", call_short_time, METH_VARARGS },
  { "spectrogram", call_spectrogram, METH_VARARGS },
  { "cumsum", call_cumsum, METH_VARARGS },
  { "ball_hits", call_ball_hits, METH_VARARGS },
  { "synchronize", call_synchronize, METH_NOARGS },
  { "is_root", call_is_root, METH_NOARGS },
  { NULL },
};

PyMODINIT_FUNC
PyInit__kernels (void)
{
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "coheriq._kernels", NULL, -1,
                                    functions };
  PyObject *module = PyModule_Create (&definition);

  storage_type.tp_as_buffer = &storage_buffer;
  if (module != NULL &&
      (PyModule_AddType (module, &storage_type) < 0 ||
       PyModule_AddType (module, &formula_type) < 0 || add_error_codes (module) < 0))
    Py_CLEAR (module);

  /* Now, so that a kernel starts no thread but the engine's, which is what a thread limit counts.
   */
  interrupt_prepare ();

  WITHOUT_GIL (g_type_ensure (COHERIQ_KERNELS_TYPE_DOMAIN));
  return module;
}
