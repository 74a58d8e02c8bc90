/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* coheriq._command: the coheriq command, inside the interpreter. */

#include <Python.h>

#include <coheriq/cli/command.h>

PyMODINIT_FUNC PyInit__command (void);

static PyObject *
run_main (PyObject *module, PyObject *args)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  g_autofree char **argv = NULL;
  PyThreadState *thread;
  PyObject *arguments;
  int status;

  if (!PyArg_ParseTuple (args, "O!", &PyList_Type, &arguments))
    return NULL;

  for (Py_ssize_t i = 0; i < PyList_GET_SIZE (arguments); i++)
    {
      char *word;

      if (PyBytes_AsStringAndSize (PyList_GET_ITEM (arguments, i), &word, NULL) < 0)
        return NULL;
      g_ptr_array_add (words, g_strdup (word));
    }

  /* The command rearranges its vector. */
  argv = g_memdup2 (words->pdata, (words->len + 1) * sizeof *argv);

  thread = PyEval_SaveThread ();
  status = command_main ((int) words->len, argv);
  PyEval_RestoreThread (thread);

  return PyLong_FromLong (status);
}

PyMODINIT_FUNC
PyInit__command (void)
{
  static PyMethodDef functions[] = { { "main", run_main, METH_VARARGS }, { NULL } };
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "coheriq._command", NULL, -1,
                                    functions };

  return PyModule_Create (&definition);
}
