/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-trace-report-private.h"
#include "coheriq-trace.h"
#include "coheriq-tracer-private.h"

#include <unistd.h>

/**
 * CoheriqTrace:
 *
 * One trace of another program, over all its domains and processes, as `coheriq run --trace` makes.
 *
 * The processes count their calls in a temporary file that they all map. They have nothing to do
 * as they end, so one that is killed, or that calls `_exit()`, is in the report too.
 *
 * Since: 1.1
 */
struct _CoheriqTrace
{
  GObject parent_instance;
  CoheriqTraceOutput output;
  CoheriqTally *tally;
  char *path;
};

G_DEFINE_FINAL_TYPE (CoheriqTrace, coheriq_trace, G_TYPE_OBJECT)

static void
coheriq_trace_finalize (GObject *object)
{
  CoheriqTrace *self = COHERIQ_TRACE (object);

  if (self->tally != NULL)
    {
      unlink (self->path);
      coheriq_tally_free (self->tally);
    }

  g_free (self->path);
  g_free (self->output.path);

  G_OBJECT_CLASS (coheriq_trace_parent_class)->finalize (object);
}

static void
coheriq_trace_class_init (CoheriqTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_trace_finalize;
}

static void
coheriq_trace_init (CoheriqTrace *self)
{
}

/**
 * coheriq_trace_new:
 * @error: return location for an error
 *
 * Starts a trace. The variable `COHERIQ_TRACE` says in what form and where it will be reported.
 *
 * Returns: (transfer full): the trace
 *
 * Since: 1.1
 */
CoheriqTrace *
coheriq_trace_new (GError **error)
{
  g_autoptr (CoheriqTrace) self = g_object_new (COHERIQ_TYPE_TRACE, NULL);

  if (coheriq_trace_output_init (&self->output, error))
    self->tally = coheriq_tally_create (&self->path, error);

  return self->tally != NULL ? g_steal_pointer (&self) : NULL;
}

/**
 * coheriq_trace_add_to_environ:
 * @self: a trace
 * @envp: (transfer full) (array zero-terminated=1) (element-type filename): an environment
 *
 * Changes an environment so that each process that starts with it is traced.
 *
 * Returns: (transfer full) (array zero-terminated=1) (element-type filename): the new environment
 *
 * Since: 1.1
 */
GStrv
coheriq_trace_add_to_environ (CoheriqTrace *self, GStrv envp)
{
  g_return_val_if_fail (COHERIQ_IS_TRACE (self) && self->tally != NULL, envp);

  return g_environ_setenv (envp, COHERIQ_TRACE_COUNTERS, self->path, TRUE);
}

/**
 * coheriq_trace_report:
 * @self: a trace
 * @pid: the ID of the program's first process, for the report
 *
 * Writes the report of all calls so far.
 *
 * Since: 1.1
 */
void
coheriq_trace_report (CoheriqTrace *self, int pid)
{
  g_return_if_fail (COHERIQ_IS_TRACE (self) && self->tally != NULL);

  coheriq_trace_output_write (&self->output, self->tally, pid, TRUE);
}
