/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a marked function becomes: an object that passes for that function, and hands each call to
 * the implementation that won, without repacking the arguments. */

#include "native.h"

#include <stddef.h>
#include <structmember.h>

typedef struct
{
  PyObject ob_base;
  vectorcallfunc call;
  /* NULL until the candidate binds it. */
  PyObject *target;
  /* For an override: takes the Decline that it raised, and returns the next implementation. */
  PyObject *on_decline;
  /* The Candidate, and None or the name of the engine whose next implementation this calls. */
  PyObject *candidate;
  PyObject *after;
  PyObject *dict;
  PyObject *weak_references;
} Forwarder;

static PyObject *decline_type;

/* Calls a method of the candidate, with the forwarder and perhaps one more argument. */
static PyObject *
ask_candidate (PyObject *object, const char *method, PyObject *argument)
{
  PyObject *candidate = ((Forwarder *) object)->candidate;

  if (candidate == NULL)
    return PyErr_Format (PyExc_ReferenceError, "the candidate is being collected");

  return PyObject_CallMethod (candidate, method, argument != NULL ? "(OO)" : "(O)", object,
                              argument);
}

static PyObject *
call_unresolved (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  g_autoptr (PyObject) target = ask_candidate (object, "bind", NULL);

  return target != NULL ? PyObject_Vectorcall (target, args, n_args, keywords) : NULL;
}

/* The target has raised an exception. */
G_GNUC_NO_INLINE static PyObject *
call_next_if_declined (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  g_autoptr (PyObject) on_decline = Py_XNewRef (((Forwarder *) object)->on_decline);
  g_autoptr (PyObject) decline = NULL;
  g_autoptr (PyObject) next = NULL;

  if (on_decline == NULL || !PyErr_ExceptionMatches (decline_type))
    return NULL;

  decline = bridge_take_exception ();
  next = PyObject_CallOneArg (on_decline, decline);
  /* Its traceback holds the override's variables. */
  Py_CLEAR (decline);

  return next != NULL ? PyObject_Vectorcall (next, args, n_args, keywords) : NULL;
}

/* A Python function's frame holds the function, so even a reload cannot free it during the call. */
static PyObject *
call_function (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  PyObject *target = ((Forwarder *) object)->target;

  return ((PyFunctionObject *) target)->vectorcall (target, args, n_args, keywords);
}

static PyObject *
call_override (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  /* On the stack, these cost four stores. In registers, they would cost a push, a move and a pop
   * each, on every call, though only an exception needs them. */
  PyObject *volatile kept_object = object;
  PyObject *const *volatile kept_args = args;
  volatile size_t kept_n_args = n_args;
  PyObject *volatile kept_keywords = keywords;
  PyObject *result = call_function (object, args, n_args, keywords);

  if (G_LIKELY (result != NULL))
    return result;

  return call_next_if_declined (kept_object, kept_args, kept_n_args, kept_keywords);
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
  return result != NULL ? result : call_next_if_declined (object, args, n_args, keywords);
}

/* Takes the target and `on_decline`, either of which may be None. */
static PyObject *
forwarder_set_target (PyObject *object, PyObject *args)
{
  Forwarder *self = (Forwarder *) object;
  g_autoptr (PyObject) old_target = NULL;
  g_autoptr (PyObject) old_on_decline = NULL;
  PyObject *target, *on_decline = Py_None;

  if (!PyArg_ParseTuple (args, "O|O", &target, &on_decline))
    return NULL;

  /* Releasing these may run any code, so that comes last. */
  old_target = self->target;
  old_on_decline = self->on_decline;
  self->target = target != Py_None ? Py_NewRef (target) : NULL;
  self->on_decline = on_decline != Py_None ? Py_NewRef (on_decline) : NULL;

  if (self->target == NULL)
    self->call = call_unresolved;
  else if (PyFunction_Check (target))
    self->call = self->on_decline != NULL ? call_override : call_function;
  else
    self->call = call_other;

  Py_RETURN_NONE;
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
forwarder_getattro (PyObject *object, PyObject *name)
{
  PyObject *value = PyObject_GenericGetAttr (object, name);

  if (value != NULL || !PyErr_ExceptionMatches (PyExc_AttributeError))
    return value;

  PyErr_Clear ();
  return ask_candidate (object, "get_attribute", name);
}

static PyObject *
forwarder_bind (PyObject *object, PyObject *instance, PyObject *owner)
{
  if (instance == NULL || instance == Py_None)
    return Py_NewRef (object);

  return PyMethod_New (object, instance);
}

static PyObject *
forwarder_reduce (PyObject *object, PyObject *unused)
{
  return ask_candidate (object, "reduce", NULL);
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
  PyObject *candidate;
  PyObject *after;
  Forwarder *self;

  if (!PyArg_ParseTuple (args, "OO:Forwarder", &candidate, &after))
    return NULL;

  self = (Forwarder *) type->tp_alloc (type, 0);
  if (self == NULL)
    return NULL;

  self->call = call_unresolved;
  self->candidate = Py_NewRef (candidate);
  self->after = Py_NewRef (after);
  return (PyObject *) self;
}

static int
forwarder_traverse (PyObject *object, visitproc visit, void *arg)
{
  Forwarder *self = (Forwarder *) object;

  Py_VISIT (self->target);
  Py_VISIT (self->on_decline);
  Py_VISIT (self->candidate);
  Py_VISIT (self->after);
  Py_VISIT (self->dict);
  return 0;
}

static int
forwarder_clear (PyObject *object)
{
  Forwarder *self = (Forwarder *) object;

  self->call = call_unresolved;
  Py_CLEAR (self->target);
  Py_CLEAR (self->on_decline);
  Py_CLEAR (self->candidate);
  Py_CLEAR (self->after);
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
  { "__class__", get_class },
  { "__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict },
  { NULL },
};

static PyMemberDef forwarder_members[] = {
  { "_target", T_OBJECT, offsetof (Forwarder, target), READONLY },
  { "_candidate", T_OBJECT, offsetof (Forwarder, candidate), READONLY },
  { "_after", T_OBJECT, offsetof (Forwarder, after), READONLY },
  { NULL },
};

static PyMethodDef forwarder_methods[] = {
  { "_set_target", forwarder_set_target, METH_VARARGS },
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
  .tp_members = forwarder_members,
  .tp_methods = forwarder_methods,
};

int
forwarder_add_to (PyObject *module)
{
  decline_type = PyErr_NewExceptionWithDoc (
      "coheriq.Decline",
      "Raised by an override, with its reason, to leave a call to the next implementation.", NULL,
      NULL);
  if (PyModule_AddObjectRef (module, "Decline", decline_type) < 0)
    return -1;

  if (PyModule_AddType (module, &forwarder_type) < 0)
    return -1;

  return adopted_add_to (module, &forwarder_type, decline_type);
}
