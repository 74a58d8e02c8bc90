/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A kernels engine that does what its script says:
 *
 *   kernels   which of sum and axpb it overrides; it does float32 and hands on the rest
 *   location  it runs on a device, and makes arrays that claim to lie there
 *   declines  it hands on everything
 */

#include "script.h"

#include <coheriq/coheriq-kernels.h>

typedef CoheriqKernelsArray Array;

COHERIQ_DEFINE_ENGINE (stand_in, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, script_engine)

G_DECLARE_FINAL_TYPE (CardArray, card_array, CARD, ARRAY, CoheriqKernelsArray)

struct _CardArray
{
  CoheriqKernelsArray parent_instance;
  guint8 *data;
  gsize row_bytes;
};

G_DEFINE_FINAL_TYPE (CardArray, card_array, COHERIQ_KERNELS_TYPE_ARRAY)

static gpointer
map_rows (Array *self, CoheriqKernelsAccess access, gsize first_row, gsize n_rows, GError **error)
{
  return CARD_ARRAY (self)->data + first_row * CARD_ARRAY (self)->row_bytes;
}

static void
unmap_rows (Array *self, CoheriqKernelsAccess access, gsize first_row, gsize n_rows, gpointer data)
{
}

static const char *
get_location (Array *self)
{
  return script_get ("location");
}

static void
card_array_finalize (GObject *object)
{
  g_free (CARD_ARRAY (object)->data);

  G_OBJECT_CLASS (card_array_parent_class)->finalize (object);
}

static void
card_array_class_init (CardArrayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = card_array_finalize;
  COHERIQ_KERNELS_ARRAY_CLASS (klass)->map_rows = map_rows;
  COHERIQ_KERNELS_ARRAY_CLASS (klass)->unmap_rows = unmap_rows;
  COHERIQ_KERNELS_ARRAY_CLASS (klass)->get_location = get_location;
}

static void
card_array_init (CardArray *self)
{
}

static gboolean
stand_in_create_array (CoheriqKernelsDomain *self,
                       CoheriqKernelsDtype dtype,
                       guint n_dims,
                       gsize n_rows,
                       gsize n_columns,
                       Array **array,
                       GError **error)
{
  CardArray *card = g_object_new (card_array_get_type (), NULL);

  *array = COHERIQ_KERNELS_ARRAY (card);
  coheriq_kernels_array_init_shape (*array, dtype, n_dims, n_rows, n_columns);
  card->row_bytes = n_columns * coheriq_kernels_dtype_get_size (dtype);
  card->data = g_malloc0 (n_rows * card->row_bytes + 1);

  return TRUE;
}

static gboolean
map_floats (Array *x, CoheriqKernelsMapping *mapping, GError **error)
{
  if (coheriq_kernels_array_get_dtype (x) == COHERIQ_KERNELS_DTYPE_FLOAT32 &&
      script_is ("declines", ""))
    return coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_READ, mapping, error);

  g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED,
                       "Not today");
  return FALSE;
}

static gboolean
stand_in_sum (CoheriqKernelsDomain *self, Array *x, double *real, double *imag, GError **error)
{
  g_auto (CoheriqKernelsMapping) in = { 0 };
  gsize n = coheriq_kernels_array_get_n_elements (x);

  if (!map_floats (x, &in, error))
    return FALSE;

  *real = *imag = 0;
  for (gsize i = 0; i < n; i++)
    *real += ((const float *) in.data)[i];

  return TRUE;
}

static gboolean
stand_in_axpb (CoheriqKernelsDomain *self, double a, Array *x, double b, Array *out, GError **error)
{
  g_auto (CoheriqKernelsMapping) in = { 0 };
  g_auto (CoheriqKernelsMapping) result = { 0 };
  gsize n = coheriq_kernels_array_get_n_elements (x);

  if (!map_floats (x, &in, error) ||
      !coheriq_kernels_array_map_all (out, COHERIQ_KERNELS_ACCESS_WRITE, &result, error))
    return FALSE;

  for (gsize i = 0; i < n; i++)
    ((float *) result.data)[i] = (float) (a * ((const float *) in.data)[i] + b);

  return TRUE;
}

static gboolean
stand_in_find_circuits (CoheriqEngine *self, GListStore *circuits, GError **error)
{
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (CoheriqCircuit) circuit =
          coheriq_circuit_new (i, i == 0 ? "first" : "second", COHERIQ_CIRCUIT_KIND_DEVICE, NULL);

      g_list_store_append (circuits, circuit);
    }

  return TRUE;
}

static void
stand_in_class_init (CoheriqKernelsDomainClass *klass)
{
  if (strstr (script_get ("kernels"), "sum") != NULL)
    klass->sum = stand_in_sum;
  if (strstr (script_get ("kernels"), "axpb") != NULL)
    klass->axpb = stand_in_axpb;

  if (!script_is ("location", ""))
    {
      klass->create_array = stand_in_create_array;
      COHERIQ_ENGINE_CLASS (klass)->find_circuits = stand_in_find_circuits;
    }
}

static gboolean
plugin_register (GError **error)
{
  script_read ();

  return stand_in_register (error);
}

COHERIQ_DEFINE_PLUGIN (plugin)
