/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bridge.h"

static PyObject *to_exception;
static PyObject *to_fields;

PyObject *
bridge_configure (PyObject *module, PyObject *args)
{
  PyObject *first, *second;

  if (!PyArg_ParseTuple (args, "OO", &first, &second))
    return NULL;

  Py_XSETREF (to_exception, Py_NewRef (first));
  Py_XSETREF (to_fields, Py_NewRef (second));
  Py_RETURN_NONE;
}

PyObject *
bridge_raise (const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  g_autoptr (PyObject) exception = NULL;

  if (PyErr_Occurred ())
    return NULL;

  exception = PyObject_CallFunction (to_exception, "sis", g_quark_to_string (error->domain),
                                     error->code, message);
  if (exception != NULL)
    PyErr_SetObject ((PyObject *) Py_TYPE (exception), exception);
  return NULL;
}

PyObject *
bridge_finish (const GError *error)
{
  return error != NULL ? bridge_raise (error) : Py_NewRef (Py_None);
}

PyObject *
bridge_take_exception (void)
{
  g_autoptr (PyObject) type = NULL;
  g_autoptr (PyObject) traceback = NULL;
  PyObject *exception;

  PyErr_Fetch (&type, &exception, &traceback);
  PyErr_NormalizeException (&type, &exception, &traceback);
  if (traceback != NULL)
    PyException_SetTraceback (exception, traceback);

  return exception;
}

gboolean
bridge_catch (GError **error)
{
  g_autoptr (PyObject) exception = bridge_take_exception ();
  g_autoptr (PyObject) fields = PyObject_CallOneArg (to_fields, exception);
  const char *domain, *message;
  int code;

  if (fields != NULL && PyArg_ParseTuple (fields, "sis", &domain, &code, &message))
    {
      g_set_error_literal (error, g_quark_from_string (domain), code, message);
      return FALSE;
    }

  /* The exception's own __str__ has failed. */
  PyErr_Clear ();
  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE, Py_TYPE (exception)->tp_name);
  return FALSE;
}

PyObject *
bridge_new_list (const char *const *strings)
{
  g_autoptr (PyObject) list = PyList_New (0);

  for (gsize i = 0; list != NULL && strings[i] != NULL; i++)
    {
      g_autoptr (PyObject) item = PyUnicode_FromString (strings[i]);

      if (item == NULL || PyList_Append (list, item) < 0)
        return NULL;
    }

  return g_steal_pointer (&list);
}

GStrv
bridge_get_strings (PyObject *list)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  Py_ssize_t length = PyList_Size (list);

  for (Py_ssize_t i = 0; i < length; i++)
    {
      char *string;

      if (PyBytes_AsStringAndSize (PyList_GET_ITEM (list, i), &string, NULL) < 0)
        return NULL;
      g_strv_builder_add (builder, string);
    }

  return length >= 0 ? g_strv_builder_end (builder) : NULL;
}

void
bridge_release (gpointer object)
{
  if (Py_IsInitialized ())
    {
      G_GNUC_UNUSED g_auto (Gil) gil = PyGILState_Ensure ();

      Py_DECREF ((PyObject *) object);
    }
}
