/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What Python's domains and engines tell measured selection about themselves. */

#include "native.h"

#include "workload.h"

static void
list_workloads (GListStore *workloads, gpointer function)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) delegates = PyObject_CallNoArgs (function);

  for (Py_ssize_t i = 0; delegates != NULL && i < PyList_Size (delegates); i++)
    {
      g_autoptr (CoheriqWorkload) workload = python_workload_new (PyList_GET_ITEM (delegates, i));

      if (workload == NULL)
        break;
      g_list_store_append (workloads, workload);
    }

  if (PyErr_Occurred ())
    PyErr_WriteUnraisable (function);
}

static PyObject *
set_workloads (PyObject *module, PyObject *args)
{
  PyObject *function;
  const char *domain;

  if (!PyArg_ParseTuple (args, "sO", &domain, &function))
    return NULL;

  Py_INCREF (function);
  UNLOCKED (coheriq_set_workloads (domain, list_workloads, function, bridge_release));
  Py_RETURN_NONE;
}

static PyObject *
set_helper (PyObject *module, PyObject *args)
{
  g_auto (GStrv) argv = NULL;
  const char *domain;
  PyObject *words;

  if (!PyArg_ParseTuple (args, "sO", &domain, &words))
    return NULL;

  argv = bridge_get_strings (words);
  if (argv == NULL)
    return NULL;

  UNLOCKED (coheriq_set_helper (domain, (const char *const *) argv));
  Py_RETURN_NONE;
}

static PyObject *
exclude_from_auto (PyObject *module, PyObject *args)
{
  const char *domain, *engine;

  if (!PyArg_ParseTuple (args, "ss", &domain, &engine))
    return NULL;

  UNLOCKED (coheriq_exclude_from_auto (domain, engine));
  Py_RETURN_NONE;
}

static PyObject *
watch_file (PyObject *module, PyObject *argument)
{
  g_autoptr (PyObject) path = NULL;

  if (!PyUnicode_FSConverter (argument, &path))
    return NULL;

  UNLOCKED (coheriq_watch_file (PyBytes_AS_STRING (path)));
  Py_RETURN_NONE;
}

int
selection_add_to (PyObject *module)
{
  static PyMethodDef functions[] = {
    { "set_workloads", set_workloads, METH_VARARGS },
    { "set_helper", set_helper, METH_VARARGS },
    { "exclude_from_auto", exclude_from_auto, METH_VARARGS },
    { "watch_file", watch_file, METH_O },
    { NULL },
  };

  if (PyModule_AddIntMacro (module, COHERIQ_RESULT_ERROR_WRONG) < 0 ||
      PyModule_AddIntMacro (module, COHERIQ_RESULT_ERROR_UNCHECKED) < 0)
    return -1;

  return PyModule_AddFunctions (module, functions);
}
