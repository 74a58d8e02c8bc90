/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The parts of coheriq._native. Each adds its own functions, types and constants to the module, and
 * returns a negative number if that raises. */

#pragma once

#include "bridge.h"

int builders_add_to (PyObject *module);
int forwarder_add_to (PyObject *module);
int registry_add_to (PyObject *module);
int selection_add_to (PyObject *module);
int source_add_to (PyObject *module);
