/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vulkan engine: arrays on a GPU, and compute shaders for every kernel. */

#include "kernels.h"
#include "lifetime.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  gboolean has_reported_loss;
} State;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    vulkan, State, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "vulkan")
COHERIQ_DEFINE_PLUGIN (vulkan)

static gboolean
vulkan_find_circuits (CoheriqEngine *self, GListStore *circuits, GError **error)
{
  VulkanInstance *instance = vulkan_instance_get (error);

  if (instance == NULL)
    return FALSE;

  vulkan_instance_list_circuits (instance, circuits);
  return TRUE;
}

static gboolean
vulkan_check (CoheriqEngine *self, GError **error)
{
  g_autoptr (CoheriqCircuit) circuit = coheriq_engine_select_circuit (self, error);

  return circuit != NULL;
}

static gboolean
vulkan_activate (CoheriqEngine *self, GError **error)
{
  g_autoptr (CoheriqCircuit) circuit = coheriq_engine_select_circuit (self, error);
  VulkanInstance *instance = circuit != NULL ? vulkan_instance_get (error) : NULL;

  return instance != NULL &&
         vulkan_start (self, instance, coheriq_circuit_get_index (circuit), error);
}

static void
vulkan_deactivate (CoheriqEngine *self)
{
  vulkan_stop ();
}

/* An array that the device cannot hold is the next engine's. Shaders still work on it. */
static gboolean
vulkan_create_array (CoheriqKernelsDomain *self,
                     CoheriqKernelsDtype dtype,
                     guint n_dims,
                     gsize n_rows,
                     gsize n_columns,
                     CoheriqKernelsArray **array,
                     GError **error)
{
  VulkanDevice *device = vulkan_get_device ();

  if (!vulkan_device_check_process (device, error))
    return FALSE;

  if (device->hardware->has_float64 ||
      coheriq_kernels_dtype_get_real (dtype) == COHERIQ_KERNELS_DTYPE_FLOAT32)
    *array = vulkan_array_new (device, dtype, n_dims, n_rows, n_columns);

  return *array != NULL || coheriq_kernels_domain_create_array (vulkan_next (self), dtype, n_dims,
                                                                n_rows, n_columns, array, error);
}

/* The loss of the device is reported here once, so that a program can go on without it. */
static gboolean
vulkan_synchronize (CoheriqKernelsDomain *self, GError **error)
{
  VulkanDevice *device = vulkan_get_device ();
  g_autoptr (GError) cause = NULL;

  if (!vulkan_device_check_process (device, error))
    return FALSE;

  if (!vulkan_queue_finish (device, &cause) && !vulkan_device_is_lost (device))
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                   _ ("The queued work is kept, and will run when there is memory for it: %s"),
                   cause->message);
      return FALSE;
    }

  if (vulkan_device_is_lost (device) &&
      g_atomic_int_compare_and_exchange (&vulkan_get_state (self)->has_reported_loss, FALSE, TRUE))
    return vulkan_device_check_contents (device, error);

  return coheriq_kernels_domain_synchronize (vulkan_next (self), error);
}

static void
vulkan_class_init (CoheriqKernelsDomainClass *klass)
{
  CoheriqEngineClass *engine_class = COHERIQ_ENGINE_CLASS (klass);

  engine_class->find_circuits = vulkan_find_circuits;
  engine_class->check = vulkan_check;
  engine_class->activate = vulkan_activate;
  engine_class->deactivate = vulkan_deactivate;

  klass->create_array = vulkan_create_array;
  klass->synchronize = vulkan_synchronize;

  vulkan_dense_install (klass);
  vulkan_divergent_install (klass);
  vulkan_elementwise_install (klass);
  vulkan_expression_install (klass);
  vulkan_fft_install (klass);
  vulkan_pairs_install (klass);
  vulkan_reduction_install (klass);
  vulkan_scan_install (klass);
  vulkan_short_time_install (klass);
  vulkan_stencil_install (klass);
  vulkan_transpose_install (klass);
}
