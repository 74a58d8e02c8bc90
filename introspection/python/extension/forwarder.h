/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <Python.h>

extern PyTypeObject forwarder_type;
