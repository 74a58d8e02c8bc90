/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-circuit-private.h"
#include "coheriq-error.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqCircuit:
 *
 * A piece of hardware that an engine can run on: the host's processor, or one GPU.
 *
 * Since: 1.0
 */
struct _CoheriqCircuit
{
  GObject parent_instance;
  guint index;
  CoheriqCircuitKind kind;
  guint tier;
  char *name;
  char *driver;
};

G_DEFINE_FINAL_TYPE (CoheriqCircuit, coheriq_circuit, G_TYPE_OBJECT)

static void
coheriq_circuit_finalize (GObject *object)
{
  CoheriqCircuit *self = COHERIQ_CIRCUIT (object);

  g_free (self->name);
  g_free (self->driver);

  G_OBJECT_CLASS (coheriq_circuit_parent_class)->finalize (object);
}

static void
coheriq_circuit_class_init (CoheriqCircuitClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_circuit_finalize;
}

static void
coheriq_circuit_init (CoheriqCircuit *self)
{
}

/**
 * coheriq_circuit_new:
 * @index: the number that picks it, as in `engine@1`
 * @name: the hardware's name; any part of it picks it, as in `engine@nvidia`
 * @kind: what sort of hardware it is
 * @driver: (nullable): the name and version of its driver
 *
 * Describes a circuit, for [vfunc@Engine.find_circuits].
 *
 * Returns: (transfer full): the circuit
 *
 * Since: 1.0
 */
CoheriqCircuit *
coheriq_circuit_new (guint index, const char *name, CoheriqCircuitKind kind, const char *driver)
{
  CoheriqCircuit *self;

  g_return_val_if_fail (name != NULL, NULL);

  self = g_object_new (COHERIQ_TYPE_CIRCUIT, NULL);
  self->index = index;
  self->kind = kind;
  self->name = g_utf8_make_valid (name, -1);
  self->driver = driver != NULL ? g_utf8_make_valid (driver, -1) : NULL;

  return self;
}

/**
 * coheriq_circuit_get_index:
 * @self: a circuit
 *
 * Gets the number that picks this circuit.
 *
 * Returns: the index
 *
 * Since: 1.0
 */
guint
coheriq_circuit_get_index (CoheriqCircuit *self)
{
  g_return_val_if_fail (COHERIQ_IS_CIRCUIT (self), 0);

  return self->index;
}

/**
 * coheriq_circuit_get_name:
 * @self: a circuit
 *
 * Gets the hardware's name.
 *
 * Returns: the name
 *
 * Since: 1.0
 */
const char *
coheriq_circuit_get_name (CoheriqCircuit *self)
{
  g_return_val_if_fail (COHERIQ_IS_CIRCUIT (self), NULL);

  return self->name;
}

/**
 * coheriq_circuit_get_kind:
 * @self: a circuit
 *
 * Gets what sort of hardware this is.
 *
 * Returns: the kind
 *
 * Since: 1.0
 */
CoheriqCircuitKind
coheriq_circuit_get_kind (CoheriqCircuit *self)
{
  g_return_val_if_fail (COHERIQ_IS_CIRCUIT (self), COHERIQ_CIRCUIT_KIND_HOST);

  return self->kind;
}

/**
 * coheriq_circuit_get_driver:
 * @self: a circuit
 *
 * Gets the name and version of the hardware's driver.
 *
 * Returns: (nullable): the driver, if there is one
 *
 * Since: 1.0
 */
const char *
coheriq_circuit_get_driver (CoheriqCircuit *self)
{
  g_return_val_if_fail (COHERIQ_IS_CIRCUIT (self), NULL);

  return self->driver;
}

/**
 * coheriq_circuit_get_tier:
 * @self: a circuit
 *
 * Gets how fast the hardware is among the engine's circuits of its kind: a discrete GPU has a
 * higher tier than an integrated one. Work can be shared evenly among those of one kind and tier.
 *
 * Returns: the tier, which is 0 unless the engine has set it
 *
 * Since: 1.1
 */
guint
coheriq_circuit_get_tier (CoheriqCircuit *self)
{
  g_return_val_if_fail (COHERIQ_IS_CIRCUIT (self), 0);

  return self->tier;
}

/**
 * coheriq_circuit_set_tier:
 * @self: a new circuit
 * @tier: its tier
 *
 * Sets what [method@Circuit.get_tier] gives, in [vfunc@Engine.find_circuits].
 *
 * Since: 1.1
 */
void
coheriq_circuit_set_tier (CoheriqCircuit *self, guint tier)
{
  g_return_if_fail (COHERIQ_IS_CIRCUIT (self));

  self->tier = tier;
}

static gboolean
has_in_name (CoheriqCircuit *self, const char *part)
{
  g_autofree char *folded_name = g_utf8_casefold (self->name, -1);
  g_autofree char *folded_part = g_utf8_casefold (part, -1);

  return strstr (folded_name, folded_part) != NULL;
}

/* Longer numbers are taken for parts of names, so that `@4090` picks that model. */
#define MAX_INDEX 99

/* Returns the item of @circuits, which is not empty, that @wanted names. NULL names the first. */
CoheriqCircuit *
coheriq_circuit_pick (GListModel *circuits, const char *wanted, GError **error)
{
  g_autoptr (GString) known = NULL;
  gboolean by_index;
  guint64 index = 0;

  if (wanted == NULL)
    return g_list_model_get_item (circuits, 0);

  by_index = g_ascii_string_to_unsigned (wanted, 10, 0, MAX_INDEX, &index, NULL);
  known = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (circuits); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (circuits, i);

      if (by_index ? circuit->index == index : has_in_name (circuit, wanted))
        return g_steal_pointer (&circuit);

      g_string_append_printf (known, "%s%u (%s)", i > 0 ? ", " : "", circuit->index, circuit->name);
    }

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("It has no circuit “%s”, only %s"), wanted, known->str);
  return NULL;
}
