/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of coheriq.kernels.Array: a CoheriqKernelsArray, and the buffer protocol both ways. */

#include "storage.h"

typedef struct
{
  PyObject ob_base;
  CoheriqKernelsArray *array;
} Storage;

typedef struct
{
  CoheriqKernelsMapping mapping;
  Py_ssize_t shape[2];
  Py_ssize_t strides[2];
} Export;

static const char *const formats[] = {
  [COHERIQ_KERNELS_DTYPE_FLOAT32] = "f",
  [COHERIQ_KERNELS_DTYPE_FLOAT64] = "d",
  [COHERIQ_KERNELS_DTYPE_COMPLEX64] = "Zf",
  [COHERIQ_KERNELS_DTYPE_COMPLEX128] = "Zd",
};

/* The class of results, and the function that turns a GError into an exception. */
static PyTypeObject *result_type;
static PyObject *translate;
/* The type of an array that is one block of this process's memory. */
static GType plain_type;

static inline CoheriqKernelsArray *
array_of (PyObject *object)
{
  return ((Storage *) object)->array;
}

PyObject *
storage_configure (PyObject *module, PyObject *args)
{
  static double element;
  g_autoptr (CoheriqKernelsArray) sample = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT64, 1, 1, 1, &element, FALSE, NULL, NULL, NULL);
  PyTypeObject *type;
  PyObject *function;

  if (!PyArg_ParseTuple (args, "O!O", &PyType_Type, &type, &function))
    return NULL;
  if (!PyType_IsSubtype (type, &storage_type))
    return PyErr_Format (PyExc_TypeError, "%R is not a kind of Storage", type);

  plain_type = G_OBJECT_TYPE (sample);
  Py_XSETREF (result_type, (PyTypeObject *) Py_NewRef (type));
  Py_XSETREF (translate, Py_NewRef (function));
  Py_RETURN_NONE;
}

PyObject *
storage_raise (const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  PyObject *exception = PyObject_CallFunction (translate, "sis", g_quark_to_string (error->domain),
                                               error->code, message);

  if (exception != NULL)
    PyErr_SetObject ((PyObject *) Py_TYPE (exception), exception);
  Py_XDECREF (exception);
  return NULL;
}

