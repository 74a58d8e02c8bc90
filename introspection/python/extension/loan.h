/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arrays of the kernels over the memory of NumPy's arrays. Every function here needs the GIL. */

#pragma once

#include <Python.h>

#include <coheriq/coheriq-kernels.h>

/* What makes two arrays over borrowed memory interchangeable. */
typedef struct
{
  gpointer data;
  CoheriqKernelsDtype dtype;
  gboolean is_writable;
  guint rank;
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
} Layout;

/* It lives as long as its array. */
typedef struct
{
  CoheriqKernelsArray *array;
  /* NumPy's array, or NULL while the loan waits to be used again. */
  PyObject *owner;
  Layout layout;
} Loan;

/* numpy.ndarray. */
extern PyTypeObject *ndarray_type;

/* Borrows the memory of @ndarray, which must be one. Returns NULL, with no exception, if the
 * kernels cannot use that memory as it is. */
Loan *loan_begin (PyObject *ndarray);

/* Gives up the reference to `self->array` that loan_begin () returned. */
void loan_end (Loan *self);
