/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The buffer protocol, both ways: arrays over Python's memory, and views of the kernels'. */

#include "storage.h"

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
    return storage_take (array);

  release_borrowed (view);
  Py_RETURN_NONE;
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

PyBufferProcs storage_buffer = { storage_get_buffer, storage_release_buffer };
