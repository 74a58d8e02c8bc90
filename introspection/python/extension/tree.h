/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "bridge.h"

/* Returns a floating GVariant for a tree that coheriq._results has made, or raises. */
GVariant *tree_to_variant (PyObject *tree);
