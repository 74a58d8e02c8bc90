/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Python's handler of SIGINT only sets a flag, which nothing reads until the call returns. So for
 * the length of a call on the main thread, a handler of ours stands in front of it. Ours calls
 * Python's, which keeps the program's own handler and asyncio's wake-up working, and then wakes a
 * thread, because g_cancellable_cancel () takes locks and so cannot run in a signal handler. */

#include "interrupt.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

/* Lets a call finish however many signals arrive. asyncio.run () raises at the second. */
#define MAX_TRIES 2

/* Enough for the handlers of a cancellable, and little of a limited address space. */
#define STACK_SIZE ((gsize) 256 << 10)

static struct
{
  pthread_t thread;
  gboolean is_running;
  sem_t wake_up;
  /* Held while it cancels, and while `must_stop` or `call.cancellable` changes. */
  pthread_mutex_t mutex;
  gboolean must_stop;
} watcher = { .mutex = PTHREAD_MUTEX_INITIALIZER };

/* The call that is watched, if `cancellable` is set. */
static struct
{
  GCancellable *cancellable;
  /* The cancellable that the program had made current, and our connection to it. */
  GCancellable *outer;
  gulong outer_handler;
  struct sigaction displaced;
  int was_signalled;
} call;

static void
handle_signal (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;

  if (call.displaced.sa_flags & SA_SIGINFO)
    call.displaced.sa_sigaction (number, info, context);
  else
    call.displaced.sa_handler (number);

  g_atomic_int_set (&call.was_signalled, TRUE);
  sem_post (&watcher.wake_up);
  errno = saved_errno;
}

static gpointer
watch (gpointer unused)
{
  gboolean must_stop = FALSE;

  while (!must_stop)
    {
      sem_wait (&watcher.wake_up);

      pthread_mutex_lock (&watcher.mutex);
      must_stop = watcher.must_stop;
      if (call.cancellable != NULL && g_atomic_int_get (&call.was_signalled))
        g_cancellable_cancel (call.cancellable);
      pthread_mutex_unlock (&watcher.mutex);
    }

  return NULL;
}

/* Python warns about forking a process that has threads, so an idle watcher ends first. */
static PyObject *
before_fork (PyObject *self, PyObject *unused)
{
  if (watcher.is_running && call.cancellable == NULL)
    {
      pthread_mutex_lock (&watcher.mutex);
      watcher.must_stop = TRUE;
      pthread_mutex_unlock (&watcher.mutex);

      sem_post (&watcher.wake_up);
      pthread_join (watcher.thread, NULL);
      watcher.is_running = FALSE;
    }

  Py_RETURN_NONE;
}

/* Unless the program has installed another handler meanwhile. */
static void
restore_handler (void)
{
  struct sigaction current;

  sigaction (SIGINT, &call.displaced, &current);
  if (current.sa_sigaction != handle_signal)
    sigaction (SIGINT, &current, NULL);
}

/* The child has no watcher, and a call that another thread was making will never end there. */
static void
after_fork_in_child (void)
{
  watcher.is_running = FALSE;
  pthread_mutex_init (&watcher.mutex, NULL);

  if (call.cancellable != NULL && call.cancellable != g_cancellable_get_current ())
    {
      call.cancellable = NULL;
      restore_handler ();
    }
}

static gboolean
register_fork_handlers (void)
{
  static PyMethodDef definition = { "before_fork", before_fork, METH_NOARGS };
  PyObject *os = PyImport_ImportModule ("os");
  PyObject *function = os != NULL ? PyObject_GetAttrString (os, "register_at_fork") : NULL;
  PyObject *empty = PyTuple_New (0);
  PyObject *keywords = Py_BuildValue ("{sN}", "before", PyCFunction_New (&definition, NULL));
  PyObject *result = NULL;
  gboolean done;

  if (function != NULL && empty != NULL && keywords != NULL)
    result = PyObject_Call (function, empty, keywords);
  done = result != NULL && pthread_atfork (NULL, NULL, after_fork_in_child) == 0;

  PyErr_Clear ();
  Py_XDECREF (result);
  Py_XDECREF (keywords);
  Py_XDECREF (empty);
  Py_XDECREF (function);
  Py_XDECREF (os);
  return done;
}

