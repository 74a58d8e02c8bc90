/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* coheriq._native: libcoheriq, for a Python that has no PyGObject. */

#include "native.h"

PyMODINIT_FUNC PyInit__native (void);

static PyObject *
translate (PyObject *module, PyObject *args)
{
  const char *message;

  if (!PyArg_ParseTuple (args, "s", &message))
    return NULL;

  return PyUnicode_FromString (g_dgettext (GETTEXT_PACKAGE, message));
}

/* Unlike os._exit (), it keeps what a C host has printed so far. */
static PyObject *
stop (PyObject *module, PyObject *unused)
{
  (void) fflush (NULL);
  _Exit (EXIT_FAILURE);
}

PyMODINIT_FUNC
PyInit__native (void)
{
  static PyMethodDef functions[] = {
    { "configure_errors", bridge_configure, METH_VARARGS },
    { "translate", translate, METH_VARARGS },
    { "stop", stop, METH_NOARGS },
    { NULL },
  };
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "coheriq._native", NULL, -1, functions };
  g_autoptr (PyObject) module = PyModule_Create (&definition);

  if (module == NULL || builders_add_to (module) < 0 || forwarder_add_to (module) < 0 ||
      registry_add_to (module) < 0 || selection_add_to (module) < 0 || source_add_to (module) < 0 ||
      recording_add_to (module) < 0 || watcher_add_to (module) < 0)
    return NULL;

  return g_steal_pointer (&module);
}
