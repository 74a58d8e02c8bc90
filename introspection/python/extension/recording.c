/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The recording hook of every Python domain. Sizes are found here, since that is done for each call
 * and must run none of the program's code. The rest is in _storing.py and _replay.py. */

#include "recording.h"

#include "native.h"
#include "workload.h"

#define STREAM_CAPSULE "coheriq.stream"
#define MAX_DEPTH 3

/* The first item of a container stands for the others. */
static double
get_size_of (PyObject *value, int depth)
{
  Py_buffer view;
  PyObject *item;

  if (PyUnicode_Check (value))
    return (double) PyUnicode_GET_LENGTH (value);

  if ((PyList_Check (value) || PyTuple_Check (value)) && Py_SIZE (value) > 0 && depth < MAX_DEPTH)
    return (double) Py_SIZE (value) * get_size_of (PySequence_Fast_GET_ITEM (value, 0), depth + 1);

  if (PyDict_Check (value) && depth < MAX_DEPTH &&
      PyDict_Next (value, &(Py_ssize_t){ 0 }, NULL, &item))
    return (double) PyDict_GET_SIZE (value) * get_size_of (item, depth + 1);

  if (PyAnySet_Check (value))
    return (double) PySet_GET_SIZE (value) * sizeof (double);

  /* From Python 3.12, a class may export its buffer through a method. */
  if (PyObject_CheckBuffer (value) &&
      (!PyType_HasFeature (Py_TYPE (value), Py_TPFLAGS_HEAPTYPE) || PY_VERSION_HEX < 0x030c0000 ||
       PyDict_GetItemString (Py_TYPE (value)->tp_dict, "__buffer__") == NULL))
    {
      if (PyObject_GetBuffer (value, &view, PyBUF_STRIDES) == 0)
        {
          double size = (double) view.len;

          PyBuffer_Release (&view);
          return size;
        }

      PyErr_Clear ();
    }

  return sizeof (double);
}

static Py_ssize_t
count_arguments (const PythonCall *call)
{
  return call->n_positional + (call->keywords != NULL ? PyTuple_GET_SIZE (call->keywords) : 0);
}

static guint64
get_size (const char *domain, const char *candidate, const gconstpointer *arguments)
{
  const PythonCall *call = (gconstpointer) arguments;
  double size = 0;

  for (Py_ssize_t i = 0; call != NULL && i < count_arguments (call); i++)
    size += get_size_of (call->args[i], 0);

  return (guint64) MIN (size, 0x1p62);
}

typedef struct
{
  GOutputStream *stream;
  GError *error;
} Sink;

/* It takes a buffer that is contiguous in either order. */
static PyObject *
write_to_sink (PyObject *capsule, PyObject *data)
{
  Sink *sink = PyCapsule_GetPointer (capsule, STREAM_CAPSULE);
  Py_buffer view;

  if (sink == NULL || PyObject_GetBuffer (data, &view, PyBUF_ANY_CONTIGUOUS) < 0)
    return NULL;

  if (sink->error == NULL)
    g_output_stream_write_all (sink->stream, view.buf, (gsize) view.len, NULL, NULL, &sink->error);
  PyBuffer_Release (&view);

  return sink->error == NULL ? Py_NewRef (Py_None) : PyErr_Format (PyExc_OSError, "not written");
}

static PyObject *
call_store (const char *domain, const char *candidate, const PythonCall *call, PyObject *capsule)
{
  static PyMethodDef method = { "write", write_to_sink, METH_O };
  g_autoptr (PyObject) module = PyImport_ImportModule ("coheriq._storing");
  g_autoptr (PyObject) write = module != NULL ? PyCFunction_New (&method, capsule) : NULL;
  g_autoptr (PyObject) values = write != NULL ? PyTuple_New (count_arguments (call)) : NULL;

  if (values == NULL)
    return NULL;

  for (Py_ssize_t i = 0; i < count_arguments (call); i++)
    PyTuple_SET_ITEM (values, i, Py_NewRef (call->args[i]));

  return PyObject_CallMethod (module, "store", "ssOOO", domain, candidate, values,
                              call->keywords != NULL ? call->keywords : Py_None, write);
}

/* The Python function returns None, the reason why it failed, or an exception for the program. */
static gboolean
store (const char *domain,
       const char *candidate,
       const gconstpointer *arguments,
       GOutputStream *stream,
       GError **error)
{
  PythonCall *call = (gpointer) arguments;
  Sink sink = { stream };
  g_autoptr (PyObject) capsule = NULL;
  g_autoptr (PyObject) outcome = NULL;
  const char *reason = NULL;

  if (call == NULL)
    return FALSE;

  capsule = PyCapsule_New (&sink, STREAM_CAPSULE, NULL);
  outcome = capsule != NULL ? call_store (domain, candidate, call, capsule) : NULL;
  if (outcome == NULL && !PyErr_ExceptionMatches (PyExc_Exception))
    call->interruption = bridge_take_exception ();
  else if (outcome != NULL && PyExceptionInstance_Check (outcome))
    call->interruption = Py_NewRef (outcome);
  else if (outcome != NULL && outcome != Py_None)
    reason = PyUnicode_AsUTF8 (outcome);

  if (sink.error != NULL)
    g_propagate_error (error, sink.error);
  else if (reason != NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, reason);
  else if (PyErr_Occurred ())
    bridge_catch (error);
  PyErr_Clear ();

  /* A traceback may keep the function alive, and the sink ends here. */
  if (capsule != NULL)
    PyCapsule_SetName (capsule, NULL);

  return outcome == Py_None;
}

static CoheriqWorkload *
replay (const char *domain, const char *candidate, GBytes *stored, GError **error)
{
  G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();
  g_autoptr (PyObject) module = PyImport_ImportModule ("coheriq._replay");
  g_autoptr (PyObject) view =
      module != NULL ? PyMemoryView_FromMemory ((char *) g_bytes_get_data (stored, NULL),
                                                (Py_ssize_t) g_bytes_get_size (stored), PyBUF_READ)
                     : NULL;
  g_autoptr (PyObject) delegate =
      view != NULL ? PyObject_CallMethod (module, "Replay", "ssO", domain, candidate, view) : NULL;
  CoheriqWorkload *workload = delegate != NULL ? python_workload_new (delegate) : NULL;

  if (workload != NULL)
    g_object_set_data_full (G_OBJECT (workload), "stored", g_bytes_ref (stored),
                            (GDestroyNotify) g_bytes_unref);
  else
    bridge_catch (error);

  return workload;
}

static PyObject *
set_recording_hook (PyObject *module, PyObject *args)
{
  static const CoheriqRecordingHook hook = { get_size, store, replay, .stores_data = TRUE };
  const char *domain;

  if (!PyArg_ParseTuple (args, "s", &domain))
    return NULL;

  UNLOCKED (coheriq_set_recording_hook (domain, &hook));
  Py_RETURN_NONE;
}

int
recording_add_to (PyObject *module)
{
  static PyMethodDef functions[] = {
    { "set_recording_hook", set_recording_hook, METH_VARARGS },
    { NULL },
  };

  return PyModule_AddFunctions (module, functions);
}
