/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "figures.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void
figure_free (gpointer data)
{
  Figure *self = data;

  g_free (self->engine);
  g_free (self->circuit);
  g_free (self->request);
  g_free (self->class_name);
  g_free (self->workload);
  g_free (self->status);
  g_free (self->reason);
  g_free (self->answered_by);
  g_free (self);
}

GPtrArray *
figures_take (GListModel *measurements)
{
  GPtrArray *figures;

  if (measurements == NULL)
    return NULL;

  figures = g_ptr_array_new_with_free_func (figure_free);

  for (guint i = 0; i < g_list_model_get_n_items (measurements); i++)
    {
      g_autoptr (CoheriqMeasurement) item = g_list_model_get_item (measurements, i);
      Figure *f = g_new0 (Figure, 1);

      g_object_get (item, "engine", &f->engine, "circuit", &f->circuit, "request", &f->request,
                    "class-name", &f->class_name, "workload", &f->workload, "status", &f->status,
                    "reason", &f->reason, "answered-by", &f->answered_by, "size", &f->size, "bytes",
                    &f->bytes, "ms", &f->ms, "spread", &f->spread, "error", &f->error, "bound",
                    &f->bound, "handed-on", &f->handed_on, NULL);
      g_ptr_array_add (figures, f);
    }

  g_object_unref (measurements);
  return figures;
}

gboolean
figure_is_ok (const Figure *figure)
{
  return g_str_equal (figure->status, "ok");
}

char *
figure_format_time (double ms)
{
  if (ms < 0.9995e-3)
    return g_strdup_printf (_ ("%.3g ns"), ms * 1e6);
  if (ms < 0.9995)
    return g_strdup_printf (g_get_console_charset (NULL) ? _ ("%.3g µs") : _ ("%.3g us"), ms * 1e3);
  if (ms < 999.5)
    return g_strdup_printf (_ ("%.3g ms"), ms);

  return g_strdup_printf (_ ("%.3g s"), ms / 1e3);
}

static void
add_count (JsonBuilder *json, const char *member, guint64 value)
{
  json_builder_set_member_name (json, member);
  json_builder_add_int_value (json, (gint64) value);
}

static void
add_number (JsonBuilder *json, const char *member, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* JSON-GLib would write 1e-08 as 1e-08.0. */
  g_ascii_dtostr (text, sizeof text, value);
  json_builder_set_member_name (json, member);
  json_builder_add_double_value (json, strchr (text, 'e') != NULL && strchr (text, '.') == NULL
                                           ? nextafter (value, 0)
                                           : value);
}

void
figure_add_json (const Figure *figure, JsonBuilder *json)
{
  json_builder_begin_object (json);
  output_json_add_string (json, "engine", figure->engine);
  output_json_add_string (json, "circuit", figure->circuit);
  output_json_add_string (json, "request", figure->request);

  if (figure->class_name != NULL)
    {
      output_json_add_string (json, "class", figure->class_name);
      add_count (json, "size", figure->size);
    }
  if (figure->workload != NULL)
    output_json_add_string (json, "workload", figure->workload);

  output_json_add_string (json, "status", figure->status);
  if (figure->reason != NULL)
    output_json_add_string (json, "reason", figure->reason);

  if (figure->ms > 0)
    add_number (json, "ms", figure->ms);
  if (figure->ms > 0 && figure->bytes > 0)
    {
      add_number (json, "spread", figure->spread);
      add_count (json, "bytes", figure->bytes);
    }

  if (figure->error > 0)
    {
      add_number (json, "error", figure->error);
      add_number (json, "bound", figure->bound);
    }

  if (figure->answered_by != NULL || figure->handed_on)
    {
      output_json_add_string (json, "answered_by", figure->answered_by);
      json_builder_set_member_name (json, "handed_on");
      json_builder_add_boolean_value (json, figure->handed_on);
    }

  json_builder_end_object (json);
}

void
figures_add_json (GPtrArray *figures, JsonBuilder *json, const char *member)
{
  json_builder_set_member_name (json, member);
  json_builder_begin_array (json);
  for (guint i = 0; i < figures->len; i++)
    figure_add_json (figures->pdata[i], json);
  json_builder_end_array (json);
}
