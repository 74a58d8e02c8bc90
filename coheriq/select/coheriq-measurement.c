/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-exam-private.h"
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

G_DEFINE_FINAL_TYPE (CoheriqMeasurement, coheriq_measurement, G_TYPE_OBJECT)

static void
coheriq_measurement_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  coheriq_field_get (object, id, value);
}

static void
coheriq_measurement_finalize (GObject *object)
{
  g_free (COHERIQ_MEASUREMENT (object)->reason);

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
   * `ok`, or else `wrong`, `failed`, `crashed`, `exited`, `timeout`, `noisy`, `unavailable`,
   * `skipped`, or `disqualified` for a fault in another class. Later versions may add more.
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
}

static void
coheriq_measurement_init (CoheriqMeasurement *self)
{
  self->status = "ok";
}

static const char *
get_interned (JsonObject *object, const char *name)
{
  return g_intern_string (coheriq_json_get_string (object, name, NULL));
}

/* Starts one for @engine on @circuit, which is one of those in its @entry, or NULL. */
CoheriqMeasurement *
coheriq_measurement_new (const char *engine, JsonObject *entry, JsonObject *circuit)
{
  CoheriqMeasurement *self = g_object_new (COHERIQ_TYPE_MEASUREMENT, NULL);
  g_autofree char *request = circuit != NULL ? coheriq_get_request (engine, entry, circuit) : NULL;

  self->engine = g_intern_string (engine);
  self->request = g_intern_string (request != NULL ? request : engine);
  self->circuit = get_interned (circuit, "name");
  self->location = get_interned (circuit, "location");
  self->is_host = coheriq_json_has_string (circuit, "kind", "host");

  return self;
}

/* Starts one for the engine and circuit of @other. */
CoheriqMeasurement *
coheriq_measurement_new_like (const CoheriqMeasurement *other)
{
  CoheriqMeasurement *self = g_object_new (COHERIQ_TYPE_MEASUREMENT, NULL);

  self->engine = other->engine;
  self->request = other->request;
  self->circuit = other->circuit;
  self->location = other->location;
  self->is_host = other->is_host;

  return self;
}

/* Takes the outcome from a helper's row, or from a passport's row or circuit. */
void
coheriq_measurement_read (CoheriqMeasurement *self, JsonObject *row)
{
  self->class_name = get_interned (row, "class");
  self->workload = get_interned (row, "workload");
  self->answered_by = get_interned (row, "answered_by");
  self->status = g_intern_string (coheriq_json_get_string (row, "status", "ok"));
  self->reason = g_strdup (coheriq_json_get_string (row, "reason", NULL));
  self->size = coheriq_json_get_count (row, "size");
  self->bytes = coheriq_json_get_count (row, "bytes");
  self->ms = coheriq_json_get_number (row, "ms");
  self->spread = coheriq_json_get_number (row, "spread");
  self->error = coheriq_json_get_number (row, "error");
  self->bound = coheriq_json_get_number (row, "bound");
  self->handed_on = coheriq_json_get_flag (row, "handed_on");
  self->is_judged = coheriq_json_get_flag (row, "judged");
}

gboolean
coheriq_measurement_is_ok (const CoheriqMeasurement *self)
{
  return g_str_equal (self->status, "ok");
}

/* Returns the reason with the place of the failure before it, or NULL if there is none to give. */
char *
coheriq_measurement_explain (const CoheriqMeasurement *self)
{
  const char *reason = self->reason != NULL ? self->reason : self->status;

  if (coheriq_measurement_is_ok (self) || g_str_equal (self->status, "skipped"))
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
