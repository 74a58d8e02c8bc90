/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A CoheriqSource whose virtual functions are the methods of a Python object. */

#include "native.h"

#define PYTHON_TYPE_SOURCE (python_source_get_type ())
G_DECLARE_FINAL_TYPE (CoheriqPythonSource, python_source, PYTHON, SOURCE, CoheriqSource)

struct _CoheriqPythonSource
{
  CoheriqSource parent_instance;
  /* Never released, since a source stays for the life of the process. */
  PyObject *delegate;
};

G_DEFINE_FINAL_TYPE (CoheriqPythonSource, python_source, COHERIQ_TYPE_SOURCE)

/* The one that add_source () made. */
static CoheriqPythonSource *added;

/* A listing cannot fail, so Ctrl-C is raised again once Python runs. */
static void
end_listing (PyObject *delegate)
{
  if (PyErr_Occurred () && PyErr_ExceptionMatches (PyExc_KeyboardInterrupt))
    {
      PyErr_Clear ();
      PyErr_SetInterrupt ();
    }
  else if (PyErr_Occurred ())
    PyErr_WriteUnraisable (delegate);
}

static GStrv
get_domains (PyObject *delegate)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) names = PyObject_CallMethod (delegate, "list_domains", NULL);
  GStrv domains = names != NULL ? bridge_get_strings (names) : NULL;

  end_listing (delegate);
  return domains;
}

static void
append_engines (PyObject *delegate, const char *domain, GListStore *engines)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) rows = PyObject_CallMethod (delegate, "list_engines", "s", domain);

  for (Py_ssize_t i = 0; rows != NULL && i < PyList_Size (rows); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = NULL;
      const char *name, *module, *origin, *description;

      if (!PyArg_ParseTuple (PyList_GET_ITEM (rows, i), "sssz", &name, &module, &origin,
                             &description))
        break;

      info = coheriq_engine_info_new (name, module, origin, description);
      g_list_store_append (engines, info);
    }

  end_listing (delegate);
}

static gboolean
import_module (PyObject *delegate, const char *module, const char *folder, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result = PyObject_CallMethod (delegate, "load_module", "sz", module, folder);

  return result != NULL || bridge_catch (error);
}

static GStrv
extend_environ (PyObject *delegate, GStrv envp, const char *const *domains)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) names = domains != NULL ? bridge_new_list (domains) : Py_NewRef (Py_None);
  g_autoptr (PyObject) flat = PyObject_CallMethod (delegate, "list_adoption_variables", "Oyy",
                                                   names, g_environ_getenv (envp, "PYTHONPATH"),
                                                   g_environ_getenv (envp, "COHERIQ_ADOPT"));
  g_auto (GStrv) pairs = flat != NULL ? bridge_get_strings (flat) : NULL;

  for (gsize i = 0; pairs != NULL && pairs[i] != NULL; i += 2)
    envp = g_environ_setenv (envp, pairs[i], pairs[i + 1], TRUE);

  end_listing (delegate);
  return envp;
}

/* A C library's exit handler may use a domain after the interpreter has gone. */
static void
python_source_list_engines (CoheriqSource *source, const char *domain, GListStore *engines)
{
  if (Py_IsInitialized ())
    append_engines (PYTHON_SOURCE (source)->delegate, domain, engines);
}

static GStrv
python_source_list_domains (CoheriqSource *source)
{
  return Py_IsInitialized () ? get_domains (PYTHON_SOURCE (source)->delegate) : NULL;
}

static gboolean
python_source_load_module (CoheriqSource *source,
                           const char *module,
                           const char *folder,
                           GError **error)
{
  return Py_IsInitialized () &&
         import_module (PYTHON_SOURCE (source)->delegate, module, folder, error);
}

static GStrv
python_source_adopt_in_environ (CoheriqSource *source, GStrv envp, const char *const *domains)
{
  return Py_IsInitialized () ? extend_environ (PYTHON_SOURCE (source)->delegate, envp, domains)
                             : envp;
}

static void
python_source_class_init (CoheriqPythonSourceClass *klass)
{
  COHERIQ_SOURCE_CLASS (klass)->list_engines = python_source_list_engines;
  COHERIQ_SOURCE_CLASS (klass)->list_domains = python_source_list_domains;
  COHERIQ_SOURCE_CLASS (klass)->load_module = python_source_load_module;
  COHERIQ_SOURCE_CLASS (klass)->adopt_in_environ = python_source_adopt_in_environ;
}

static void
python_source_init (CoheriqPythonSource *self)
{
}

static PyObject *
add_source (PyObject *module, PyObject *delegate)
{
  added = g_object_new (PYTHON_TYPE_SOURCE, NULL);
  added->delegate = Py_NewRef (delegate);
  UNLOCKED (coheriq_add_source (COHERIQ_SOURCE (added), "python3"));
  Py_RETURN_NONE;
}

static PyObject *
claim_domain (PyObject *module, PyObject *args)
{
  const char *domain;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  UNLOCKED (coheriq_source_claim_domain (COHERIQ_SOURCE (added), domain));
  Py_RETURN_NONE;
}

int
source_add_to (PyObject *module)
{
  static PyMethodDef functions[] = {
    { "add_source", add_source, METH_O },
    { "claim_domain", claim_domain, METH_VARARGS },
    { NULL },
  };

  return PyModule_AddFunctions (module, functions);
}
