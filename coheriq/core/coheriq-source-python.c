/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings in the source of Python's modules, in a process that has not imported the package.
 *
 * The bootstrap module does the work. This file reaches it through a few of Python's functions,
 * looked up at run time, so libcoheriq links no interpreter and suits any. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-lock-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-peas-private.h"
#include "coheriq-source-python-private.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define MODULE "coheriq_bootstrap"
#define PY_FILE_INPUT 257

typedef struct _PyObject PyObject;

/* clang-format off */
#define PYTHON_FUNCTIONS(X)                                                  \
  X (int, Py_IsInitialized, (void))                                          \
  X (int, PyGILState_Ensure, (void))                                         \
  X (void, PyGILState_Release, (int))                                        \
  X (int, PyGILState_Check, (void))                                          \
  X (void *, PyEval_SaveThread, (void))                                      \
  X (void, PyOS_BeforeFork, (void))                                          \
  X (void, PyOS_AfterFork_Parent, (void))                                    \
  X (void, PyOS_AfterFork_Child, (void))                                     \
  X (PyObject *, Py_CompileString, (const char *, const char *, int))        \
  X (PyObject *, PyImport_ExecCodeModule, (const char *, PyObject *))        \
  X (PyObject *, PyObject_CallMethod, (PyObject *, const char *, const char *, ...)) \
  X (char *, PyBytes_AsString, (PyObject *))                                 \
  X (void, PyErr_WriteUnraisable, (PyObject *))                              \
  X (void, Py_DecRef, (PyObject *))

#define DECLARE(type, name, parameters) type (*name) parameters;
#define LOOK_UP(type, name, parameters) (python.name = dlsym (RTLD_DEFAULT, #name)) != NULL &&

/* The gate's owner sets all of these. */
static struct { PYTHON_FUNCTIONS (DECLARE) } python;
/* clang-format on */
static PyObject *bootstrap;
static pid_t starting_process;

/* Whether this thread took the GIL for the fork that it is making, and how to give it back. */
static _Thread_local gboolean is_forking;
static _Thread_local int state_before_fork;

static gboolean
find_interpreter (void)
{
  return PYTHON_FUNCTIONS (LOOK_UP) python.Py_IsInitialized ();
}

/* Calls a function of the bootstrap module, which returns no bytes or the reason that it failed. */
static char *
call_bootstrap (const char *function)
{
  int state = python.PyGILState_Ensure ();
  PyObject *result = python.PyObject_CallMethod (bootstrap, function, NULL);
  const char *bytes = result != NULL ? python.PyBytes_AsString (result) : NULL;
  char *reason = g_strdup (bytes != NULL ? bytes : function);

  if (bytes == NULL)
    python.PyErr_WriteUnraisable (bootstrap);
  python.Py_DecRef (result);
  python.PyGILState_Release (state);

  return reason;
}

/* The interpreter is never finalized, since the host may call an override until its very end. */
static void
run_exit_handlers (void)
{
  /* A forked child must not repeat them. */
  if (getpid () == starting_process && python.Py_IsInitialized ())
    g_free (call_bootstrap ("run_exit_handlers"));
}

/* The host does not know that it has an interpreter, whose locks another thread may hold. A fork
 * that comes with the GIL is Python's own, and needs no help. */
static void
before_fork (void)
{
  is_forking = python.Py_IsInitialized () && !python.PyGILState_Check ();
  if (!is_forking)
    return;

  state_before_fork = python.PyGILState_Ensure ();
  python.PyOS_BeforeFork ();
}

static void
after_fork_in_parent (void)
{
  if (!is_forking)
    return;

  python.PyOS_AfterFork_Parent ();
  python.PyGILState_Release (state_before_fork);
}

/* A thread that enters Python first lists itself, under a lock that the GIL does not cover. In the
 * child, Python 3.11 takes that lock before it resets it, so it is reset here. No call reaches it,
 * but that version's layout is final. */
