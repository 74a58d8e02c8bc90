/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The parts of coheriq._native. Each adds its own functions, types and constants to the module, and
 * returns a negative number if that raises. */

#pragma once

#include "bridge.h"

int builders_add_to (PyObject *module);
int adopted_add_to (PyObject *module, PyTypeObject *forwarder_type, PyObject *decline);
int forwarder_add_to (PyObject *module);
int recording_add_to (PyObject *module);
int registry_add_to (PyObject *module);
int selection_add_to (PyObject *module);
int source_add_to (PyObject *module);
int watcher_add_to (PyObject *module);

/* Returns the entry of @engine in the domain's active lineage, or its head if @engine is NULL; NULL
 * if there is none. It settles nothing. */
CoheriqEngine *registry_get_active_entry (const char *domain, const char *engine);
