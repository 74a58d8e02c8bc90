/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "interrupt.h"
#include "loan.h"

/* Runs a statement with the GIL released. Even a small call may wait: for an activation that needs
 * the GIL, for a device, or for another process. */
#define WITHOUT_GIL(statement)                     \
  G_STMT_START                                     \
  {                                                \
    PyThreadState *thread_ = PyEval_SaveThread (); \
    statement;                                     \
    PyEval_RestoreThread (thread_);                \
  }                                                \
  G_STMT_END

typedef struct
{
  PyObject ob_base;
  CoheriqKernelsArray *array;
  /* The loan that `array` belongs to, if any. */
  Loan *loan;
} Storage;

extern PyTypeObject storage_type;

/* buffer.c builds on storage.c, so it is the module that gives this to the type. */
extern PyBufferProcs storage_buffer;

/* The type of an array that is one block of this process's memory. */
extern GType plain_type;

static inline CoheriqKernelsArray *
array_of (PyObject *object)
{
  return ((Storage *) object)->array;
}

/* Takes over @array. */
PyObject *storage_take (CoheriqKernelsArray *array);

/* Tells whether writing one array may change the other. Either may be NULL. */
gboolean storage_arrays_overlap (CoheriqKernelsArray *a, CoheriqKernelsArray *b);

/* Converters for PyArg_ParseTuple (). The second takes None too. */
int storage_convert (PyObject *object, void *array);
int storage_convert_optional (PyObject *object, void *array);

/* Always returns NULL. An exception that a signal handler has raised stands. */
PyObject *storage_raise (const GError *error);

PyObject *storage_configure (PyObject *module, PyObject *args);
PyObject *storage_borrow (PyObject *module, PyObject *ndarray);
PyObject *storage_allocate (PyObject *module, PyObject *args);
PyObject *storage_wrap (PyObject *module, PyObject *capsule);

PyObject *process_count_threads (PyObject *module, PyObject *unused);
PyObject *process_limit_threads (PyObject *module, PyObject *args);
PyObject *process_set_exit_status (PyObject *module, PyObject *args);

/* Tells whether @value is a float, or an int that is sure to convert to one. */
gboolean direct_is_plain_number (PyObject *value);

PyObject *direct_configure (PyObject *module, PyObject *error);
PyObject *direct_call (PyObject *module, PyObject *const *args, Py_ssize_t n_args);
