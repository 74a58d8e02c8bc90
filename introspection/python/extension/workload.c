/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "workload.h"

#include "tree.h"

typedef struct
{
  CoheriqWorkload parent_instance;
  PyObject *delegate;
} CoheriqPythonWorkload;

typedef CoheriqWorkloadClass CoheriqPythonWorkloadClass;

/* One with a compare= function. Having a judge also relaxes the check of arguments. */
typedef CoheriqPythonWorkload CoheriqPythonJudgedWorkload;
typedef CoheriqWorkloadClass CoheriqPythonJudgedWorkloadClass;

GType python_workload_get_type (void);
GType judged_workload_get_type (void);

G_DEFINE_TYPE (CoheriqPythonWorkload, python_workload, COHERIQ_TYPE_WORKLOAD)
G_DEFINE_FINAL_TYPE (CoheriqPythonJudgedWorkload, judged_workload, python_workload_get_type ())

#define DELEGATE(workload) (((CoheriqPythonWorkload *) (workload))->delegate)

static gboolean
python_workload_prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result =
      PyObject_CallMethod (DELEGATE (workload), "prepare", "KI", (unsigned long long) size, seed);

  return result != NULL || bridge_catch (error);
}

static gboolean
python_workload_run (CoheriqWorkload *workload, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) result = PyObject_CallMethod (DELEGATE (workload), "run", NULL);

  return result != NULL || bridge_catch (error);
}

static GVariant *
call_for_tree (CoheriqWorkload *workload, const char *method, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) tree = PyObject_CallMethod (DELEGATE (workload), method, NULL);
  GVariant *variant = tree != NULL ? tree_to_variant (tree) : NULL;

  if (variant == NULL)
    bridge_catch (error);
  return variant;
}

static GVariant *
python_workload_get_tree (CoheriqWorkload *workload, GError **error)
{
  return call_for_tree (workload, "get_tree", error);
}

static GVariant *
python_workload_get_arguments (CoheriqWorkload *workload, GError **error)
{
  return call_for_tree (workload, "get_arguments", error);
}

static gboolean
call_judge (CoheriqWorkload *workload, GVariant *pickled, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) verdict =
      PyObject_CallMethod (DELEGATE (workload), "judge", "y#", g_variant_get_data (pickled),
                           (Py_ssize_t) g_variant_get_size (pickled));
  const char *message;
  int code;

  if (verdict == Py_None)
    return TRUE;
  if (verdict == NULL || !PyArg_ParseTuple (verdict, "is", &code, &message))
    return bridge_catch (error);

  g_set_error_literal (error, COHERIQ_RESULT_ERROR, code, message);
  return FALSE;
}

/* The reference's tree is its pickled result, unless it raised or has no pickle. */
static gboolean
judged_workload_judge (CoheriqWorkload *workload,
                       GVariant *expected,
                       GVariant *actual,
                       GError **error)
{
  if (g_variant_is_of_type (expected, G_VARIANT_TYPE_BYTESTRING))
    return call_judge (workload, expected, error);

  return coheriq_workload_compare (workload, expected, actual, error);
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
  G_OBJECT_CLASS (klass)->finalize = python_workload_finalize;
  klass->prepare = python_workload_prepare;
  klass->run = python_workload_run;
  klass->get_tree = python_workload_get_tree;
  klass->get_arguments = python_workload_get_arguments;
}

static void
python_workload_init (CoheriqPythonWorkload *self)
{
}

static void
judged_workload_class_init (CoheriqPythonJudgedWorkloadClass *klass)
{
  klass->judge = judged_workload_judge;
}

static void
judged_workload_init (CoheriqPythonJudgedWorkload *self)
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
  int has_judge;

  if (description == NULL ||
      !PyArg_ParseTuple (description, "sszO!O!O!dp", &class_name, &name, &candidate, &PyList_Type,
                         &quick, &PyList_Type, &full, &PyList_Type, &check, &tolerance, &has_judge))
    return NULL;

  self = g_object_new (has_judge ? judged_workload_get_type () : python_workload_get_type (),
                       "class-name", class_name, "name", name, "candidate", candidate, "tolerance",
                       tolerance, NULL);
  DELEGATE (self) = Py_NewRef (delegate);
  set_sizes (self, COHERIQ_PANEL_QUICK, quick);
  set_sizes (self, COHERIQ_PANEL_FULL, full);
  set_sizes (self, COHERIQ_PANEL_CHECK, check);

  return self;
}