/* If there is no room for a thread, calls just run to their end. */
void
interrupt_prepare (void)
{
  static gboolean is_registered;
  sigset_t all_signals, own_signals;
  pthread_attr_t attributes;

  if (!is_registered)
    is_registered = register_fork_handlers ();
  if (watcher.is_running || !is_registered)
    return;

  watcher.must_stop = FALSE;
  sem_init (&watcher.wake_up, 0, 0);
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, STACK_SIZE);

  /* The thread inherits this mask, and so takes no signal that the program is waiting for. */
  sigfillset (&all_signals);
  pthread_sigmask (SIG_SETMASK, &all_signals, &own_signals);
  watcher.is_running = pthread_create (&watcher.thread, &attributes, watch, NULL) == 0;
  pthread_sigmask (SIG_SETMASK, &own_signals, NULL);
  pthread_attr_destroy (&attributes);
}

/* The module “signal” would run bytecode, and with it any handler that is due. */
static gboolean
raises_keyboard_interrupt (void)
{
  PyObject *module = PyImport_ImportModule ("_signal");
  PyObject *usual = module != NULL ? PyObject_GetAttrString (module, "default_int_handler") : NULL;
  PyObject *handler = usual != NULL ? PyObject_CallMethod (module, "getsignal", "i", SIGINT) : NULL;
  gboolean is_usual = handler != NULL && handler == usual;

  Py_XDECREF (handler);
  Py_XDECREF (usual);
  Py_XDECREF (module);
  return is_usual;
}

static void
pass_on_cancellation (GCancellable *outer, gpointer inner)
{
  g_cancellable_cancel (inner);
}

static GCancellable *
exchange_cancellable (GCancellable *cancellable)
{
  GCancellable *previous = call.cancellable;

  pthread_mutex_lock (&watcher.mutex);
  g_atomic_int_set (&call.was_signalled, FALSE);
  call.cancellable = cancellable;
  pthread_mutex_unlock (&watcher.mutex);

  return previous;
}

gboolean
interrupt_begin (InterruptMode mode, guint n_tries)
{
  struct sigaction action;

  /* Python runs signal handlers on the main thread alone. A nested call is watched already. */
  if (n_tries >= MAX_TRIES || call.cancellable != NULL || gettid () != getpid ())
    return FALSE;

  sigaction (SIGINT, NULL, &action);
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
    return FALSE;
  if (mode == INTERRUPT_IF_FINAL && !raises_keyboard_interrupt ())
    {
      PyErr_Clear ();
      return FALSE;
    }

  interrupt_prepare ();
  if (!watcher.is_running)
    return FALSE;

  exchange_cancellable (g_cancellable_new ());
  call.outer = g_cancellable_get_current ();
  if (call.outer != NULL)
    call.outer_handler = g_cancellable_connect (call.outer, G_CALLBACK (pass_on_cancellation),
                                                call.cancellable, NULL);
  g_cancellable_push_current (call.cancellable);

  /* A library may have saved our handler during an earlier call, and put it back since. */
  if (action.sa_sigaction != handle_signal)
    call.displaced = action;
  action.sa_sigaction = handle_signal;
  action.sa_flags |= SA_SIGINFO;
  sigaction (SIGINT, &action, NULL);

  return TRUE;
}

gboolean
interrupt_end (InterruptMode mode, GError **error)
{
  g_autoptr (GCancellable) cancellable = NULL;
  gboolean was_signalled;

  restore_handler ();
  was_signalled = g_atomic_int_get (&call.was_signalled);
  cancellable = exchange_cancellable (NULL);
  g_cancellable_pop_current (cancellable);
  g_cancellable_disconnect (call.outer, call.outer != NULL ? call.outer_handler : 0);

  if (!was_signalled || !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      PyErr_CheckSignals () < 0 || mode != INTERRUPT_AND_REPEAT)
    return FALSE;

  g_clear_error (error);
  return TRUE;
}
