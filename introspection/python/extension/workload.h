/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "bridge.h"

/* Returns a workload whose virtual functions are the methods of @delegate, or raises. */
CoheriqWorkload *python_workload_new (PyObject *delegate);
