/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of coheriq.kernels.Array: a CoheriqKernelsArray, held by a Python object. */

#include "storage.h"
#include "duration.h"

/* The class of results, and the function that turns a GError into an exception. */
static PyTypeObject *result_type;
static PyObject *translate;

GType plain_type;

PyObject *
storage_configure (PyObject *module, PyObject *args)
{
  static double element;
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqKernelsArray) sample = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT64, 1, 1, 1, &element, FALSE, NULL, NULL, &error);
  PyTypeObject *type, *numpy_type;
  PyObject *function;

  if (!PyArg_ParseTuple (args, "O!O!O", &PyType_Type, &type, &PyType_Type, &numpy_type, &function))
    return NULL;
  if (!PyType_IsSubtype (type, &storage_type))
    return PyErr_Format (PyExc_TypeError, "%R is not a kind of Storage", type);
  if (sample == NULL)
    return PyErr_Format (PyExc_ImportError, "%s", error->message);

  plain_type = G_OBJECT_TYPE (sample);
  Py_XSETREF (result_type, (PyTypeObject *) Py_NewRef (type));
  Py_XSETREF (ndarray_type, (PyTypeObject *) Py_NewRef (numpy_type));
  Py_XSETREF (translate, Py_NewRef (function));
  Py_RETURN_NONE;
}

PyObject *
storage_raise (const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  PyObject *exception;

  if (PyErr_Occurred ())
    return NULL;

  exception = PyObject_CallFunction (translate, "sis", g_quark_to_string (error->domain),
                                     error->code, message);
  if (exception != NULL)
    PyErr_SetObject ((PyObject *) Py_TYPE (exception), exception);
  Py_XDECREF (exception);
  return NULL;
}

PyObject *
storage_take (CoheriqKernelsArray *array)
{
  PyObject *self = result_type->tp_alloc (result_type, 0);

  if (self != NULL)
    ((Storage *) self)->array = array;
  else
    g_object_unref (array);

  return self;
}

/* Returns an array over the memory of @ndarray, or None if that would need a copy. */
PyObject *
storage_borrow (PyObject *module, PyObject *ndarray)
{
  Loan *loan = PyObject_TypeCheck (ndarray, ndarray_type) ? loan_begin (ndarray) : NULL;
  PyObject *self;

  if (loan == NULL)
    Py_RETURN_NONE;

  self = storage_take (loan->array);
  if (self != NULL)
    ((Storage *) self)->loan = loan;

  return self;
}

static gsize
count_bytes (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_elements (array) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
}

gboolean
storage_arrays_overlap (CoheriqKernelsArray *a, CoheriqKernelsArray *b)
{
  g_auto (CoheriqKernelsMapping) first = { 0 };
  g_auto (CoheriqKernelsMapping) second = { 0 };

  if (a == NULL || b == NULL || G_OBJECT_TYPE (a) != plain_type || G_OBJECT_TYPE (b) != plain_type)
    return a != NULL && a == b;

  coheriq_kernels_array_map_all (a, COHERIQ_KERNELS_ACCESS_READ, &first, NULL);
  coheriq_kernels_array_map_all (b, COHERIQ_KERNELS_ACCESS_READ, &second, NULL);
  return GPOINTER_TO_SIZE (first.data) < GPOINTER_TO_SIZE (second.data) + count_bytes (b) &&
         GPOINTER_TO_SIZE (second.data) < GPOINTER_TO_SIZE (first.data) + count_bytes (a);
}

int
storage_convert (PyObject *object, void *array)
{
  if (!PyObject_TypeCheck (object, &storage_type))
    {
      PyErr_Format (PyExc_TypeError, "expected an Array, not %s", Py_TYPE (object)->tp_name);
      return 0;
    }

  *(CoheriqKernelsArray **) array = array_of (object);
  return 1;
}

int
storage_convert_optional (PyObject *object, void *array)
{
  *(CoheriqKernelsArray **) array = NULL;

  return object == Py_None || storage_convert (object, array);
}

/* allocate (code, shape) takes a tuple of lengths that are not negative. */
PyObject *
storage_allocate (PyObject *module, PyObject *args)
{
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
  g_autoptr (GError) error = NULL;
  CoheriqKernelsArray *array;
  unsigned int dtype;
  PyObject *shape;
  gsize rank;

  if (!PyArg_ParseTuple (args, "IO!", &dtype, &PyTuple_Type, &shape))
    return NULL;

  /* The library refuses a higher rank before it reads a length. */
  rank = (gsize) PyTuple_GET_SIZE (shape);
  for (gsize i = 0; i < MIN (rank, G_N_ELEMENTS (lengths)); i++)
    {
      lengths[i] = PyLong_AsSize_t (PyTuple_GET_ITEM (shape, i));
      if (PyErr_Occurred ())
        return NULL;
    }

  INTERRUPTIBLY (mode_for_steps (0), &error,
                 array = coheriq_kernels_array_new_nd (dtype, lengths, rank, &error));
  return array != NULL ? storage_take (array) : storage_raise (error);
}

