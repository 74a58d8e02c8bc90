/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Errors, lists and calls, on their way between Python and libcoheriq. */

#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <coheriq/coheriq.h>

/* For every call into libcoheriq that may wait, since it may wait for a thread that runs Python. */
#define UNLOCKED(statement)                        \
  G_STMT_START                                     \
  {                                                \
    PyThreadState *thread_ = PyEval_SaveThread (); \
    statement;                                     \
    PyEval_RestoreThread (thread_);                \
  }                                                \
  G_STMT_END

/* g_autoptr (PyObject), for code that holds the GIL. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PyObject, Py_DecRef)

/* A `g_auto (Gil)` that is set to `PyGILState_Ensure ()` holds the GIL to the end of its block. */
typedef PyGILState_STATE Gil;

static inline void
bridge_release_gil (Gil *gil)
{
  PyGILState_Release (*gil);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Gil, bridge_release_gil)

/* Takes the functions that turn a GError's fields into an exception, and an exception into them. */
PyObject *bridge_configure (PyObject *module, PyObject *args);

/* Raises what @error stands for, unless an exception is set already. Returns NULL. */
PyObject *bridge_raise (const GError *error);

/* Returns None, or raises if there is an @error. */
PyObject *bridge_finish (const GError *error);

/* Takes the exception that is set. */
PyObject *bridge_take_exception (void);

/* Moves the exception that is set into @error. Returns FALSE. */
gboolean bridge_catch (GError **error);

PyObject *bridge_new_list (const char *const *strings);

/* Copies a list of bytes objects, or raises. */
GStrv bridge_get_strings (PyObject *list);

/* A GDestroyNotify for a Python object, on any thread. */
void bridge_release (gpointer object);
