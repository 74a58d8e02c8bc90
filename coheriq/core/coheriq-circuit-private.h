/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-circuit.h"

#include <gio/gio.h>

CoheriqCircuit *coheriq_circuit_pick (GListModel *circuits, const char *wanted, GError **error);
