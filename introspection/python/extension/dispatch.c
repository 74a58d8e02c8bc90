/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* coheriq._dispatch: what introspection cannot do, or cannot do fast. */

#include "forwarder.h"

#include <coheriq/coheriq.h>

PyMODINIT_FUNC PyInit__dispatch (void);

/* Settles nothing, so it runs no one's code and can keep the GIL. */
static GList *
get_active_lineage (const char *domain)
{
  if (coheriq_active_engine (domain, NULL) == NULL)
    return NULL;

  return coheriq_engine_get_lineage (coheriq_settle_domain (domain, NULL));
}

/* Through PyGObject this would make a class for the domain's type, which would then stand in for
 * the one of a typelib that is imported later. */
static PyObject *
active_lineage (PyObject *module, PyObject *args)
{
  g_autoptr (GList) entries = NULL;
  const char *domain;
  PyObject *names;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  entries = get_active_lineage (domain);
  names = PyList_New (0);

  for (GList *link = entries; link != NULL && names != NULL; link = link->next)
    {
      PyObject *name = PyUnicode_FromString (coheriq_engine_get_name (link->data));

      if (name == NULL || PyList_Append (names, name) < 0)
        Py_CLEAR (names);
      Py_XDECREF (name);
    }

  return names;
}

/* Unlike os._exit (), it keeps what a C host has printed so far. */
static PyObject *
stop (PyObject *module, PyObject *unused)
{
  (void) fflush (NULL);
  _Exit (EXIT_FAILURE);
}

static PyMethodDef functions[] = {
  { "active_lineage", active_lineage, METH_VARARGS },
  { "stop", stop, METH_NOARGS },
  { NULL },
};

PyMODINIT_FUNC
PyInit__dispatch (void)
{
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "coheriq._dispatch", NULL, -1,
                                    functions };
  PyObject *module = PyModule_Create (&definition);

  if (module != NULL && PyModule_AddType (module, &forwarder_type) < 0)
    Py_CLEAR (module);

  return module;
}
