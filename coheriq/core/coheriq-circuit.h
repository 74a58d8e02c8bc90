/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

/**
 * CoheriqCircuitKind:
 * @COHERIQ_CIRCUIT_KIND_HOST: the processor that runs the program
 * @COHERIQ_CIRCUIT_KIND_DEVICE: an accelerator, such as a GPU
 * @COHERIQ_CIRCUIT_KIND_SOFTWARE: an accelerator that the host emulates
 *
 * What sort of hardware a [class@Circuit] is.
 */
typedef enum
{
  COHERIQ_CIRCUIT_KIND_HOST,
  COHERIQ_CIRCUIT_KIND_DEVICE,
  COHERIQ_CIRCUIT_KIND_SOFTWARE,
} CoheriqCircuitKind;

#define COHERIQ_TYPE_CIRCUIT (coheriq_circuit_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (CoheriqCircuit, coheriq_circuit, COHERIQ, CIRCUIT, GObject)

COHERIQ_AVAILABLE_IN_1_0
CoheriqCircuit *coheriq_circuit_new (guint index,
                                     const char *name,
                                     CoheriqCircuitKind kind,
                                     const char *driver);

COHERIQ_AVAILABLE_IN_1_0
guint coheriq_circuit_get_index (CoheriqCircuit *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_circuit_get_name (CoheriqCircuit *self);

COHERIQ_AVAILABLE_IN_1_0
CoheriqCircuitKind coheriq_circuit_get_kind (CoheriqCircuit *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_circuit_get_driver (CoheriqCircuit *self);

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_circuit_get_tier (CoheriqCircuit *self);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_circuit_set_tier (CoheriqCircuit *self, guint tier);

G_END_DECLS
