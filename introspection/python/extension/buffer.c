/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The buffer protocol, through which NumPy views an array in host memory. */

#include "storage.h"

typedef struct
{
  CoheriqKernelsMapping mapping;
  Py_ssize_t shape[COHERIQ_KERNELS_MAX_RANK];
  Py_ssize_t strides[COHERIQ_KERNELS_MAX_RANK];
} Export;

static const char *const formats[] = {
  [COHERIQ_KERNELS_DTYPE_FLOAT32] = "f",
  [COHERIQ_KERNELS_DTYPE_FLOAT64] = "d",
  [COHERIQ_KERNELS_DTYPE_COMPLEX64] = "Zf",
  [COHERIQ_KERNELS_DTYPE_COMPLEX128] = "Zd",
};

/* Any other array would stay mapped, and so off its device, for as long as some view lived. */
static int
storage_get_buffer (PyObject *object, Py_buffer *view, int flags)
{
  CoheriqKernelsArray *array = array_of (object);
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);
  gboolean is_writable = coheriq_kernels_array_is_writable (array);
  Py_ssize_t size = (Py_ssize_t) coheriq_kernels_dtype_get_size (dtype);
  guint rank = coheriq_kernels_array_get_rank (array);
  g_autofree Export *export = g_new0 (Export, 1);
  Py_ssize_t n_bytes = size;
  guint n_long_axes = 0;

  view->obj = NULL;
  for (guint i = rank; i > 0; i--)
    {
      export->shape[i - 1] = (Py_ssize_t) coheriq_kernels_array_get_length (array, i - 1);
      export->strides[i - 1] = n_bytes;
      n_bytes *= export->shape[i - 1];
      n_long_axes += export->shape[i - 1] > 1;
    }

  if (G_OBJECT_TYPE (array) != plain_type || ((flags & PyBUF_WRITABLE) && !is_writable) ||
      ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && n_long_axes > 1) ||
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
    .len = n_bytes,
    .itemsize = size,
    .readonly = !is_writable,
    .ndim = (flags & PyBUF_ND) ? (int) rank : 1,
    .format = (flags & PyBUF_FORMAT) ? (char *) formats[dtype] : NULL,
    .shape = rank > 0 && (flags & PyBUF_ND) ? export->shape : NULL,
    .strides = rank > 0 && (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? export->strides : NULL,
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
