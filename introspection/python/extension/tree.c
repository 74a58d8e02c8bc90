/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tree.h"

static GVariant *
convert_integer (PyObject *tree)
{
  int overflow;
  long long value = PyLong_AsLongLongAndOverflow (tree, &overflow);

  return overflow == 0 ? g_variant_new_int64 (value)
                       : g_variant_new_uint64 (PyLong_AsUnsignedLongLongMask (tree));
}

static GVariant *
convert_list (PyObject *tree)
{
  g_auto (GVariantBuilder) builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));

  for (Py_ssize_t i = 0; i < PyList_GET_SIZE (tree); i++)
    {
      GVariant *item = tree_to_variant (PyList_GET_ITEM (tree, i));

      if (item == NULL)
        return NULL;
      g_variant_builder_add (&builder, "v", item);
    }

  return g_variant_builder_end (&builder);
}

static GVariant *
convert_dictionary (PyObject *tree)
{
  g_auto (GVariantBuilder) builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  Py_ssize_t position = 0;
  PyObject *key, *value;

  while (PyDict_Next (tree, &position, &key, &value))
    {
      const char *name = PyUnicode_AsUTF8 (key);
      GVariant *item = name != NULL ? tree_to_variant (value) : NULL;

      if (item == NULL)
        return NULL;
      g_variant_builder_add (&builder, "{sv}", name, item);
    }

  return g_variant_builder_end (&builder);
}

static GVariant *
convert_array (PyObject *tree)
{
  g_autoptr (GBytes) bytes = NULL;
  g_autofree guint64 *lengths = NULL;
  PyObject *shape, *data;
  const char *type;

  if (!PyArg_ParseTuple (tree, "sO!S", &type, &PyTuple_Type, &shape, &data))
    return NULL;

  lengths = g_new (guint64, PyTuple_GET_SIZE (shape));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE (shape); i++)
    lengths[i] = PyLong_AsUnsignedLongLongMask (PyTuple_GET_ITEM (shape, i));

  bytes = g_bytes_new (PyBytes_AS_STRING (data), (gsize) PyBytes_GET_SIZE (data));
  return coheriq_result_new_array (type, lengths, (gsize) PyTuple_GET_SIZE (shape), bytes);
}

/* An Opaque has one field, a Raised has two, and an Array has three. */
static GVariant *
convert_record (PyObject *tree)
{
  const char *first, *second = NULL;

  if (PyTuple_GET_SIZE (tree) == 3)
    return convert_array (tree);
  if (!PyArg_ParseTuple (tree, "s|s", &first, &second))
    return NULL;

  return second != NULL ? coheriq_result_new_exception (first, second)
                        : coheriq_result_new_opaque (first);
}

GVariant *
tree_to_variant (PyObject *tree)
{
  const char *text;

  if (tree == Py_None)
    return g_variant_new_maybe (G_VARIANT_TYPE_VARIANT, NULL);
  if (PyBool_Check (tree))
    return g_variant_new_boolean (tree == Py_True);
  if (PyLong_Check (tree))
    return convert_integer (tree);
  if (PyFloat_Check (tree))
    return g_variant_new_double (PyFloat_AS_DOUBLE (tree));
  if (PyBytes_Check (tree))
    return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, PyBytes_AS_STRING (tree),
                                      (gsize) PyBytes_GET_SIZE (tree), 1);
  if (PyList_Check (tree))
    return convert_list (tree);
  if (PyDict_Check (tree))
    return convert_dictionary (tree);
  if (PyTuple_Check (tree))
    return convert_record (tree);

  text = PyUnicode_AsUTF8 (tree);
  return text != NULL ? g_variant_new_string (text) : NULL;
}