PyObject *
storage_take (CoheriqKernelsArray *array, const GError *error)
{
  PyObject *self;

  if (array == NULL)
    return storage_raise (error);

  self = result_type->tp_alloc (result_type, 0);
  if (self != NULL)
    ((Storage *) self)->array = array;
  else
    g_object_unref (array);

  return self;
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

/* An engine may drop its last reference on any thread, and at any time. */
static void
release_borrowed (gpointer view)
{
  if (Py_IsInitialized ())
    {
      PyGILState_STATE state = PyGILState_Ensure ();

      PyBuffer_Release (view);
      PyGILState_Release (state);
    }

  g_free (view);
}

static CoheriqKernelsArray *
borrow_view (Py_buffer *view)
{
  if (view->ndim < 1 || view->ndim > 2 || view->format == NULL)
    return NULL;

  for (guint dtype = 0; dtype < G_N_ELEMENTS (formats); dtype++)
    if (g_str_equal (view->format, formats[dtype]))
      return coheriq_kernels_array_new_borrowed (dtype, (guint) view->ndim, (gsize) view->shape[0],
                                                 view->ndim == 2 ? (gsize) view->shape[1] : 1,
                                                 view->buf, !view->readonly, release_borrowed, view,
                                                 NULL);

  return NULL;
}

/* Returns an array over the memory of @exporter, or None if that would need a copy. */
PyObject *
storage_borrow (PyObject *module, PyObject *exporter)
{
  Py_buffer *view = g_new (Py_buffer, 1);
  CoheriqKernelsArray *array;

  if (PyObject_GetBuffer (exporter, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
    {
      PyErr_Clear ();
      g_free (view);
      Py_RETURN_NONE;
    }

  array = borrow_view (view);
  if (array != NULL)
    return storage_take (array, NULL);

  release_borrowed (view);
  Py_RETURN_NONE;
}

PyObject *
storage_allocate (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  CoheriqKernelsArray *array;
  unsigned int dtype, n_dims;
  Py_ssize_t n_rows, n_columns;

  if (!PyArg_ParseTuple (args, "IInn", &dtype, &n_dims, &n_rows, &n_columns))
    return NULL;

  WITHOUT_GIL (
      array = coheriq_kernels_array_new (dtype, n_dims, (gsize) n_rows, (gsize) n_columns, &error));
  return storage_take (array, error);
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

  return storage_take (g_object_ref (object), NULL);
}

static void
storage_dealloc (PyObject *object)
{
  CoheriqKernelsArray *array = array_of (object);

  if (G_OBJECT_TYPE (array) == plain_type)
    g_object_unref (array);
  else
    WITHOUT_GIL (g_object_unref (array));

  Py_TYPE (object)->tp_free (object);
}

/* Any other array would stay mapped, and so off its device, for as long as some view lived. */
static int
storage_get_buffer (PyObject *object, Py_buffer *view, int flags)
{
  CoheriqKernelsArray *array = array_of (object);
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);
  gboolean is_writable = coheriq_kernels_array_is_writable (array);
  Py_ssize_t size = (Py_ssize_t) coheriq_kernels_dtype_get_size (dtype);
  g_autofree Export *export = g_new0 (Export, 1);

  view->obj = NULL;
  export->shape[0] = (Py_ssize_t) coheriq_kernels_array_get_n_rows (array);
  export->shape[1] = (Py_ssize_t) coheriq_kernels_array_get_n_columns (array);
  export->strides[0] = export->shape[1] * size;
  export->strides[1] = size;

  if (G_OBJECT_TYPE (array) != plain_type || ((flags & PyBUF_WRITABLE) && !is_writable) ||
      ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && export->shape[0] > 1 &&
       export->shape[1] > 1) ||
      !coheriq_kernels_array_map_all (
          array, is_writable ? COHERIQ_KERNELS_ACCESS_WRITE : COHERIQ_KERNELS_ACCESS_READ,
          &export->mapping, NULL))
    {
      PyErr_SetString (PyExc_BufferError, "the array has no such buffer; use numpy.asarray");
      return -1;
    }

  *view = (Py_buffer){
    .buf = export->mapping.data,
    .obj = Py_NewRef (object),
    .len = export->shape[0] * export->strides[0],
    .itemsize = size,
    .readonly = !is_writable,
    .ndim = (flags & PyBUF_ND) ? (int) coheriq_kernels_array_get_n_dims (array) : 1,
    .format = (flags & PyBUF_FORMAT) ? (char *) formats[dtype] : NULL,
    .shape = (flags & PyBUF_ND) ? export->shape : NULL,
    .strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? export->strides : NULL,
  };
  view->internal = g_steal_pointer (&export);
  return 0;
}

static void
storage_release_buffer (PyObject *object, Py_buffer *view)
{
  g_autofree Export *export = view->internal;

  coheriq_kernels_mapping_clear (&export->mapping);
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

  WITHOUT_GIL (done = copy_rows (array_of (object), to_array, (gsize) first_row, &rows, &error));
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

  return Py_BuildValue (coheriq_kernels_array_get_n_dims (array) == 1 ? "(n)" : "(nn)",
                        (Py_ssize_t) coheriq_kernels_array_get_n_rows (array),
                        (Py_ssize_t) coheriq_kernels_array_get_n_columns (array));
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
  { "_code", get_code },
  { "_is_plain", get_is_plain },
  { NULL },
};

static PyMethodDef storage_methods[] = {
  { "_read", storage_read, METH_VARARGS },
  { "_write", storage_write, METH_VARARGS },
  { NULL },
};

static PyBufferProcs storage_buffer = { storage_get_buffer, storage_release_buffer };

PyTypeObject storage_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._kernels.Storage",
  .tp_basicsize = sizeof (Storage),
  .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
  .tp_dealloc = storage_dealloc,
  .tp_as_buffer = &storage_buffer,
  .tp_getset = storage_properties,
  .tp_methods = storage_methods,
};
