/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-fields-private.h"
#include "coheriq-measurement-private.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqMeasurement:
 *
 * What came of running an engine on one circuit: a row of a [class@Passport], a place in its
 * ranking, or a check of [func@verify]. Its properties never change.
 *
 * Since: 1.0
 */

#define FIELD(name) G_STRUCT_OFFSET (CoheriqMeasurement, name)

static const char *const status_names[] = {
  "ok",      "wrong", "unchecked",   "failed",  "crashed",      "exited",
  "timeout", "noisy", "unavailable", "skipped", "disqualified", "unavailable",
};

G_STATIC_ASSERT (G_N_ELEMENTS (status_names) == COHERIQ_STATUS_MISSING + 1);

G_DEFINE_FINAL_TYPE (CoheriqMeasurement, coheriq_measurement, G_TYPE_OBJECT)

static void
coheriq_measurement_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (g_str_equal (pspec->name, "status"))
    g_value_set_static_string (value, status_names[COHERIQ_MEASUREMENT (object)->status]);
  else
    coheriq_field_get (object, id, value);
}

static void
coheriq_measurement_finalize (GObject *object)
{
  g_free (COHERIQ_MEASUREMENT (object)->reason);
  g_strfreev (COHERIQ_MEASUREMENT (object)->unchecked);

  G_OBJECT_CLASS (coheriq_measurement_parent_class)->finalize (object);
}

