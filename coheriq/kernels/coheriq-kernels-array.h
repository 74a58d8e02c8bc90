/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-dtype.h>

G_BEGIN_DECLS

/**
 * COHERIQ_KERNELS_HOST:
 *
 * The location of an array that lies whole in this process's memory.
 */
#define COHERIQ_KERNELS_HOST "host"

/**
 * COHERIQ_KERNELS_MAX_RANK:
 *
 * The most dimensions that an array has.
 *
 * Since: 1.1
 */
#define COHERIQ_KERNELS_MAX_RANK 8

/**
 * CoheriqKernelsAccess:
 * @COHERIQ_KERNELS_ACCESS_READ: the rows are only read
 * @COHERIQ_KERNELS_ACCESS_WRITE: they are read and written
 * @COHERIQ_KERNELS_ACCESS_OVERWRITE: every element is written, so the old ones need not be fetched
 *
 * What a mapping of an array's rows is for.
 */
typedef enum
{
  COHERIQ_KERNELS_ACCESS_READ,
  COHERIQ_KERNELS_ACCESS_WRITE,
  COHERIQ_KERNELS_ACCESS_OVERWRITE,
} CoheriqKernelsAccess;

#define COHERIQ_KERNELS_TYPE_ARRAY (coheriq_kernels_array_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (
    CoheriqKernelsArray, coheriq_kernels_array, COHERIQ_KERNELS, ARRAY, GObject)

/**
 * CoheriqKernelsArrayClass:
 * @parent_class: the parent class
 * @map_rows: makes rows accessible to the host
 * @unmap_rows: ends that access
 * @get_location: names where the contents are now; the default is [const@HOST]
 * @get_local_rows: tells which rows this process holds; the default is all
 *
 * The virtual functions of an engine's own kind of [class@Array].
 */
struct _CoheriqKernelsArrayClass
{
  GObjectClass parent_class;

  gpointer (*map_rows) (CoheriqKernelsArray *self,
                        CoheriqKernelsAccess access,
                        gsize first_row,
                        gsize n_rows,
                        GError **error);
  void (*unmap_rows) (CoheriqKernelsArray *self,
                      CoheriqKernelsAccess access,
                      gsize first_row,
                      gsize n_rows,
                      gpointer data);
  const char *(*get_location) (CoheriqKernelsArray *self);
  void (*get_local_rows) (CoheriqKernelsArray *self, gsize *first_row, gsize *n_rows);

  /*< private >*/
  gpointer padding[12];
};

/**
 * CoheriqKernelsMapping:
 * @data: the first mapped row; the others follow it with no gaps
 *
 * Host access to rows of an array. It lives on the stack: declare it with `g_auto()` and `{ 0 }`.
 */
typedef struct
{
  gpointer data;

  /*< private >*/
  CoheriqKernelsArray *array;
  gsize first_row;
  gsize n_rows;
  CoheriqKernelsAccess access;
  gpointer padding[1];
} CoheriqKernelsMapping;

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_array_new (
    CoheriqKernelsDtype dtype, guint n_dims, gsize n_rows, gsize n_columns, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_array_new_1d (CoheriqKernelsDtype dtype,
                                                   gsize length,
                                                   GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_array_new_2d (CoheriqKernelsDtype dtype,
                                                   gsize n_rows,
                                                   gsize n_columns,
                                                   GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_array_new_nd (CoheriqKernelsDtype dtype,
                                                   const gsize *lengths,
                                                   gsize rank,
                                                   GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_array_new_borrowed (CoheriqKernelsDtype dtype,
                                                         guint n_dims,
                                                         gsize n_rows,
                                                         gsize n_columns,
                                                         gpointer data,
                                                         gboolean writable,
                                                         GDestroyNotify release,
                                                         gpointer owner,
                                                         GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_kernels_array_init_shape (CoheriqKernelsArray *self,
                                       CoheriqKernelsDtype dtype,
                                       guint n_dims,
                                       gsize n_rows,
                                       gsize n_columns);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsDtype coheriq_kernels_array_get_dtype (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
guint coheriq_kernels_array_get_n_dims (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
gsize coheriq_kernels_array_get_n_rows (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
gsize coheriq_kernels_array_get_n_columns (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
gsize coheriq_kernels_array_get_n_elements (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_array_get_rank (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_1
gsize coheriq_kernels_array_get_length (CoheriqKernelsArray *self, guint axis);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_kernels_array_set_lengths (CoheriqKernelsArray *self,
                                            const gsize *lengths,
                                            gsize rank,
                                            GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_array_is_writable (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_kernels_array_get_location (CoheriqKernelsArray *self);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_kernels_array_get_local_rows (CoheriqKernelsArray *self,
                                           gsize *first_row,
                                           gsize *n_rows);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_array_map (CoheriqKernelsArray *self,
                                    CoheriqKernelsAccess access,
                                    gsize first_row,
                                    gsize n_rows,
                                    CoheriqKernelsMapping *mapping,
                                    GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_array_map_all (CoheriqKernelsArray *self,
                                        CoheriqKernelsAccess access,
                                        CoheriqKernelsMapping *mapping,
                                        GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_kernels_mapping_clear (CoheriqKernelsMapping *mapping);

COHERIQ_AVAILABLE_IN_1_0
GBytes *coheriq_kernels_array_get_bytes (CoheriqKernelsArray *self, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_array_set_bytes (CoheriqKernelsArray *self, GBytes *bytes, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqKernelsMapping, coheriq_kernels_mapping_clear)

G_END_DECLS
