/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-fields-private.h"
#include "coheriq-workload-private.h"

/**
 * CoheriqWorkload:
 *
 * A seeded problem that a domain solves through its public API, by which its engines are checked
 * and timed.
 *
 * A domain subclasses it, and supplies its instances with [func@set_workloads]. They run in helper
 * processes: first on the reference, whose results are the right ones, and then on each engine.
 *
 * A class may have many workloads. One of them has sizes in the timed panels, and stands for the
 * class; the others have sizes to check alone.
 *
 * Since: 1.0
 */

/**
 * CoheriqWorkloadClass::prepare:
 * @self: a workload
 * @size: one of its sizes, in a unit of its own choice
 * @seed: the seed for its random data
 * @error: return location for an error
 *
 * Makes the problem, in place of any earlier one. The same size and seed must give the same problem
 * in every process. This is not timed.
 *
 * Returns: whether it succeeded
 */

/**
 * CoheriqWorkloadClass::run:
 * @self: a workload
 * @error: return location for an error
 *
 * Solves the problem, and waits until that is done. At a timed size it is called many times, and
 * must give the same result each time.
 *
 * Returns: whether it succeeded
 */

/**
 * CoheriqWorkloadClass::get_result:
 * @self: a workload
 * @error: return location for an error
 *
 * Gives the result of the latest run.
 *
 * Returns: (transfer full): an array of doubles, in the machine's byte order; it may be empty
 */

/**
 * CoheriqWorkloadClass::get_bounds:
 * @self: a workload
 * @error: return location for an error
 *
 * Tells how far an engine's numbers may be from the reference's. It is called on the reference,
 * after [vfunc@Workload.get_result]. Without it, [property@Workload:tolerance] counts.
 *
 * Returns: (transfer full): a double for each number of the result, or one for all of them
 */

#define FIELD(name) G_STRUCT_OFFSET (CoheriqWorkloadPrivate, name)

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (CoheriqWorkload, coheriq_workload, G_TYPE_OBJECT)

CoheriqWorkloadPrivate *
coheriq_workload_get_private (CoheriqWorkload *self)
{
  return coheriq_workload_get_instance_private (self);
}

static void
coheriq_workload_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  coheriq_field_get (coheriq_workload_get_private (COHERIQ_WORKLOAD (object)), id, value);
}

static void
coheriq_workload_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  coheriq_field_set (coheriq_workload_get_private (COHERIQ_WORKLOAD (object)), id, value);
}

static void
coheriq_workload_finalize (GObject *object)
{
  CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (COHERIQ_WORKLOAD (object));

  g_free (priv->class_name);
  g_free (priv->name);
  g_free (priv->candidate);
  g_free (priv->location);
  g_free (priv->answered_by);
  for (int panel = 0; panel < COHERIQ_N_PANELS; panel++)
    g_array_unref (priv->sizes[panel]);

  G_OBJECT_CLASS (coheriq_workload_parent_class)->finalize (object);
}

static void
coheriq_workload_class_init (CoheriqWorkloadClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = coheriq_workload_get_property;
  object_class->set_property = coheriq_workload_set_property;
  object_class->finalize = coheriq_workload_finalize;

  /**
   * CoheriqWorkload:class-name:
   *
   * The class of kernels that it stands for: any name, such as `fft`. It must be set.
   */
  coheriq_field_install (object_class, FIELD (class_name),
                         g_param_spec_string ("class-name", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:name:
   *
   * What tells it from the other workloads of its class, in reports.
   */
  coheriq_field_install (object_class, FIELD (name),
                         g_param_spec_string ("name", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:candidate:
   *
   * The candidate that does the work, if one does. Its owner is recorded as having answered.
   */
  coheriq_field_install (object_class, FIELD (candidate),
                         g_param_spec_string ("candidate", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:tolerance:
   *
   * How far each number of a result may be off, as a fraction of the largest finite magnitude in
   * the reference's result. Infinities and NaNs must match.
   */
  coheriq_field_install (object_class, FIELD (tolerance),
                         g_param_spec_double ("tolerance", NULL, NULL, 0, G_MAXDOUBLE, 1e-9,
                                              flags | G_PARAM_CONSTRUCT));

  /**
   * CoheriqWorkload:bytes:
   *
   * How much data the problem has, inputs and outputs together; the policy is asked in this unit.
   * It starts as the size, and [vfunc@Workload.prepare] may set it.
   */
  coheriq_field_install (object_class, FIELD (bytes),
                         g_param_spec_uint64 ("bytes", NULL, NULL, 0, G_MAXINT64, 0, flags));

  /**
   * CoheriqWorkload:location:
   *
   * Where the run left the data, if that is not `host`. [vfunc@Workload.get_result] may set it.
   */
  coheriq_field_install (object_class, FIELD (location),
                         g_param_spec_string ("location", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:answered-by:
   *
   * The engine that did the work, if the domain knows better than [property@Workload:candidate].
   * [vfunc@Workload.get_result] may set it.
   */
  coheriq_field_install (object_class, FIELD (answered_by),
                         g_param_spec_string ("answered-by", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:handed-on:
   *
   * Whether an engine declined the work, so that a later one did it.
   * [vfunc@Workload.get_result] may set it.
   */
  coheriq_field_install (object_class, FIELD (handed_on),
                         g_param_spec_boolean ("handed-on", NULL, NULL, FALSE, flags));
}

static void
coheriq_workload_init (CoheriqWorkload *self)
{
  for (int panel = 0; panel < COHERIQ_N_PANELS; panel++)
    coheriq_workload_get_private (self)->sizes[panel] =
        g_array_new (FALSE, FALSE, sizeof (guint64));
}

/**
 * coheriq_workload_set_sizes:
 * @self: a workload
 * @panel: a panel
 * @sizes: (array length=n_sizes): its sizes, each below 2⁶³
 * @n_sizes: how many there are
 *
 * Sets the sizes of one panel, which starts with none. The first size of a timed panel is the
 * typical one, by which [const@AUTO] judges; the others show where one engine overtakes another.
 *
 * Since: 1.0
 */
void
coheriq_workload_set_sizes (CoheriqWorkload *self,
                            CoheriqPanel panel,
                            const guint64 *sizes,
                            gsize n_sizes)
{
  GArray *array;

  g_return_if_fail (COHERIQ_IS_WORKLOAD (self));
  g_return_if_fail (panel < COHERIQ_N_PANELS);
  g_return_if_fail (sizes != NULL || n_sizes == 0);

  array = g_array_set_size (coheriq_workload_get_private (self)->sizes[panel], 0);
  g_array_append_vals (array, sizes, (guint) n_sizes);
}
