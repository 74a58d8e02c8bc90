/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* coheriq._kernels: the kernels, for arrays that coheriq.kernels has converted already. An output
 * comes last, and may be None. */

#include "duration.h"
#include "storage.h"

PyMODINIT_FUNC PyInit__kernels (void);

#define ARRAY(name) storage_convert, &(name)
#define OPTIONAL(name) storage_convert_optional, &(name)

#define SIZE(array) ((double) coheriq_kernels_array_get_n_elements (array))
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

static gboolean
is_same_memory (Array *a, Array *b)
{
  g_auto (CoheriqKernelsMapping) first = { 0 };
  g_auto (CoheriqKernelsMapping) second = { 0 };

  if (a == NULL || b == NULL || G_OBJECT_TYPE (a) != plain_type || G_OBJECT_TYPE (b) != plain_type)
    return a != NULL && a == b;

  coheriq_kernels_array_map_all (a, COHERIQ_KERNELS_ACCESS_READ, &first, NULL);
  coheriq_kernels_array_map_all (b, COHERIQ_KERNELS_ACCESS_READ, &second, NULL);
  return first.data == second.data;
}

static inline InterruptMode
mode_for_output (double steps, Array *x, Array *y, Array *out)
{
  if (mode_for_steps (steps) == INTERRUPT_NEVER)
    return INTERRUPT_NEVER;

  return is_same_memory (x, out) || is_same_memory (y, out) ? INTERRUPT_IF_FINAL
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
ARRAY_KERNEL (axpb, (a, x, b), SIZE (x), "dO&d", &a, ARRAY (x), &b)
ARRAY_KERNEL (multiply, (x, y), SIZE (x) + SIZE (y), "O&O&", ARRAY (x), ARRAY (y))
ARRAY_KERNEL (abs2, (x), SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (log, (x, a), SIZE (x), "O&d", ARRAY (x), &a)
ARRAY_KERNEL (laplacian, (x, a, b), SIZE (x), "O&dd", ARRAY (x), &a, &b)
ARRAY_KERNEL (fft, (x), FFT_STEPS * SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (ifft, (x), FFT_STEPS * SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (rfft, (x), FFT_STEPS * SIZE (x), "O&", ARRAY (x))
ARRAY_KERNEL (spectrogram, (x, y, hop, bank),
              SIZE (x) / (double) MAX (hop, 1) * SIZE (y) * (FFT_STEPS + (bank != NULL ? COLUMNS (bank) : 0)),
              "O&O&KO&", ARRAY (x), ARRAY (y), &hop, OPTIONAL (bank))
ARRAY_KERNEL (cumsum, (x), SIZE (x), "O&", ARRAY (x))

/* clang-format on */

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
  { "configure_direct", direct_configure, METH_VARARGS },
  { "direct", (PyCFunction) (GCallback) direct_call, METH_FASTCALL },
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
  { "fft", call_fft, METH_VARARGS },
  { "ifft", call_ifft, METH_VARARGS },
  { "rfft", call_rfft, METH_VARARGS },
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
      (PyModule_AddType (module, &storage_type) < 0 || add_error_codes (module) < 0))
    Py_CLEAR (module);

  /* Now, so that a kernel starts no thread but the engine's, which is what a thread limit counts.
   */
  interrupt_prepare ();

  WITHOUT_GIL (g_type_ensure (COHERIQ_KERNELS_TYPE_DOMAIN));
  return module;
}