static void
reset_thread_list_lock (void)
{
  const unsigned long *version = dlsym (RTLD_DEFAULT, "Py_Version");
  int (*reset) (void **lock) = dlsym (RTLD_DEFAULT, "_PyThread_at_fork_reinit");
  struct
  {
    int flags[5];
    void *finalizing;
    void *lock;
  } *runtime = dlsym (RTLD_DEFAULT, "_PyRuntime");

  if (version != NULL && *version >> 16 == 0x030b && reset != NULL && runtime != NULL)
    reset (&runtime->lock);
}

static void
after_fork_in_child (void)
{
  if (!is_forking)
    return;

  reset_thread_list_lock ();

  /* This thread keeps its state: it is the only one left, and Python cannot do without any. */
  python.PyOS_AfterFork_Child ();
  python.PyEval_SaveThread ();
}

static gboolean
load_bootstrap (const char *path, const char *text, GError **error)
{
  int state = python.PyGILState_Ensure ();
  PyObject *code = python.Py_CompileString (text, path, PY_FILE_INPUT);

  bootstrap = code != NULL ? python.PyImport_ExecCodeModule (MODULE, code) : NULL;
  if (bootstrap == NULL)
    {
      python.PyErr_WriteUnraisable (code);
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("Python cannot run %s"), path);
    }
  python.Py_DecRef (code);
  python.PyGILState_Release (state);

  return bootstrap != NULL;
}

/* Left alone, Python takes its standard library and its packages from the first python3 on PATH,
 * which may belong to another installation, and have no PyGObject. */
static void
choose_installation (const char *folder)
{
  /* Python may keep the pointer. */
  static wchar_t name[PATH_MAX];
  void (*set_program_name) (const wchar_t *) = dlsym (RTLD_DEFAULT, "Py_SetProgramName");
  g_autofree char *path = g_build_filename (folder, "libpeas-1", "start.plugin", NULL);
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autofree char *interpreter = NULL;

  if (g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, NULL))
    interpreter = g_key_file_get_value (keys, "Plugin", "X-Coheriq-Interpreter", NULL);

  if (set_program_name != NULL && interpreter != NULL &&
      g_file_test (interpreter, G_FILE_TEST_IS_EXECUTABLE) &&
      mbstowcs (name, interpreter, G_N_ELEMENTS (name)) < G_N_ELEMENTS (name))
    set_program_name (name);
}

static gboolean
start (GError **error)
{
  g_autofree char *folder = g_build_filename (coheriq_get_libdir (), "coheriq-1", "python", NULL);
  g_autofree char *path = g_build_filename (folder, MODULE ".py", NULL);
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, &cause))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Coheriq’s Python package is not installed: %s"), cause->message);
      return FALSE;
    }

  if (find_interpreter ())
    return load_bootstrap (path, text, error);

  if (!coheriq_peas_open_python_loader (error))
    return FALSE;

  choose_installation (folder);
  if (!coheriq_peas_start_python (folder, error))
    return FALSE;

  if (!find_interpreter ())
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("libpeas started a Python whose functions cannot be found"));
      return FALSE;
    }

  if (!load_bootstrap (path, text, error))
    return FALSE;

  g_free (call_bootstrap ("adopt_interpreter"));
  starting_process = getpid ();
  (void) atexit (run_exit_handlers);
  pthread_atfork (before_fork, after_fork_in_parent, after_fork_in_child);

  return TRUE;
}

/* Imports the Python package, which adds its source. It starts an interpreter if there is none. */
gboolean
coheriq_source_import_python (GError **error)
{
  static CoheriqGate gate;
  g_autofree char *reason = NULL;
  gboolean is_started;

  if (!coheriq_gate_enter (&gate))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("It is needed while Python is still starting"));
      return FALSE;
    }

  is_started = bootstrap != NULL || start (error);
  coheriq_gate_leave (&gate);

  if (!is_started)
    return FALSE;

  reason = call_bootstrap ("import_package");
  if (*reason != '\0')
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("Python cannot import the coheriq package: %s"), reason);

  return *reason == '\0';
}
