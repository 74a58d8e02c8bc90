/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What an adopted function becomes: a forwarder that a program can take for the original, and the
 * guard through which it calls an override. */

#include "native.h"

#include <stddef.h>

static PyObject *decline_type;

static PyObject *
get_original (PyObject *object)
{
  return PyObject_GetAttrString (object, "__wrapped__");
}

static PyObject *
adopted_compare (PyObject *object, PyObject *other, int operation)
{
  g_autoptr (PyObject) original = get_original (object);

  return original != NULL
             ? PyObject_RichCompare (original, other == object ? original : other, operation)
             : NULL;
}

static Py_hash_t
adopted_hash (PyObject *object)
{
  g_autoptr (PyObject) original = get_original (object);

  return original != NULL ? PyObject_Hash (original) : -1;
}

static PyObject *
adopted_repr (PyObject *object)
{
  g_autoptr (PyObject) original = get_original (object);

  return original != NULL ? PyObject_Repr (original) : NULL;
}

static PyObject *
adopted_get_class (PyObject *object, void *unused)
{
  g_autoptr (PyObject) original = get_original (object);

  return original != NULL ? PyObject_GetAttrString (original, "__class__") : NULL;
}

/* In a class, it becomes a method only if the original would. A built-in function does not. */
static PyObject *
adopted_bind (PyObject *object, PyObject *instance, PyObject *owner)
{
  g_autoptr (PyObject) original = get_original (object);

  if (original == NULL)
    return NULL;
  if (instance == NULL || instance == Py_None || Py_TYPE (original)->tp_descr_get == NULL)
    return Py_NewRef (object);

  return PyMethod_New (object, instance);
}

static PyGetSetDef adopted_properties[] = { { "__class__", adopted_get_class }, { NULL } };

static PyTypeObject adopted_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.AdoptedForwarder",
  .tp_flags = Py_TPFLAGS_DEFAULT,
  .tp_richcompare = adopted_compare,
  .tp_hash = adopted_hash,
  .tp_repr = adopted_repr,
  .tp_descr_get = adopted_bind,
  .tp_getset = adopted_properties,
};

typedef struct
{
  PyObject ob_base;
  vectorcallfunc call;
  /* None, or the domain's function that may decline before the override is called. */
  PyObject *check;
  PyObject *override;
  /* The next implementation, or None if declines are counted. */
  PyObject *following;
} Guard;

/* Python raises TypeError with no traceback when arguments do not fit a signature. The library may
 * take them, or has its own words to refuse them, so that becomes a Decline. */
static void
decline_if_unfit (void)
{
  PyObject *type, *value, *traceback;

  PyErr_Fetch (&type, &value, &traceback);
  if (type != PyExc_TypeError || traceback != NULL)
    {
      PyErr_Restore (type, value, traceback);
      return;
    }

  PyErr_Format (decline_type, "%S", value != NULL ? value : type);
  Py_DECREF (type);
  Py_XDECREF (value);
}

static PyObject *
guard_call (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  const Guard *self = (Guard *) object;
  PyObject *result = self->check != Py_None
                         ? PyObject_Vectorcall (self->check, args, n_args, keywords)
                         : Py_NewRef (Py_None);

  if (result != NULL)
    Py_SETREF (result, PyObject_Vectorcall (self->override, args, n_args, keywords));
  if (result != NULL)
    return result;

  decline_if_unfit ();

  /* Telling the core would double the cost of a small call that is declined. */
  if (self->following == Py_None || !PyErr_ExceptionMatches (decline_type) ||
      g_getenv ("COHERIQ_STRICT") != NULL)
    return NULL;

  PyErr_Clear ();
  return PyObject_Vectorcall (self->following, args, n_args, keywords);
}

/* It needs no tp_clear, since only forwarders hold it, and they break any cycle. */
static int
guard_traverse (PyObject *object, visitproc visit, void *arg)
{
  Py_VISIT (((Guard *) object)->check);
  Py_VISIT (((Guard *) object)->override);
  Py_VISIT (((Guard *) object)->following);
  return 0;
}

static void
guard_dealloc (PyObject *object)
{
  PyObject_GC_UnTrack (object);
  Py_DECREF (((Guard *) object)->check);
  Py_DECREF (((Guard *) object)->override);
  Py_DECREF (((Guard *) object)->following);
  Py_TYPE (object)->tp_free (object);
}

static PyTypeObject guard_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.Guard",
  .tp_basicsize = sizeof (Guard),
  .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
  .tp_dealloc = guard_dealloc,
  .tp_traverse = guard_traverse,
  .tp_call = PyVectorcall_Call,
  .tp_vectorcall_offset = offsetof (Guard, call),
};

static PyObject *
guard (PyObject *module, PyObject *args)
{
  PyObject *check, *override, *following;
  Guard *self;

  if (!PyArg_ParseTuple (args, "OOO", &check, &override, &following))
    return NULL;

  self = (Guard *) guard_type.tp_alloc (&guard_type, 0);
  if (self == NULL)
    return NULL;

  self->call = guard_call;
  self->check = Py_NewRef (check);
  self->override = Py_NewRef (override);
  self->following = Py_NewRef (following);
  return (PyObject *) self;
}

int
adopted_add_to (PyObject *module, PyTypeObject *forwarder_type, PyObject *decline)
{
  static PyMethodDef functions[] = { { "guard", guard, METH_VARARGS }, { NULL } };

  decline_type = decline;
  adopted_type.tp_base = forwarder_type;
  if (PyModule_AddType (module, &adopted_type) < 0 || PyType_Ready (&guard_type) < 0)
    return -1;

  return PyModule_AddFunctions (module, functions);
}
