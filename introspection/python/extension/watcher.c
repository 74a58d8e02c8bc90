/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a forwarder calls in a domain that is traced, verified or recorded: a callable that reports
 * each call of an implementation to the core. An unwatched domain has none. */

#include "native.h"

#include "recording.h"

#include <stddef.h>

typedef struct
{
  PyObject ob_base;
  vectorcallfunc call;
  PyObject *target;
  /* An entry of the active lineage, which lasts as long as the process. */
  CoheriqEngine *from;
  guint candidate;
} Watcher;

static PyObject *
watcher_call (PyObject *object, PyObject *const *args, size_t n_args, PyObject *keywords)
{
  const Watcher *self = (Watcher *) object;
  PythonCall arguments = { args, PyVectorcall_NARGS (n_args), keywords };
  CoheriqCall *call = coheriq_call_begin (self->from, self->candidate, &arguments);
  g_autoptr (PyObject) interruption = arguments.interruption;
  PyObject *result = NULL;

  if (interruption == NULL)
    result = PyObject_Vectorcall (self->target, args, n_args, keywords);
  else
    PyErr_SetObject ((PyObject *) Py_TYPE (interruption), interruption);

  coheriq_call_end (call, result == NULL);
  return result;
}

/* It needs no tp_clear, since the target is a forwarder, which breaks any cycle. */
static int
watcher_traverse (PyObject *object, visitproc visit, void *arg)
{
  Py_VISIT (((Watcher *) object)->target);
  return 0;
}

static void
watcher_dealloc (PyObject *object)
{
  PyObject_GC_UnTrack (object);
  Py_XDECREF (((Watcher *) object)->target);
  Py_TYPE (object)->tp_free (object);
}

static PyTypeObject watcher_type = {
  .ob_base = { PyObject_HEAD_INIT (NULL) 0 },
  .tp_name = "coheriq._native.Watcher",
  .tp_basicsize = sizeof (Watcher),
  .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
  .tp_dealloc = watcher_dealloc,
  .tp_traverse = watcher_traverse,
  .tp_call = PyVectorcall_Call,
  .tp_vectorcall_offset = offsetof (Watcher, call),
};

/* Returns a watcher for the calls that start at the head of the active lineage, or after one of its
 * engines; None if the domain is not watched. */
static PyObject *
watch (PyObject *module, PyObject *args)
{
  const char *domain, *after, *candidate;
  g_auto (GStrv) candidates = NULL;
  CoheriqEngine *from;
  PyObject *target;
  Watcher *self;

  if (!PyArg_ParseTuple (args, "Oszs", &target, &domain, &after, &candidate))
    return NULL;

  from = registry_get_active_entry (domain, after);
  if (from == NULL || !coheriq_engine_is_watched (from))
    Py_RETURN_NONE;

  self = (Watcher *) watcher_type.tp_alloc (&watcher_type, 0);
  if (self == NULL)
    return NULL;

  self->call = watcher_call;
  self->target = Py_NewRef (target);
  self->from = after != NULL ? coheriq_engine_get_next (from, G_OBJECT_TYPE (from)) : from;

  candidates = coheriq_domain_list_candidates (COHERIQ_DOMAIN (from));
  while (!g_str_equal (candidates[self->candidate], candidate))
    self->candidate++;

  return (PyObject *) self;
}

int
watcher_add_to (PyObject *module)
{
  static PyMethodDef functions[] = { { "watch", watch, METH_VARARGS }, { NULL } };

  return PyType_Ready (&watcher_type) < 0 ? -1 : PyModule_AddFunctions (module, functions);
}
