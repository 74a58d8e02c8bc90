/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a marked function becomes: an object that passes for that function, and hands each call to
 * the implementation that won, without repacking the arguments. */

#include "native.h"

#include <stddef.h>

typedef struct
{
  PyObject ob_base;
  vectorcallfunc call;
  /* NULL until `resolve` has set it. */
  PyObject *target;
  /* Both take no arguments. One returns the implementation, the other the reference. */
  PyObject *resolve;
  PyObject *describe;
  PyObject *dict;
  PyObject *weak_references;
} Forwarder;

static PyObject *
call_unresolved (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  PyObject *resolve = ((Forwarder *) object)->resolve;
  PyObject *target;
  PyObject *result;

  if (resolve == NULL)
    return PyErr_Format (PyExc_ReferenceError, "the candidate is being collected");

  target = PyObject_CallNoArgs (resolve);
  if (target == NULL)
    return NULL;

  result = PyObject_Vectorcall (target, args, n_args, keywords);
  Py_DECREF (target);
  return result;
}

/* A Python function's frame holds the function, so even a reload cannot free it during the call. */
static PyObject *
call_function (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  PyObject *target = ((Forwarder *) object)->target;

  return ((PyFunctionObject *) target)->vectorcall (target, args, n_args, keywords);
}

static PyObject *
call_other (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  PyObject *target = ((Forwarder *) object)->target;
  PyObject *result;

  /* A candidate that is its own override would otherwise never leave C. */
  if (Py_EnterRecursiveCall (" while calling a candidate") != 0)
    return NULL;

  Py_INCREF (target);
  result = PyObject_Vectorcall (target, args, n_args, keywords);
  Py_DECREF (target);
  Py_LeaveRecursiveCall ();
  return result;
}

static PyObject *
get_target (PyObject *object, void *unused)
{
  PyObject *target = ((Forwarder *) object)->target;

  return Py_NewRef (target != NULL ? target : Py_None);
}

static int
set_target (PyObject *object, PyObject *target, void *unused)
{
  Forwarder *self = (Forwarder *) object;

  if (target == Py_None)
    target = NULL;

  if (target == NULL)
    self->call = call_unresolved;
  else
    self->call = PyFunction_Check (target) ? call_function : call_other;

  Py_XSETREF (self->target, Py_XNewRef (target));
  return 0;
}

/* Borrows the reference, if it is loaded. */
static PyObject *
peek_reference (PyObject *object)
{
  PyObject *dict = ((Forwarder *) object)->dict;

  return dict != NULL ? PyDict_GetItemString (dict, "__wrapped__") : NULL;
}

/* With this, inspect, doctest, Sphinx and mock take it for a function. */
static PyObject *
get_class (PyObject *object, void *unused)
{
  PyObject *wrapped = peek_reference (object);

  return Py_NewRef (wrapped != NULL && PyFunction_Check (wrapped) ? &PyFunction_Type
                                                                  : Py_TYPE (object));
}

static PyObject *
get_signature (PyObject *callable)
{
  PyObject *inspect = PyImport_ImportModule ("inspect");
  PyObject *signature =
      inspect != NULL ? PyObject_CallMethod (inspect, "signature", "(O)", callable) : NULL;

  Py_XDECREF (inspect);
  return signature;
}

static PyObject *
get_from_reference (PyObject *object, const char *name)
{
  PyObject *describe = ((Forwarder *) object)->describe;
  PyObject *reference = describe != NULL ? PyObject_CallNoArgs (describe) : Py_NewRef (Py_None);
  PyObject *value;

  if (reference == NULL)
    return NULL;

  value = strcmp (name, "__signature__") == 0 ? get_signature (reference)
                                              : PyObject_GetAttrString (reference, name);
  Py_DECREF (reference);
  return value;
}

