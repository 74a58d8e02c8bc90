/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a result is held in a GVariant. What GVariant has no type for is a lone dictionary entry,
 * whose key says what it is; it is boxed, so that an array of them is not a dictionary. */

#include "config.h"

#include "coheriq-result-private.h"

#include <glib/gi18n-lib.h>

static const CoheriqElementType element_types[] = {
  { "bool", 'b', COHERIQ_NUMBER_BOOLEAN, 1 },      { "int8", 0, COHERIQ_NUMBER_SIGNED, 1 },
  { "int16", 'n', COHERIQ_NUMBER_SIGNED, 2 },      { "int32", 'i', COHERIQ_NUMBER_SIGNED, 4 },
  { "int64", 'x', COHERIQ_NUMBER_SIGNED, 8 },      { "uint8", 'y', COHERIQ_NUMBER_UNSIGNED, 1 },
  { "uint16", 'q', COHERIQ_NUMBER_UNSIGNED, 2 },   { "uint32", 'u', COHERIQ_NUMBER_UNSIGNED, 4 },
  { "uint64", 't', COHERIQ_NUMBER_UNSIGNED, 8 },   { "float32", 0, COHERIQ_NUMBER_REAL, 4 },
  { "float64", 'd', COHERIQ_NUMBER_REAL, 8 },      { "complex64", 0, COHERIQ_NUMBER_COMPLEX, 8 },
  { "complex128", 0, COHERIQ_NUMBER_COMPLEX, 16 },
};

/**
 * coheriq_result_error_quark:
 *
 * Gets the error domain `COHERIQ_RESULT_ERROR`.
 *
 * Returns: the quark
 *
 * Since: 1.1
 */
GQuark
coheriq_result_error_quark (void)
{
  return g_quark_from_static_string ("coheriq-result-error-quark");
}

/**
 * coheriq_result_new_array:
 * @element_type: `bool`, `int8` to `int64`, `uint8` to `uint64`, `float32`, `float64`, `complex64`
 *   or `complex128`
 * @shape: (array length=n_dims) (nullable): its length along each dimension
 * @n_dims: how many dimensions it has, up to 64; 0 for a single number
 * @data: its elements, the last index varying fastest, in the machine's byte order
 *
 * Makes an array of numbers, as a result or a part of one: see [method@Workload.compare]. An array
 * of another type, or whose @data does not fit its @shape, cannot be compared.
 *
 * Returns: (transfer none): a floating reference
 *
 * Since: 1.1
 */
GVariant *
coheriq_result_new_array (const char *element_type,
                          const guint64 *shape,
                          gsize n_dims,
                          GBytes *data)
{
  g_return_val_if_fail (element_type != NULL, NULL);
  g_return_val_if_fail (shape != NULL || n_dims == 0, NULL);
  g_return_val_if_fail (data != NULL, NULL);

  return g_variant_new_variant (g_variant_new (
      "{s(@at@ay)}", element_type,
      g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, shape, n_dims, sizeof *shape),
      g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, data, TRUE)));
}

/**
 * coheriq_result_new_exception:
 * @type: the name of the exception's type, or of the error's domain and code
 * @message: what it said, which is shown and not compared
 *
 * Makes the result of a call that is meant to fail: see [method@Workload.compare].
 *
 * Returns: (transfer none): a floating reference
 *
 * Since: 1.1
 */
GVariant *
coheriq_result_new_exception (const char *type, const char *message)
{
  g_return_val_if_fail (type != NULL && message != NULL, NULL);

  return g_variant_new_variant (g_variant_new (
      "{s(s@s)}", "exception", type, g_variant_new_take_string (g_utf8_make_valid (message, -1))));
}

/**
 * coheriq_result_new_opaque:
 * @reason: why it cannot be compared
 *
 * Stands for a result, or a part of one, that cannot be compared. If the rest agrees, the check is
 * reported as unchecked. It is a miss where the reference gives something that can be compared.
 *
 * Returns: (transfer none): a floating reference
 *
 * Since: 1.1
 */
GVariant *
coheriq_result_new_opaque (const char *reason)
{
  g_return_val_if_fail (reason != NULL, NULL);

  return g_variant_new_variant (g_variant_new ("{ss}", "opaque", reason));
}

