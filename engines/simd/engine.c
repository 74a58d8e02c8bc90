/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The simd engine: its type, its activation, and the scheduler that lends its threads. */

#include "host.h"
#include "instructions.h"
#include "kernels.h"

typedef struct
{
  const SimdInstructionSet *instructions;
  /* 0 if it was not given. */
  guint max_threads;
} Simd;

enum
{
  PROP_MAX_THREADS = 1,
};

static void simd_scheduler_init (CoheriqKernelsSchedulerInterface *iface);

COHERIQ_DEFINE_ENGINE_WITH_CODE (simd,
                                 Simd,
                                 G_IMPLEMENT_INTERFACE (COHERIQ_KERNELS_TYPE_SCHEDULER,
                                                        simd_scheduler_init),
                                 CoheriqKernelsDomain,
                                 COHERIQ_KERNELS_TYPE_DOMAIN,
                                 "simd")
COHERIQ_DEFINE_PLUGIN (simd)

static guint
simd_get_n_threads (CoheriqKernelsScheduler *scheduler)
{
  return simd_pool_get_n_threads ();
}

static void
simd_run (CoheriqKernelsScheduler *scheduler,
          gsize n_tasks,
          CoheriqKernelsTaskFunc func,
          gpointer user_data)
{
  simd_pool_run (n_tasks, G_MAXSIZE, func, user_data, NULL);
}

static void
simd_scheduler_init (CoheriqKernelsSchedulerInterface *iface)
{
  iface->get_n_threads = simd_get_n_threads;
  iface->run = simd_run;
}

static gboolean
simd_check (CoheriqEngine *engine, GError **error)
{
  Simd *self = simd_get_state (engine);

  self->instructions = simd_choose_instruction_set (error);

  return self->instructions != NULL && coheriq_kernels_count_threads (error) > 0;
}

static guint
count_threads (const Simd *self)
{
  guint n_threads = coheriq_kernels_count_threads (NULL);

  if (self->max_threads == 0 || simd_has_thread_request ())
    return n_threads;

  return MIN (n_threads, self->max_threads);
}

static gboolean
simd_activate (CoheriqEngine *engine, GError **error)
{
  const Simd *self = simd_get_state (engine);

  simd_kernels_configure (self->instructions->single_loops, self->instructions->double_loops);
  simd_pool_configure (count_threads (self), simd_has_thread_request ());

  g_debug ("simd: instruction set %s, threads %u", self->instructions->name,
           simd_pool_get_n_threads ());
  return TRUE;
}

static void
simd_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_MAX_THREADS)
    g_value_set_uint (value, simd_get_state (object)->max_threads);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
simd_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_MAX_THREADS)
    simd_get_state (object)->max_threads = g_value_get_uint (value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
simd_class_init (CoheriqKernelsDomainClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  CoheriqEngineClass *engine_class = COHERIQ_ENGINE_CLASS (klass);

  object_class->get_property = simd_get_property;
  object_class->set_property = simd_set_property;
  g_object_class_override_property (object_class, PROP_MAX_THREADS, "max-threads");

  engine_class->check = simd_check;
  engine_class->activate = simd_activate;

  simd_install_divergent (klass);
  simd_install_elementwise (klass);
  simd_install_map (klass);
  simd_install_pairs (klass);
  simd_install_reduce (klass);
  simd_install_reduction (klass);
  simd_install_scan (klass);
  simd_install_stencil (klass);
  simd_install_transpose (klass);
}
