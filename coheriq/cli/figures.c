/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "figures.h"
#include "output.h"

#include <glib/gi18n-lib.h>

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
  g_strfreev (self->unchecked);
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
                    &f->bound, "handed-on", &f->handed_on, "answered-itself", &f->answered_itself,
                    "watched", &f->watched, "unchecked", &f->unchecked, NULL);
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

static json_t *
figure_to_json (const Figure *figure)
{
  json_t *row = json_pack ("{so so so}", "engine", output_json_string (figure->engine), "circuit",
                           output_json_string (figure->circuit), "request",
                           output_json_string (figure->request));

  if (figure->class_name != NULL)
    json_object_update_new (
        row, json_pack ("{ss sI}", "class", figure->class_name, "size", (json_int_t) figure->size));

  json_object_update_new (row, json_pack ("{ss* ss ss*}", "workload", figure->workload, "status",
                                          figure->status, "reason", figure->reason));

  if (figure->ms > 0)
    json_object_set_new (row, "ms", json_real (figure->ms));
  if (figure->ms > 0 && figure->bytes > 0)
    json_object_update_new (
        row, json_pack ("{sf sI}", "spread", figure->spread, "bytes", (json_int_t) figure->bytes));
  if (figure->error > 0)
    json_object_update_new (row,
                            json_pack ("{sf sf}", "error", figure->error, "bound", figure->bound));
  if (figure->answered_by != NULL || figure->handed_on)
    json_object_update_new (row, json_pack ("{ss? sb}", "answered_by", figure->answered_by,
                                            "handed_on", figure->handed_on));

  return row;
}

json_t *
figures_to_json (GPtrArray *figures)
{
  json_t *rows = json_array ();

  for (guint i = 0; i < figures->len; i++)
    json_array_append_new (rows, figure_to_json (figures->pdata[i]));

  return rows;
}
