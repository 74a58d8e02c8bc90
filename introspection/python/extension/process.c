/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What coheriq._kernels tells the engines about the whole process. None of it settles the domain.
 */

#include "storage.h"

PyObject *
process_count_threads (PyObject *module, PyObject *unused)
{
  guint n_threads = coheriq_kernels_count_threads (NULL);
  guint limit = coheriq_kernels_get_thread_limit ();

  return PyLong_FromUnsignedLong (CLAMP (n_threads, 1, limit));
}

PyObject *
process_limit_threads (PyObject *module, PyObject *args)
{
  unsigned int limit;

  if (!PyArg_ParseTuple (args, "I", &limit))
    return NULL;

  coheriq_kernels_set_thread_limit (limit);
  Py_RETURN_NONE;
}

PyObject *
process_set_exit_status (PyObject *module, PyObject *args)
{
  CoheriqEngine *mpi = NULL;
  int status;

  if (!PyArg_ParseTuple (args, "i", &status))
    return NULL;

  if (coheriq_active_engine ("kernels", NULL) != NULL)
    mpi = coheriq_engine_get_base_by_name (coheriq_settle_domain ("kernels", NULL), "mpi");
  if (mpi != NULL && g_object_class_find_property (G_OBJECT_GET_CLASS (mpi), "exit-status") != NULL)
    g_object_set (mpi, "exit-status", status, NULL);

  Py_RETURN_NONE;
}