/* Takes the `__gpointer__` of one of PyGObject's wrappers. */
PyObject *
storage_wrap (PyObject *module, PyObject *capsule)
{
  gpointer object = PyCapsule_GetPointer (capsule, NULL);

  if (object == NULL)
    return NULL;
  if (!COHERIQ_KERNELS_IS_ARRAY (object))
    return PyErr_Format (PyExc_TypeError, "a %s is not an array", G_OBJECT_TYPE_NAME (object));

  return storage_take (g_object_ref (object));
}

static void
storage_dealloc (PyObject *object)
{
  CoheriqKernelsArray *array = array_of (object);

  if (((Storage *) object)->loan != NULL)
    loan_end (((Storage *) object)->loan);
  else if (G_OBJECT_TYPE (array) == plain_type)
    g_object_unref (array);
  else
    WITHOUT_GIL (g_object_unref (array));

  Py_TYPE (object)->tp_free (object);
}

static gboolean
copy_rows (
    CoheriqKernelsArray *array, gboolean to_array, gsize first_row, Py_buffer *rows, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize row_size = coheriq_kernels_array_get_n_columns (array) *
                   coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
  gsize n_rows = row_size > 0 ? (gsize) rows->len / row_size : 0;

  if (!coheriq_kernels_array_map (
          array, to_array ? COHERIQ_KERNELS_ACCESS_OVERWRITE : COHERIQ_KERNELS_ACCESS_READ,
          first_row, n_rows, &mapping, error))
    return FALSE;

  memmove (to_array ? mapping.data : rows->buf, to_array ? rows->buf : mapping.data,
           n_rows * row_size);
  return TRUE;
}

static PyObject *
transfer (PyObject *object, PyObject *args, gboolean to_array)
{
  g_autoptr (GError) error = NULL;
  Py_ssize_t first_row;
  Py_buffer rows;
  gboolean done;

  if (!PyArg_ParseTuple (args, to_array ? "ny*" : "nw*", &first_row, &rows))
    return NULL;

  /* A read may wait for queued work. A write that stopped would leave the rows undefined. */
  INTERRUPTIBLY (to_array ? INTERRUPT_NEVER : INTERRUPT_AND_REPEAT, &error,
                 done = copy_rows (array_of (object), to_array, (gsize) first_row, &rows, &error));
  PyBuffer_Release (&rows);

  return done ? Py_NewRef (Py_None) : storage_raise (error);
}

static PyObject *
storage_read (PyObject *object, PyObject *args)
{
  return transfer (object, args, FALSE);
}

static PyObject *
storage_write (PyObject *object, PyObject *args)
{
  return transfer (object, args, TRUE);
}

static PyObject *
get_shape (PyObject *object, void *unused)
{
  CoheriqKernelsArray *array = array_of (object);
  guint rank = coheriq_kernels_array_get_rank (array);
  PyObject *shape = PyTuple_New (rank);

  for (guint i = 0; shape != NULL && i < rank; i++)
    {
      PyObject *length = PyLong_FromSize_t (coheriq_kernels_array_get_length (array, i));

      if (length != NULL)
        PyTuple_SET_ITEM (shape, i, length);
      else
        Py_CLEAR (shape);
    }

  return shape;
}

static PyObject *
get_n_rows (PyObject *object, void *unused)
{
  return PyLong_FromSize_t (coheriq_kernels_array_get_n_rows (array_of (object)));
}

static PyObject *
get_location (PyObject *object, void *unused)
{
  const char *location;

  WITHOUT_GIL (location = coheriq_kernels_array_get_location (array_of (object)));
  return PyUnicode_FromString (location);
}

static PyObject *
get_local_rows (PyObject *object, void *unused)
{
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array_of (object), &first_row, &n_rows);
  return PyObject_CallFunction ((PyObject *) &PySlice_Type, "nn", (Py_ssize_t) first_row,
                                (Py_ssize_t) (first_row + n_rows));
}

static PyObject *
get_code (PyObject *object, void *unused)
{
  return PyLong_FromLong (coheriq_kernels_array_get_dtype (array_of (object)));
}

static PyObject *
get_is_plain (PyObject *object, void *unused)
{
  return PyBool_FromLong (G_OBJECT_TYPE (array_of (object)) == plain_type);
}

static PyGetSetDef storage_properties[] = {
  { "shape", get_shape, NULL, "The length of each dimension." },
  { "location", get_location, NULL, "Where the contents are now: \"host\", or an engine's name." },
  { "local_rows", get_local_rows, NULL, "The rows that this process holds, as a slice." },
  { "_n_rows", get_n_rows },
  { "_code", get_code },
  { "_is_plain", get_is_plain },
  { NULL },
};

static PyMethodDef storage_methods[] = {
  { "_read", storage_read, METH_VARARGS },
  { "_write", storage_write, METH_VARARGS },
  { NULL },
};

PyTypeObject storage_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._kernels.Storage",
  .tp_basicsize = sizeof (Storage),
  .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
  .tp_dealloc = storage_dealloc,
  .tp_getset = storage_properties,
  .tp_methods = storage_methods,
};