static void
coheriq_measurement_class_init (CoheriqMeasurementClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = coheriq_measurement_get_property;
  object_class->finalize = coheriq_measurement_finalize;

  /**
   * CoheriqMeasurement:engine:
   *
   * The engine's name.
   */
  coheriq_field_install (object_class, FIELD (engine),
                         g_param_spec_string ("engine", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:circuit:
   *
   * The name of the circuit that it ran on; %NULL if it did not get that far.
   */
  coheriq_field_install (object_class, FIELD (circuit),
                         g_param_spec_string ("circuit", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:request:
   *
   * What enables the engine on that circuit, such as `simd` or `vulkan@1`.
   */
  coheriq_field_install (object_class, FIELD (request),
                         g_param_spec_string ("request", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:location:
   *
   * Where the engine keeps its data, such as `host`, if that is known.
   */
  coheriq_field_install (object_class, FIELD (location),
                         g_param_spec_string ("location", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:class-name:
   *
   * The workload's class; %NULL in a ranking by several, or if the engine failed outside any
   * workload.
   */
  coheriq_field_install (object_class, FIELD (class_name),
                         g_param_spec_string ("class-name", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:workload:
   *
   * The workload's name, if it has one. A passport keeps it only for a failure.
   */
  coheriq_field_install (object_class, FIELD (workload),
                         g_param_spec_string ("workload", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:size:
   *
   * The size, in the workload's unit.
   */
  coheriq_field_install (object_class, FIELD (size),
                         g_param_spec_uint64 ("size", NULL, NULL, 0, G_MAXINT64, 0, flags));

  /**
   * CoheriqMeasurement:bytes:
   *
   * How much data that is.
   */
  coheriq_field_install (object_class, FIELD (bytes),
                         g_param_spec_uint64 ("bytes", NULL, NULL, 0, G_MAXINT64, 0, flags));

  /**
   * CoheriqMeasurement:status:
   *
   * `ok`, or else `wrong`, `unchecked`, `failed`, `crashed`, `exited`, `timeout`, `noisy`,
   * `unavailable`, `skipped`, or `disqualified` for a fault in another class. Later versions may
   * add more.
   */
  coheriq_field_install (object_class, FIELD (status),
                         g_param_spec_string ("status", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:reason:
   *
   * Why it is not `ok`, for people. In a ranking, also why an engine cannot be chosen.
   */
  coheriq_field_install (object_class, FIELD (reason),
                         g_param_spec_string ("reason", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:ms:
   *
   * The median time of a run, in milliseconds; in a ranking, the geometric mean of those. It is 0
   * if there is no time.
   */
  coheriq_field_install (object_class, FIELD (ms),
                         g_param_spec_double ("ms", NULL, NULL, 0, G_MAXDOUBLE, 0, flags));

  /**
   * CoheriqMeasurement:spread:
   *
   * The distance between the quartiles of the times, as a fraction of the median.
   */
  coheriq_field_install (object_class, FIELD (spread),
                         g_param_spec_double ("spread", NULL, NULL, 0, G_MAXDOUBLE, 0, flags));

  /**
   * CoheriqMeasurement:answered-by:
   *
   * The engine of the lineage that did the work, if that is known.
   */
  coheriq_field_install (object_class, FIELD (answered_by),
                         g_param_spec_string ("answered-by", NULL, NULL, NULL, flags));

  /**
   * CoheriqMeasurement:handed-on:
   *
   * Whether an earlier engine declined the work.
   */
  coheriq_field_install (object_class, FIELD (handed_on),
                         g_param_spec_boolean ("handed-on", NULL, NULL, FALSE, flags));

  /**
   * CoheriqMeasurement:error:
   *
   * For a `wrong` result, how far its worst number is off; `G_MAXDOUBLE` if it is not finite.
   */
  coheriq_field_install (object_class, FIELD (error),
                         g_param_spec_double ("error", NULL, NULL, 0, G_MAXDOUBLE, 0, flags));

  /**
   * CoheriqMeasurement:bound:
   *
   * How far that number was allowed to be off.
   */
  coheriq_field_install (object_class, FIELD (bound),
                         g_param_spec_double ("bound", NULL, NULL, 0, G_MAXDOUBLE, 0, flags));

  /**
   * CoheriqMeasurement:answered-itself:
   *
   * In a check, whether the engine's own code answered; for a hybrid, that of one of its bases.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (answered_itself),
                         g_param_spec_boolean ("answered-itself", NULL, NULL, FALSE, flags));

  /**
   * CoheriqMeasurement:unchecked:
   *
   * The candidates that the engine overrides, and that no check on this circuit reached.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (unchecked),
                         g_param_spec_boxed ("unchecked", NULL, NULL, G_TYPE_STRV, flags));

  /**
   * CoheriqMeasurement:watched:
   *
   * False in a check of a domain that was compiled against 1.0, whose calls cannot be watched. Who
   * answered, and what is unchecked, then go by [property@Workload:candidate] alone.
   *
   * Since: 1.1
   */
  coheriq_field_install (object_class, FIELD (watched),
                         g_param_spec_boolean ("watched", NULL, NULL, TRUE, flags));
}

static void
coheriq_measurement_init (CoheriqMeasurement *self)
{
  self->watched = TRUE;
}

const char *
coheriq_status_to_string (CoheriqStatus status)
{
  return status_names[status];
}

/* A status of a later release is a failure. */
CoheriqStatus
coheriq_status_from_string (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (status_names); i++)
    if (g_str_equal (status_names[i], name))
      return i;

  return COHERIQ_STATUS_FAILED;
}

/* Starts one that is ok, for the engine and circuit of @owner if there is one. */
CoheriqMeasurement *
coheriq_measurement_new (const CoheriqMeasurement *owner)
{
  CoheriqMeasurement *self = g_object_new (COHERIQ_TYPE_MEASUREMENT, NULL);

  if (owner != NULL)
    coheriq_measurement_set_owner (self, owner);

  return self;
}

/* Gives the engine and circuit of @owner to one that has none. */
void
coheriq_measurement_set_owner (CoheriqMeasurement *self, const CoheriqMeasurement *owner)
{
  self->engine = owner->engine;
  self->request = owner->request;
  self->circuit = owner->circuit;
  self->location = owner->location;
  self->is_host = owner->is_host;
  self->unchecked = g_strdupv (owner->unchecked);
  self->watched = owner->watched;
}

void
coheriq_measurement_set_status (CoheriqMeasurement *self, CoheriqStatus status, const char *reason)
{
  g_free (self->reason);
  self->reason = reason != NULL ? g_utf8_make_valid (reason, -1) : NULL;
  self->status = status;
}

/* Takes the status of @other, with where and why it failed. A check may list a miss on each line of
 * its reason, of which the first is enough here. */
void
coheriq_measurement_copy_verdict (CoheriqMeasurement *self, const CoheriqMeasurement *other)
{
  coheriq_measurement_set_status (self, other->status, other->reason);
  if (self->reason != NULL && self->status == COHERIQ_STATUS_WRONG)
    self->reason[strcspn (self->reason, "\n")] = '\0';

  self->class_name = other->class_name;
  self->workload = other->workload;
  self->size = other->size;
  self->call = other->call;
  self->error = other->error;
  self->bound = other->bound;
  self->was_killed = other->was_killed;
}

/* Returns the reason with the place of the failure before it, or NULL if there is none to give. */
char *
coheriq_measurement_explain (const CoheriqMeasurement *self)
{
  const char *reason = self->reason != NULL ? self->reason : status_names[self->status];

  if (self->status == COHERIQ_STATUS_OK || self->status == COHERIQ_STATUS_SKIPPED)
    return NULL;

  if (self->class_name == NULL)
    return g_strdup (reason);

  if (self->workload == NULL)
    /* Translators: a class of kernels, a size, and what went wrong. */
    return g_strdup_printf (_ ("In %s at size %.0f: %s"), self->class_name, (double) self->size,
                            reason);

  return g_strdup_printf (_ ("In %s (%s) at size %.0f: %s"), self->class_name, self->workload,
                          (double) self->size, reason);
}
