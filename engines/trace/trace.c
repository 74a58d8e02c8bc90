/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A layer that counts and times each call, passes it to the next implementation, and reports at
 * exit. A call takes no lock: it costs two readings of the clock and two atomic additions. */

#include "trace-report.h"

#include <coheriq/coheriq-kernels.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define FOR_EACH_CANDIDATE(M) \
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_CANDIDATES, M, CoheriqKernelsDomain)

#define INDEX(type, name, parameters, arguments) INDEX_##name,

/* The class candidate goes by its class's name, and the others by their slots'. */
#define NAME(type, name, parameters, arguments) \
  INDEX_##name == INDEX_create_array ? "Array" : #name,

enum
{
  FOR_EACH_CANDIDATE (INDEX) N_CANDIDATES
};

static const char *const candidates[] = { FOR_EACH_CANDIDATE (NAME) };

typedef struct
{
  guint64 calls;
  guint64 nanoseconds;
  guint64 errors;

  /* The domain's own count of hand-ons is inherited by a forked child. */
  guint64 inherited_hand_ons;
} Counters;

typedef struct
{
  Counters counters[N_CANDIDATES];
  GList *lineage;
  TraceOutput output;
  gboolean is_forked;
} Trace;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    trace, Trace, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "trace")
COHERIQ_DEFINE_PLUGIN (trace)

/* For the handlers of fork and exit, which take no argument. */
static Trace *active;

static guint64
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (guint64) time.tv_sec * 1000000000 + (guint64) time.tv_nsec;
}

static gboolean
record (Counters *counters, guint64 start, gboolean succeeded)
{
  __atomic_fetch_add (&counters->nanoseconds, now () - start, __ATOMIC_RELAXED);
  __atomic_fetch_add (&counters->calls, 1, __ATOMIC_RELAXED);
  if (!succeeded)
    __atomic_fetch_add (&counters->errors, 1, __ATOMIC_RELAXED);

  return succeeded;
}

#define OVERRIDE(type, name, parameters, arguments)                                    \
  static type trace_##name parameters                                                  \
  {                                                                                    \
    guint64 start = now ();                                                            \
    type succeeded =                                                                   \
        coheriq_kernels_domain_##name (trace_next (self) COHERIQ_ARGUMENTS arguments); \
                                                                                       \
    return record (&trace_get_state (self)->counters[INDEX_##name], start, succeeded); \
  }

FOR_EACH_CANDIDATE (OVERRIDE)

static guint64
count_hand_ons (const Trace *trace, const char *candidate)
{
  guint64 total = 0;

  for (const GList *entry = trace->lineage; entry != NULL; entry = entry->next)
    total += coheriq_kernels_count_hand_ons (coheriq_engine_get_name (entry->data), candidate);

  return total;
}

/* A child reports its own calls, and not its parent's once more. */
static void
start_afresh_in_child (void)
{
  if (active == NULL)
    return;

  active->is_forked = TRUE;
  for (int i = 0; i < N_CANDIDATES; i++)
    active->counters[i] =
        (Counters){ .inherited_hand_ons = count_hand_ons (active, candidates[i]) };
}

static void
report_at_exit (void)
{
  g_autoptr (GArray) rows = NULL;

  if (active == NULL)
    return;

  rows = g_array_new (FALSE, FALSE, sizeof (TraceRow));

  /* Other threads may still be at work. */
  for (int i = 0; i < N_CANDIDATES; i++)
    {
      const Counters *counters = &active->counters[i];
      const TraceRow row = {
        .candidate = candidates[i],
        .engine = coheriq_engine_get_name (
            coheriq_engine_get_owner (active->lineage->data, candidates[i])),
        .calls = __atomic_load_n (&counters->calls, __ATOMIC_RELAXED),
        .nanoseconds = __atomic_load_n (&counters->nanoseconds, __ATOMIC_RELAXED),
        .hand_ons = count_hand_ons (active, candidates[i]) - counters->inherited_hand_ons,
        .errors = __atomic_load_n (&counters->errors, __ATOMIC_RELAXED),
      };

      if (row.calls > 0)
        g_array_append_val (rows, row);
    }

  if (rows->len > 0 || !active->is_forked)
    trace_output_write (&active->output, active->lineage, rows);
}

static gboolean
trace_activate (CoheriqEngine *self, GError **error)
{
  static gboolean has_handlers;
  Trace *trace = trace_get_state (self);

  if (!trace_output_init (&trace->output, error))
    return FALSE;

  trace->lineage = coheriq_engine_get_lineage (COHERIQ_ENGINE (trace_next (self)));
  active = trace;

  /* They cannot be removed, so they outlast an activation that fails further up the lineage. */
  if (!has_handlers)
    {
      pthread_atfork (NULL, NULL, start_afresh_in_child);
      (void) atexit (report_at_exit);
      has_handlers = TRUE;
    }

  return TRUE;
}

static void
trace_deactivate (CoheriqEngine *self)
{
  Trace *trace = trace_get_state (self);

  active = NULL;
  g_clear_pointer (&trace->lineage, g_list_free);
  g_clear_pointer (&trace->output.path, g_free);
}

#define INSTALL(type, name, parameters, arguments) klass->name = trace_##name;

static void
trace_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_ENGINE_CLASS (klass)->activate = trace_activate;
  COHERIQ_ENGINE_CLASS (klass)->deactivate = trace_deactivate;

  FOR_EACH_CANDIDATE (INSTALL)
}
