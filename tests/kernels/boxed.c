/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine that wraps the arrays of the next one, and has no kernels: to all of those, its arrays
 * are foreign. One that has the data "is-lost" cannot be mapped. */

#include <coheriq/coheriq-kernels.h>

COHERIQ_DEFINE_ENGINE (boxed, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "boxed")
COHERIQ_DEFINE_PLUGIN (boxed)

#define TYPE_BOX (box_get_type ())
G_DECLARE_FINAL_TYPE (Box, box, TEST, BOX, CoheriqKernelsArray)

struct _Box
{
  CoheriqKernelsArray parent_instance;
  CoheriqKernelsArray *inner;
  int n_mappings;
};

G_DEFINE_FINAL_TYPE (Box, box, COHERIQ_KERNELS_TYPE_ARRAY)

static gsize
box_row_size (CoheriqKernelsArray *self)
{
  return coheriq_kernels_array_get_n_columns (self) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (self));
}

/* As on a device, each mapping is a copy, and one for overwriting starts as rubbish. */
static gpointer
box_map_rows (CoheriqKernelsArray *self,
              CoheriqKernelsAccess access,
              gsize first_row,
              gsize n_rows,
              GError **error)
{
  g_auto (CoheriqKernelsMapping) inner = { 0 };
  gsize size = n_rows * box_row_size (self);
  gpointer copy;

  if (g_object_get_data (G_OBJECT (self), "is-lost") != NULL)
    {
      g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED, "lost");
      return NULL;
    }

  if (!coheriq_kernels_array_map (TEST_BOX (self)->inner, COHERIQ_KERNELS_ACCESS_READ, first_row,
                                  n_rows, &inner, error))
    return NULL;

  copy = g_memdup2 (inner.data, size);
  if (access == COHERIQ_KERNELS_ACCESS_OVERWRITE)
    memset (copy, 0xff, size);

  g_atomic_int_inc (&TEST_BOX (self)->n_mappings);
  return copy;
}

static void
box_unmap_rows (CoheriqKernelsArray *self,
                CoheriqKernelsAccess access,
                gsize first_row,
                gsize n_rows,
                gpointer data)
{
  g_auto (CoheriqKernelsMapping) inner = { 0 };

  if (access != COHERIQ_KERNELS_ACCESS_READ &&
      coheriq_kernels_array_map (TEST_BOX (self)->inner, access, first_row, n_rows, &inner, NULL))
    memcpy (inner.data, data, n_rows * box_row_size (self));

  g_atomic_int_add (&TEST_BOX (self)->n_mappings, -1);
  g_free (data);
}

static const char *
box_get_location (CoheriqKernelsArray *self)
{
  return "boxed";
}

static void
box_finalize (GObject *object)
{
  g_assert_cmpint (TEST_BOX (object)->n_mappings, ==, 0);
  g_clear_object (&TEST_BOX (object)->inner);
  G_OBJECT_CLASS (box_parent_class)->finalize (object);
}

static void
box_class_init (BoxClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = box_finalize;
  klass->parent_class.map_rows = box_map_rows;
  klass->parent_class.unmap_rows = box_unmap_rows;
  klass->parent_class.get_location = box_get_location;
}

static void
box_init (Box *self)
{
}

static gboolean
boxed_create_array (CoheriqKernelsDomain *self,
                    CoheriqKernelsDtype dtype,
                    guint n_dims,
                    gsize n_rows,
                    gsize n_columns,
                    CoheriqKernelsArray **array,
                    GError **error)
{
  CoheriqKernelsArray *inner;

  if (!coheriq_kernels_domain_create_array (boxed_next (self), dtype, n_dims, n_rows, n_columns,
                                            &inner, error))
    return FALSE;

  *array = g_object_new (TYPE_BOX, NULL);
  TEST_BOX (*array)->inner = inner;
  coheriq_kernels_array_init_shape (*array, dtype, n_dims, n_rows, n_columns);
  return TRUE;
}

static void
boxed_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->create_array = boxed_create_array;
}
