/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The short way to a kernel, for arguments that need no conversion. It reports no bad argument: it
 * declines the call, and _operands.py converts or refuses. */

#include "storage.h"

/* The letters of a signature. Either kind of output comes last. */
enum
{
  /* The kernel gets it as it is. */
  OPTION = '.',
  NUMBER = 'n',
  ARRAY = 'a',
  COMPLEX_ARRAY = 'c',
  VECTOR = 'v',
  OPTIONAL_OUTPUT = 'o',
  UPDATED_ARRAY = 'u',
};

#define ANY_DTYPE (-1)

static PyObject *overlap_error;

PyObject *
direct_configure (PyObject *module, PyObject *error)
{
  Py_XSETREF (overlap_error, Py_NewRef (error));
  Py_RETURN_NONE;
}

/* All the inputs must have one type, which the first leaves in @shared_dtype. */
static gboolean
array_fits (CoheriqKernelsArray *array, char kind, int *shared_dtype)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);

  if (*shared_dtype == ANY_DTYPE)
    *shared_dtype = (int) dtype;
  if (kind != OPTIONAL_OUTPUT && *shared_dtype != (int) dtype)
    return FALSE;

  switch (kind)
    {
    case COMPLEX_ARRAY:
      return dtype != coheriq_kernels_dtype_get_real (dtype);
    case VECTOR:
      return coheriq_kernels_array_get_rank (array) == 1;
    case OPTIONAL_OUTPUT:
    case UPDATED_ARRAY:
      return coheriq_kernels_array_is_writable (array);
    default:
      return TRUE;
    }
}

gboolean
direct_is_plain_number (PyObject *value)
{
  int overflow = 0;

  if (!PyLong_CheckExact (value))
    return PyFloat_CheckExact (value);

  PyLong_AsLongLongAndOverflow (value, &overflow);
  return overflow == 0;
}

/* Returns what the kernel takes for @value, or NULL, with an exception only if memory ran out. */
static PyObject *
accept_argument (PyObject *value, char kind, int *shared_dtype)
{
  PyObject *storage;

  if (kind == NUMBER)
    return direct_is_plain_number (value) ? Py_NewRef (value) : NULL;
  if (kind == OPTION || (kind == OPTIONAL_OUTPUT && value == Py_None))
    return Py_NewRef (value);

  /* A subclass of NumPy's array may mean more than its memory, as a masked array does. */
  if (Py_IS_TYPE (value, ndarray_type))
    storage = storage_borrow (NULL, value);
  else if (PyObject_TypeCheck (value, &storage_type))
    storage = Py_NewRef (value);
  else
    return NULL;

  if (storage != NULL &&
      (storage == Py_None || !array_fits (array_of (storage), kind, shared_dtype)))
    Py_CLEAR (storage);

  return storage;
}

/* direct (kernel, signature, *arguments) returns the output that it was given, or else the kernel's
 * result. It returns None, having written nothing, if it declines. */
PyObject *
direct_call (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  int shared_dtype = ANY_DTYPE;
  PyObject *accepted, *result, *last;
  const char *signature;
  Py_ssize_t length = 0;

  signature = n_args > 2 ? PyUnicode_AsUTF8AndSize (args[1], &length) : NULL;
  if (signature == NULL || length != n_args - 2)
    return PyErr_Format (PyExc_TypeError, "expected a kernel, a signature and its arguments");

  accepted = PyTuple_New (length);
  if (accepted == NULL)
    return NULL;

  for (Py_ssize_t i = 0; i < length; i++)
    {
      PyObject *argument = accept_argument (args[i + 2], signature[i], &shared_dtype);

      if (argument == NULL)
        {
          Py_DECREF (accepted);
          return PyErr_Occurred () ? NULL : Py_NewRef (Py_None);
        }

      PyTuple_SET_ITEM (accepted, i, argument);
    }

  result = PyObject_Call (args[0], accepted, NULL);
  Py_DECREF (accepted);

  if (result == NULL && PyErr_ExceptionMatches (overlap_error))
    {
      PyErr_Clear ();
      Py_RETURN_NONE;
    }

  last = args[n_args - 1];
  if (result != NULL && last != Py_None &&
      (signature[length - 1] == OPTIONAL_OUTPUT || signature[length - 1] == UPDATED_ARRAY))
    Py_SETREF (result, Py_NewRef (last));

  return result;
}
