/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "bridge.h"

/* What the watchers of a Python domain get for a call's arguments: those of a vectorcall. */
typedef struct
{
  PyObject *const *args;
  Py_ssize_t n_positional;
  PyObject *keywords;
  /* Set if something meant for the program, such as KeyboardInterrupt, came while it was stored. */
  PyObject *interruption;
} PythonCall;
