/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Questions to the registry, and activation. Domains and engines go by their names: through
 * PyGObject, an engine would get a class that then stands in for the one of its typelib. */

#include "native.h"

#include "interrupt.h"

/* Only `auto` takes long in C, and watching for Ctrl-C costs a thread. @request is NULL for a first
 * use, which reads the domain's variable. */
static InterruptMode
choose_interrupt_mode (const char *domain, const char *request)
{
  g_autofree char *variable = NULL;

  if (request == NULL)
    UNLOCKED (variable = coheriq_get_engine_variable (domain, NULL));
  if (variable != NULL)
    request = g_getenv (variable);

  return request != NULL && strstr (request, COHERIQ_AUTO) != NULL ? INTERRUPT_AND_REPEAT
                                                                   : INTERRUPT_NEVER;
}

static PyObject *
enable_engine (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "ss", &domain, &engine))
    return NULL;

  INTERRUPTIBLY (choose_interrupt_mode (domain, engine), &error,
                 coheriq_enable_engine (domain, engine, &error));
  return bridge_finish (error);
}

static PyObject *
find_owner (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  const char *domain, *candidate;
  CoheriqEngine *owner;

  if (!PyArg_ParseTuple (args, "ss", &domain, &candidate))
    return NULL;

  INTERRUPTIBLY (choose_interrupt_mode (domain, NULL), &error,
                 owner = coheriq_find_owner (domain, candidate, &error));
  return owner != NULL ? PyUnicode_FromString (coheriq_engine_get_name (owner))
                       : bridge_raise (error);
}

CoheriqEngine *
registry_get_active_entry (const char *domain, const char *engine)
{
  CoheriqEngine *head;

  UNLOCKED (head = coheriq_active_engine (domain, NULL) != NULL
                       ? coheriq_settle_domain (domain, NULL)
                       : NULL);
  return head != NULL && engine != NULL ? coheriq_engine_get_base_by_name (head, engine) : head;
}

/* An engine that is not in the active lineage, as when its own tests call an override, is followed
 * by its own bases. */
static PyObject *
find_next_owner (PyObject *module, PyObject *args)
{
  g_autoptr (CoheriqEngine) inspected = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GList) lineage = NULL;
  const char *domain, *engine, *candidate;
  CoheriqEngine *entry;

  if (!PyArg_ParseTuple (args, "sss", &domain, &engine, &candidate))
    return NULL;

  entry = registry_get_active_entry (domain, engine);
  if (entry == NULL)
    UNLOCKED (entry = inspected = coheriq_inspect_engine (domain, engine, &error));
  if (entry == NULL)
    return bridge_raise (error);

  lineage = coheriq_engine_get_lineage (entry);
  entry = coheriq_engine_get_owner (lineage->next->data, candidate);
  return Py_BuildValue ("sO", coheriq_engine_get_name (entry),
                        inspected == NULL ? Py_True : Py_False);
}

static PyObject *
decline (PyObject *module, PyObject *args)
{
  const char *domain, *engine, *candidate, *reason;
  g_autoptr (GError) error = NULL;
  CoheriqEngine *entry;

  if (!PyArg_ParseTuple (args, "ssss", &domain, &engine, &candidate, &reason))
    return NULL;

  entry = registry_get_active_entry (domain, engine);
  if (entry != NULL)
    coheriq_engine_decline (entry, candidate, reason, &error);
  return bridge_finish (error);
}

/* Raises if the engine cannot be loaded, or cannot run here. */
static PyObject *
check_engine (PyObject *module, PyObject *args)
{
  g_autoptr (CoheriqEngine) head = NULL;
  g_autoptr (GError) error = NULL;
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "ss", &domain, &engine))
    return NULL;

  UNLOCKED (head = coheriq_inspect_engine (domain, engine, &error));
  if (head != NULL)
    UNLOCKED (coheriq_engine_check_lineage (head, &error));
  return bridge_finish (error);
}