static PyObject *
forwarder_getattro (PyObject *object, PyObject *name)
{
  static const char *const borrowed[] = {
    "__builtins__", "__closure__", "__code__", "__defaults__", "__globals__", "__kwdefaults__",
  };
  PyObject *value = PyObject_GenericGetAttr (object, name);
  PyObject *reference;

  if (value != NULL || !PyErr_ExceptionMatches (PyExc_AttributeError))
    return value;

  for (size_t i = 0; i < Py_ARRAY_LENGTH (borrowed); i++)
    if (PyUnicode_CompareWithASCIIString (name, borrowed[i]) == 0)
      {
        PyErr_Clear ();
        return get_from_reference (object, borrowed[i]);
      }

  /* Asking for `__wrapped__` loads nothing: doctest asks while it walks a package's dictionary,
   * which the import of a submodule would change. */
  reference = peek_reference (object);
  if (reference == NULL && PyUnicode_CompareWithASCIIString (name, "__signature__") == 0)
    {
      PyErr_Clear ();
      return get_from_reference (object, "__signature__");
    }

  /* A decorator under the mark may have added methods, such as lru_cache's cache_clear. */
  if (reference == NULL || PyType_Check (reference) || PyUnicode_GetLength (name) == 0 ||
      PyUnicode_ReadChar (name, 0) == '_')
    return NULL;

  PyErr_Clear ();
  Py_INCREF (reference);
  value = PyObject_GetAttr (reference, name);
  Py_DECREF (reference);
  return value;
}

static PyObject *
forwarder_bind (PyObject *object, PyObject *instance, PyObject *owner)
{
  if (instance == NULL || instance == Py_None)
    return Py_NewRef (object);

  return PyMethod_New (object, instance);
}

/* A string tells pickle and copy to go by that name. */
static PyObject *
forwarder_reduce (PyObject *object, PyObject *unused)
{
  return PyObject_GetAttrString (object, "__qualname__");
}

static PyObject *
forwarder_repr (PyObject *object)
{
  PyObject *name = PyObject_GetAttrString (object, "__qualname__");
  PyObject *text;

  if (name == NULL)
    return NULL;

  text = PyUnicode_FromFormat ("<function %S at %p>", name, object);
  Py_DECREF (name);
  return text;
}

static PyObject *
forwarder_new (PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  PyObject *resolve;
  PyObject *describe;
  Forwarder *self;

  if (!PyArg_ParseTuple (args, "OO:Forwarder", &resolve, &describe))
    return NULL;

  self = (Forwarder *) type->tp_alloc (type, 0);
  if (self == NULL)
    return NULL;

  self->call = call_unresolved;
  self->resolve = Py_NewRef (resolve);
  self->describe = Py_NewRef (describe);
  return (PyObject *) self;
}

static int
forwarder_traverse (PyObject *object, visitproc visit, void *arg)
{
  Forwarder *self = (Forwarder *) object;

  Py_VISIT (self->target);
  Py_VISIT (self->resolve);
  Py_VISIT (self->describe);
  Py_VISIT (self->dict);
  return 0;
}

static int
forwarder_clear (PyObject *object)
{
  Forwarder *self = (Forwarder *) object;

  set_target (object, NULL, NULL);
  Py_CLEAR (self->resolve);
  Py_CLEAR (self->describe);
  Py_CLEAR (self->dict);
  return 0;
}

static void
forwarder_dealloc (PyObject *object)
{
  PyObject_GC_UnTrack (object);
  if (((Forwarder *) object)->weak_references != NULL)
    PyObject_ClearWeakRefs (object);

  forwarder_clear (object);
  Py_TYPE (object)->tp_free (object);
}

static PyGetSetDef forwarder_properties[] = {
  { "_target", get_target, set_target },
  { "__class__", get_class },
  { "__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict },
  { NULL },
};

static PyMethodDef forwarder_methods[] = {
  { "__reduce__", forwarder_reduce, METH_NOARGS },
  { NULL },
};

static PyTypeObject forwarder_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.Forwarder",
  .tp_basicsize = sizeof (Forwarder),
  .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
              Py_TPFLAGS_METHOD_DESCRIPTOR,
  .tp_new = forwarder_new,
  .tp_dealloc = forwarder_dealloc,
  .tp_traverse = forwarder_traverse,
  .tp_clear = forwarder_clear,
  .tp_call = PyVectorcall_Call,
  .tp_vectorcall_offset = offsetof (Forwarder, call),
  .tp_dictoffset = offsetof (Forwarder, dict),
  .tp_weaklistoffset = offsetof (Forwarder, weak_references),
  .tp_getattro = forwarder_getattro,
  .tp_descr_get = forwarder_bind,
  .tp_repr = forwarder_repr,
  .tp_getset = forwarder_properties,
  .tp_methods = forwarder_methods,
};

int
forwarder_add_to (PyObject *module)
{
  return PyModule_AddType (module, &forwarder_type);
}
