/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lets Ctrl-C stop a long call into C, by cancelling the thread's current GCancellable. */

#pragma once

#include <Python.h>

#include <gio/gio.h>

typedef enum
{
  /* The call is too short to be worth the few system calls that watching costs. */
  INTERRUPT_NEVER,
  /* The call overwrites its input, so it is stopped only if KeyboardInterrupt is sure to follow. */
  INTERRUPT_IF_FINAL,
  /* The call is stopped for any handler of SIGINT, and starts again if that raises nothing. */
  INTERRUPT_AND_REPEAT,
} InterruptMode;

/* Runs @statement with the GIL released. It must honour g_cancellable_get_current (), and report a
 * cancellation as G_IO_ERROR_CANCELLED in *@error. If a signal handler has raised an exception,
 * that is set afterwards, so a caller that finds *@error set must try PyErr_Occurred () first. */
#define INTERRUPTIBLY(mode, error, statement)                                        \
  G_STMT_START                                                                       \
  {                                                                                  \
    const InterruptMode mode_ = (mode);                                              \
    gboolean is_watched_;                                                            \
    guint n_tries_ = 0;                                                              \
    do                                                                               \
      {                                                                              \
        PyThreadState *thread_;                                                      \
        is_watched_ = mode_ != INTERRUPT_NEVER && interrupt_begin (mode_, n_tries_); \
        thread_ = PyEval_SaveThread ();                                              \
        statement;                                                                   \
        PyEval_RestoreThread (thread_);                                              \
        n_tries_++;                                                                  \
      }                                                                              \
    while (is_watched_ && interrupt_end (mode_, (error)));                           \
  }                                                                                  \
  G_STMT_END

/* Starts the watching thread, which the first long call would otherwise do. */
void interrupt_prepare (void);

/* The halves of INTERRUPTIBLY (). They return whether the call is watched, and whether to repeat
 * it. */
gboolean interrupt_begin (InterruptMode mode, guint n_tries);
gboolean interrupt_end (InterruptMode mode, GError **error);
