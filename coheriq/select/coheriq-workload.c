/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-compare-private.h"
#include "coheriq-fields-private.h"
#include "coheriq-workload-private.h"

#include <math.h>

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
 * Any virtual function may fail with [error@ResultError.WRONG] to report a miss, or with
 * [error@ResultError.UNCHECKED] if the result cannot be compared.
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
 * Solves the problem, and waits until that is done. At a timed size it is called many times: on one
 * problem, or on a [property@Workload:fresh] one each time.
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
 * after [vfunc@Workload.get_result], and not for a tree. Without it, [property@Workload:tolerance]
 * counts.
 *
 * Returns: (transfer full): a double for each number of the result, or one for all of them
 */

/**
 * CoheriqWorkloadClass::get_tree:
 * @self: a workload
 * @error: return location for an error
 *
 * Gives the result of the latest run, in the form that [method@Workload.compare] describes. If a
 * class has this, [vfunc@Workload.get_result] is not called. It may be called twice for one run.
 *
 * Returns: (transfer full): the result, which may be floating
 *
 * Since: 1.1
 */

/**
 * CoheriqWorkloadClass::get_arguments:
 * @self: a workload
 * @error: return location for an error
 *
 * Gives a copy of the problem's inputs as they are now. It is called before and after each run that
 * is checked, and never around one that is only timed. An engine may change only the arguments that
 * the reference changes, and must change them alike.
 *
 * An argument that is listed after the run and not before it counts as changed. So a binding that
 * sees the arguments only during the call lists none before, and the changed ones afterwards.
 *
 * Returns: (transfer full): an `a{sv}` with a tree for each argument's name; it may be floating
 *
 * Since: 1.1
 */

/**
 * CoheriqWorkloadClass::judge:
 * @self: a workload
 * @expected: (nullable): the reference's result
 * @actual: (nullable): the engine's result
 * @error: return location for the reason of a miss
 *
 * Tells whether @actual is right, in place of [method@Workload.compare]. It is called in the
 * engine's process, after the run. Failing is a miss, unless the error is
 * [error@ResultError.UNCHECKED].
 *
 * A workload that gives no result at all checks itself here, with both arguments %NULL. The
 * reference then runs it only to be timed.
 *
 * Returns: whether the result is right
 *
 * Since: 1.1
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
   * The candidate that does the work, if one does. The engine that answers it is recorded.
   */
  coheriq_field_install (object_class, FIELD (candidate),
                         g_param_spec_string ("candidate", NULL, NULL, NULL, flags));

  /**
   * CoheriqWorkload:tolerance:
   *
   * How far a float, or each number in an array of floats, may be off: a fraction of the largest
   * finite magnitude that the reference has there. Infinities and NaNs must match.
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

  /**
   * CoheriqWorkload:fresh:
   *
   * Whether a run uses up its problem, so that [vfunc@Workload.prepare] must come before each.
   * That is also done, unasked, if the reference changes an argument or a second run of it gives
   * another result.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (fresh),
                         g_param_spec_boolean ("fresh", NULL, NULL, FALSE, flags));

  /**
   * CoheriqWorkload:error:
   *
   * After a miss, how far the worst number was off. [vfunc@Workload.judge] may set it.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (error),
                         g_param_spec_double ("error", NULL, NULL, 0, INFINITY, 0, flags));

  /**
   * CoheriqWorkload:bound:
   *
   * How far that number was allowed to be off. [vfunc@Workload.judge] may set it.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (bound),
                         g_param_spec_double ("bound", NULL, NULL, 0, INFINITY, 0, flags));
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

/**
 * coheriq_workload_get_sizes:
 * @self: a workload
 * @panel: a panel
 * @n_sizes: (out): return location for how many there are
 *
 * Gets the sizes of one panel.
 *
 * Returns: (array length=n_sizes) (transfer none) (nullable): the sizes
 *
 * Since: 1.1
 */
const guint64 *
coheriq_workload_get_sizes (CoheriqWorkload *self, CoheriqPanel panel, gsize *n_sizes)
{
  const GArray *array;

  g_return_val_if_fail (COHERIQ_IS_WORKLOAD (self), NULL);
  g_return_val_if_fail (panel < COHERIQ_N_PANELS, NULL);
  g_return_val_if_fail (n_sizes != NULL, NULL);

  array = coheriq_workload_get_private (self)->sizes[panel];
  *n_sizes = array->len;
  return (gconstpointer) array->data;
}

/**
 * coheriq_workload_compare:
 * @self: a workload
 * @expected: the reference's result
 * @actual: an engine's result
 * @error: return location for a [error@ResultError], which says where they differ
 *
 * Compares two results, as is done for a workload that has no [vfunc@Workload.judge]. A result is a
 * tree made of these values:
 *
 * | value | agrees with |
 * |---|---|
 * | a boolean, an integer, a string, bytes (`ay`), nothing (an empty maybe) | an equal one |
 * | a double, an `ad`, [func@result_new_array] | one within [property@Workload:tolerance] |
 * | a tuple, or any other array | a sequence of the same length whose items agree |
 * | a dictionary | one with the same keys, in any order, whose values agree |
 * | [func@result_new_exception] | one of the same type |
 * | [func@result_new_opaque] | nothing; if it is the reference's, the result is unchecked |
 *
 * Variants and filled maybes stand for what they hold. Tuples and arrays of one shape are alike,
 * and so are the widths of integers and the precisions of floats. Booleans, real numbers and
 * complex numbers differ from each other. A float agrees with an integer of the reference's only
 * if it is exactly equal.
 *
 * A miss sets [property@Workload:error] and [property@Workload:bound].
 *
 * Returns: whether they agree
 *
 * Since: 1.1
 */
gboolean
coheriq_workload_compare (CoheriqWorkload *self,
                          GVariant *expected,
                          GVariant *actual,
                          GError **error)
{
  CoheriqWorkloadPrivate *priv;
  CoheriqComparison comparison = { 0 };

  g_return_val_if_fail (COHERIQ_IS_WORKLOAD (self), FALSE);
  g_return_val_if_fail (expected != NULL && actual != NULL, FALSE);

  priv = coheriq_workload_get_private (self);
  comparison.tolerance = priv->tolerance;
  if (coheriq_compare (&comparison, expected, actual, error))
    return TRUE;

  priv->error = comparison.error;
  priv->bound = comparison.bound;
  return FALSE;
}
