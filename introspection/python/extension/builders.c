/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CoheriqDomainBuilder and CoheriqEngineBuilder. Dropping a builder that is not materialized frees
 * its name. */

#include "native.h"

typedef struct
{
  PyObject ob_base;
  gpointer builder;
} Builder;

#define BUILDER(object) (((Builder *) (object))->builder)

static PyObject *
take_builder (PyTypeObject *type, gpointer builder, const GError *error)
{
  PyObject *self;

  if (builder == NULL)
    return bridge_raise (error);

  self = type->tp_alloc (type, 0);
  if (self != NULL)
    BUILDER (self) = builder;
  else
    UNLOCKED (g_object_unref (builder));

  return self;
}

static void
builder_dealloc (PyObject *self)
{
  UNLOCKED (g_object_unref (BUILDER (self)));
  Py_TYPE (self)->tp_free (self);
}

/* Defines the method for a function that takes the builder, a string and a GError. */
#define TEXT_METHOD(name)                                     \
  static PyObject *name (PyObject *self, PyObject *args)      \
  {                                                           \
    g_autoptr (GError) error = NULL;                          \
    const char *text;                                         \
                                                              \
    if (!PyArg_ParseTuple (args, "s", &text))                 \
      return NULL;                                            \
                                                              \
    UNLOCKED (coheriq_##name (BUILDER (self), text, &error)); \
    return bridge_finish (error);                             \
  }

TEXT_METHOD (domain_builder_add_candidate)
TEXT_METHOD (engine_builder_add_base)
TEXT_METHOD (engine_builder_add_override)
TEXT_METHOD (engine_builder_require_version)

static PyObject *
domain_builder_new (PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  g_autoptr (GError) error = NULL;
  const char *name, *prefix, *version, *oldest;
  CoheriqDomainBuilder *builder;

  if (!PyArg_ParseTuple (args, "szzz", &name, &prefix, &version, &oldest))
    return NULL;

  UNLOCKED (builder = coheriq_domain_builder_new (name, prefix, version, &error));
  if (builder != NULL && oldest != NULL &&
      !coheriq_domain_builder_set_oldest_version (builder, oldest, &error))
    UNLOCKED (g_clear_object (&builder));

  return take_builder (type, builder, error);
}

static PyObject *
domain_builder_set_signature (PyObject *self, PyObject *args)
{
  const char *candidate, *signature;

  if (!PyArg_ParseTuple (args, "ss", &candidate, &signature))
    return NULL;

  coheriq_domain_builder_set_signature (BUILDER (self), candidate, signature);
  Py_RETURN_NONE;
}

static PyObject *
domain_builder_set_container (PyObject *self, PyObject *args)
{
  const char *candidate;

  if (!PyArg_ParseTuple (args, "s", &candidate))
    return NULL;

  coheriq_domain_builder_set_container (BUILDER (self), candidate);
  Py_RETURN_NONE;
}

static PyObject *
domain_builder_materialize (PyObject *self, PyObject *unused)
{
  g_autoptr (GError) error = NULL;

  UNLOCKED (coheriq_domain_builder_materialize (BUILDER (self), &error));
  return bridge_finish (error);
}

static PyObject *
engine_builder_new (PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  g_autoptr (GError) error = NULL;
  CoheriqEngineBuilder *builder;
  const char *domain, *name;

  if (!PyArg_ParseTuple (args, "ss", &domain, &name))
    return NULL;

  UNLOCKED (builder = coheriq_engine_builder_new (domain, name, &error));
  return take_builder (type, builder, error);
}

static PyObject *
engine_builder_add_warning (PyObject *self, PyObject *args)
{
  const char *message;

  if (!PyArg_ParseTuple (args, "s", &message))
    return NULL;

  coheriq_engine_builder_add_warning (BUILDER (self), message);
  Py_RETURN_NONE;
}

static gboolean
run_hook (CoheriqEngine *engine, gpointer function, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result = PyObject_CallNoArgs (function);

  return result != NULL ? result != Py_False : bridge_catch (error);
}

static PyObject *
engine_builder_set_hook (PyObject *self, PyObject *args)
{
  PyObject *function;
  int stage;

  if (!PyArg_ParseTuple (args, "iO", &stage, &function))
    return NULL;

  Py_INCREF (function);
  UNLOCKED (
      coheriq_engine_builder_set_hook (BUILDER (self), stage, run_hook, function, bridge_release));
  Py_RETURN_NONE;
}

/* Takes the name of a GType. */
static PyObject *
engine_builder_set_engine_type (PyObject *self, PyObject *args)
{
  const char *name;

  if (!PyArg_ParseTuple (args, "s", &name))
    return NULL;

  UNLOCKED (coheriq_engine_builder_set_engine_type (BUILDER (self), g_type_from_name (name)));
  Py_RETURN_NONE;
}

static PyObject *
engine_builder_materialize (PyObject *self, PyObject *unused)
{
  g_autoptr (GError) error = NULL;

  UNLOCKED (coheriq_engine_builder_materialize (BUILDER (self), &error));
  return bridge_finish (error);
}

static PyMethodDef domain_builder_methods[] = {
  { "add_candidate", domain_builder_add_candidate, METH_VARARGS },
  { "set_signature", domain_builder_set_signature, METH_VARARGS },
  { "set_container", domain_builder_set_container, METH_VARARGS },
  { "materialize", domain_builder_materialize, METH_NOARGS },
  { NULL },
};

static PyMethodDef engine_builder_methods[] = {
  { "add_base", engine_builder_add_base, METH_VARARGS },
  { "add_override", engine_builder_add_override, METH_VARARGS },
  { "require_version", engine_builder_require_version, METH_VARARGS },
  { "add_warning", engine_builder_add_warning, METH_VARARGS },
  { "set_hook", engine_builder_set_hook, METH_VARARGS },
  { "set_engine_type", engine_builder_set_engine_type, METH_VARARGS },
  { "materialize", engine_builder_materialize, METH_NOARGS },
  { NULL },
};

static PyTypeObject domain_builder_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.DomainBuilder",
  .tp_basicsize = sizeof (Builder),
  .tp_flags = Py_TPFLAGS_DEFAULT,
  .tp_new = domain_builder_new,
  .tp_dealloc = builder_dealloc,
  .tp_methods = domain_builder_methods,
};

static PyTypeObject engine_builder_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.EngineBuilder",
  .tp_basicsize = sizeof (Builder),
  .tp_flags = Py_TPFLAGS_DEFAULT,
  .tp_new = engine_builder_new,
  .tp_dealloc = builder_dealloc,
  .tp_methods = engine_builder_methods,
};

int
builders_add_to (PyObject *module)
{
  if (PyModule_AddIntMacro (module, COHERIQ_STAGE_CHECK) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_STAGE_ACTIVATE) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_STAGE_DEACTIVATE) < 0 ||
      PyModule_AddType (module, &domain_builder_type) < 0)
    return -1;

  return PyModule_AddType (module, &engine_builder_type);
}
