/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "workload.h"

#define PYTHON_TYPE_WORKLOAD (python_workload_get_type ())
G_DECLARE_FINAL_TYPE (CoheriqPythonWorkload, python_workload, PYTHON, WORKLOAD, CoheriqWorkload)

struct _CoheriqPythonWorkload
{
  CoheriqWorkload parent_instance;
  PyObject *delegate;
};

G_DEFINE_FINAL_TYPE (CoheriqPythonWorkload, python_workload, COHERIQ_TYPE_WORKLOAD)

#define DELEGATE(workload) (PYTHON_WORKLOAD (workload)->delegate)

static gboolean
python_workload_prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result =
      PyObject_CallMethod (DELEGATE (workload), "prepare", "KI", (unsigned long long) size, seed);

  return result != NULL || bridge_catch (error);
}

static gboolean
python_workload_run (CoheriqWorkload *workload, GError **error)
{
  g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result = PyObject_CallMethod (DELEGATE (workload), "run", NULL);

  return result != NULL || bridge_catch (error);
}

static GBytes *
python_workload_get_result (CoheriqWorkload *workload, GError **error)
{
  g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result = PyObject_CallMethod (DELEGATE (workload), "get_result", NULL);

  if (result != NULL)
    return g_bytes_new (PyBytes_AS_STRING (result), (gsize) PyBytes_GET_SIZE (result));

  bridge_catch (error);
  return NULL;
}

static void
python_workload_finalize (GObject *object)
{
  bridge_release (DELEGATE (object));

  G_OBJECT_CLASS (python_workload_parent_class)->finalize (object);
}

static void
python_workload_class_init (CoheriqPythonWorkloadClass *klass)
{
  CoheriqWorkloadClass *workload_class = COHERIQ_WORKLOAD_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = python_workload_finalize;
  workload_class->prepare = python_workload_prepare;
  workload_class->run = python_workload_run;
  workload_class->get_result = python_workload_get_result;
}

static void
python_workload_init (CoheriqPythonWorkload *self)
{
}

static void
set_sizes (CoheriqWorkload *self, CoheriqPanel panel, PyObject *list)
{
  gsize n_sizes = (gsize) PyList_GET_SIZE (list);
  g_autofree guint64 *sizes = g_new (guint64, n_sizes);

  for (gsize i = 0; i < n_sizes; i++)
    sizes[i] = PyLong_AsUnsignedLongLongMask (PyList_GET_ITEM (list, i));

  coheriq_workload_set_sizes (self, panel, sizes, n_sizes);
}

CoheriqWorkload *
python_workload_new (PyObject *delegate)
{
  g_autoptr (PyObject) description = PyObject_GetAttrString (delegate, "description");
  const char *class_name, *name, *candidate;
  PyObject *quick, *full, *check;
  CoheriqWorkload *self;
  double tolerance;

  if (description == NULL ||
      !PyArg_ParseTuple (description, "sszdO!O!O!", &class_name, &name, &candidate, &tolerance,
                         &PyList_Type, &quick, &PyList_Type, &full, &PyList_Type, &check))
    return NULL;

  self = g_object_new (PYTHON_TYPE_WORKLOAD, "class-name", class_name, "name", name, "candidate",
                       candidate, "tolerance", tolerance, NULL);
  DELEGATE (self) = Py_NewRef (delegate);
  set_sizes (self, COHERIQ_PANEL_QUICK, quick);
  set_sizes (self, COHERIQ_PANEL_FULL, full);
  set_sizes (self, COHERIQ_PANEL_CHECK, check);

  return self;
}
