/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <Python.h>

/* coheriq._kernels.Formula: a CoheriqKernelsFormula, held by a Python object. */
extern PyTypeObject formula_type;

PyObject *formula_call_known (PyObject *module, PyObject *const *args, Py_ssize_t n_args);

PyObject *formula_list_operations (PyObject *module, PyObject *unused);