static const CoheriqElementType *
find_element_type (const char *name, char code)
{
  for (gsize i = 0; i < G_N_ELEMENTS (element_types); i++)
    if (name != NULL ? g_str_equal (element_types[i].name, name) : element_types[i].code == code)
      return &element_types[i];

  return NULL;
}

static gboolean
decode_array (CoheriqNode *self)
{
  g_autoptr (GVariant) shape = NULL;
  g_autoptr (GVariant) data = NULL;
  const guint64 *lengths;
  const char *name;
  gsize size;

  /* The children's data stays with the value. */
  g_variant_get (self->value, "{&s(@at@ay)}", &name, &shape, &data);
  lengths = g_variant_get_fixed_array (shape, &self->n_dims, sizeof *lengths);
  self->type = find_element_type (name, 0);
  self->data = g_variant_get_data (data);
  self->n_elements = 1;

  if (self->type == NULL || self->n_dims > COHERIQ_MAX_DIMS)
    return FALSE;

  for (gsize i = 0; i < self->n_dims; i++)
    {
      self->shape[i] = lengths[i];
      if (!g_size_checked_mul (&self->n_elements, self->n_elements, lengths[i]))
        return FALSE;
    }

  return g_size_checked_mul (&size, self->n_elements, self->type->size) &&
         size == g_variant_get_size (data);
}

static CoheriqNodeKind
decode (CoheriqNode *self)
{
  const char *type = g_variant_get_type_string (self->value);
  gboolean is_array = *type == 'a';

  self->type = find_element_type (NULL, type[is_array ? 1 : 0]);
  if (self->type != NULL)
    {
      self->data = g_variant_get_data (self->value);
      self->n_dims = is_array ? 1 : 0;
      self->n_elements = self->shape[0] = g_variant_get_size (self->value) / self->type->size;
      return g_str_equal (type, "ay") ? COHERIQ_NODE_BYTES : COHERIQ_NODE_NUMBERS;
    }

  if (*type == 'm')
    return COHERIQ_NODE_NOTHING;
  if (is_array || *type == '(')
    return is_array && type[1] == '{' ? COHERIQ_NODE_DICTIONARY : COHERIQ_NODE_SEQUENCE;
  if (g_str_equal (type, "{s(atay)}") && decode_array (self))
    return COHERIQ_NODE_NUMBERS;

  if (strchr ("sog", *type) != NULL)
    {
      self->text = g_variant_get_string (self->value, NULL);
      return COHERIQ_NODE_TEXT;
    }

  if (g_str_equal (type, "{s(ss)}"))
    {
      g_variant_get (self->value, "{s(&ss)}", NULL, &self->text, NULL);
      return COHERIQ_NODE_EXCEPTION;
    }

  if (g_str_equal (type, "{ss}"))
    g_variant_get (self->value, "{s&s}", NULL, &self->text);
  else
    self->text = _ ("Its type is unknown, or its data does not fit its shape");

  return COHERIQ_NODE_OPAQUE;
}

void
coheriq_node_init (CoheriqNode *self, GVariant *value)
{
  self->value = g_variant_ref (value);

  while (strchr ("vm", *g_variant_get_type_string (self->value)) != NULL &&
         g_variant_n_children (self->value) > 0)
    {
      g_autoptr (GVariant) box = self->value;

      self->value = g_variant_get_child_value (box, 0);
    }

  self->kind = decode (self);
}

/* Gets an item of a sequence, or what an array has at @index of its first dimension. */
void
coheriq_node_init_item (CoheriqNode *self, const CoheriqNode *parent, gsize index)
{
  if (parent->kind == COHERIQ_NODE_SEQUENCE)
    {
      g_autoptr (GVariant) item = g_variant_get_child_value (parent->value, index);

      coheriq_node_init (self, item);
      return;
    }

  self->kind = COHERIQ_NODE_NUMBERS;
  self->value = g_variant_ref (parent->value);
  self->type = parent->type;
  self->n_elements = parent->n_elements / parent->shape[0];
  self->data =
      self->n_elements > 0 ? parent->data + index * self->n_elements * self->type->size : NULL;
  self->n_dims = parent->n_dims - 1;
  memcpy (self->shape, parent->shape + 1, self->n_dims * sizeof *self->shape);
}

void
coheriq_node_clear (CoheriqNode *self)
{
  g_clear_pointer (&self->value, g_variant_unref);
}