/* Whether the engine has a circuit that is not emulated. One that cannot be loaded has none. */
static PyObject *
has_hardware (PyObject *module, PyObject *args)
{
  g_autoptr (CoheriqEngine) head = NULL;
  g_autoptr (GListModel) circuits = NULL;
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "ss", &domain, &engine))
    return NULL;

  UNLOCKED (head = coheriq_inspect_engine (domain, engine, NULL));
  if (head != NULL)
    UNLOCKED (circuits = coheriq_engine_list_circuits (head, NULL));

  for (guint i = 0; circuits != NULL && i < g_list_model_get_n_items (circuits); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (circuits, i);

      if (coheriq_circuit_get_kind (circuit) != COHERIQ_CIRCUIT_KIND_SOFTWARE)
        Py_RETURN_TRUE;
    }

  Py_RETURN_FALSE;
}

static PyObject *
active_lineage (PyObject *module, PyObject *args)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GList) lineage = NULL;
  const char *domain;
  CoheriqEngine *head;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  head = registry_get_active_entry (domain, NULL);
  lineage = head != NULL ? coheriq_engine_get_lineage (head) : NULL;
  for (GList *link = lineage; link != NULL; link = link->next)
    g_ptr_array_add (names, (char *) coheriq_engine_get_name (link->data));
  g_ptr_array_add (names, NULL);

  return bridge_new_list ((const char *const *) names->pdata);
}

static PyObject *
active_engine (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  UNLOCKED (engine = coheriq_active_engine (domain, &error));
  return error == NULL ? Py_BuildValue ("z", engine) : bridge_raise (error);
}

static PyObject *
available_engines (PyObject *module, PyObject *args)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = NULL;
  const char *domain;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  UNLOCKED (names = coheriq_available_engines (domain, &error));
  return names != NULL ? bridge_new_list ((const char *const *) names) : bridge_raise (error);
}

static PyObject *
known_domains (PyObject *module, PyObject *unused)
{
  g_auto (GStrv) names = NULL;

  UNLOCKED (names = coheriq_known_domains ());
  return bridge_new_list ((const char *const *) names);
}

static PyObject *
get_engine_variable (PyObject *module, PyObject *args)
{
  g_autofree char *variable = NULL;
  const char *domain;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  UNLOCKED (variable = coheriq_get_engine_variable (domain, NULL));
  return Py_BuildValue ("z", variable);
}

static PyObject *
retire_engine (PyObject *module, PyObject *args)
{
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "ss", &domain, &engine))
    return NULL;

  UNLOCKED (coheriq_retire_engine (domain, engine));
  Py_RETURN_NONE;
}

int
registry_add_to (PyObject *module)
{
  static PyMethodDef functions[] = {
    { "enable_engine", enable_engine, METH_VARARGS },
    { "find_owner", find_owner, METH_VARARGS },
    { "find_next_owner", find_next_owner, METH_VARARGS },
    { "decline", decline, METH_VARARGS },
    { "check_engine", check_engine, METH_VARARGS },
    { "has_hardware", has_hardware, METH_VARARGS },
    { "active_lineage", active_lineage, METH_VARARGS },
    { "active_engine", active_engine, METH_VARARGS },
    { "available_engines", available_engines, METH_VARARGS },
    { "known_domains", known_domains, METH_NOARGS },
    { "get_engine_variable", get_engine_variable, METH_VARARGS },
    { "retire_engine", retire_engine, METH_VARARGS },
    { NULL },
  };

  if (PyModule_AddIntMacro (module, COHERIQ_ERROR_DOMAIN) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_INHERITANCE) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_DOMAIN_NOT_FOUND) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_ENGINE_NOT_FOUND) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_FORKED) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_SETTLED) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_ERROR_REENTERED) < 0)
    return -1;

  return PyModule_AddFunctions (module, functions);
}
