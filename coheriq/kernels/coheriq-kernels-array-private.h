/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-array.h"
#include "coheriq-kernels-dtype-private.h"

/* The lengths of all of an array's dimensions. */
typedef struct
{
  guint rank;
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
} CoheriqKernelsExtents;

/* A 1-D array has one column. */
typedef struct
{
  CoheriqKernelsDtype dtype;
  guint n_dims;
  gsize n_rows;
  gsize n_columns;
  /* NULL if the rank is `n_dims`. An array owns its own. */
  const CoheriqKernelsExtents *extents;
} CoheriqKernelsShape;

typedef struct
{
  CoheriqKernelsShape shape;
  gboolean is_read_only;
  gboolean is_borrowed;
  /* The elements of a host array, which maps without its class's help; NULL for any other. */
  guint8 *host_data;
} CoheriqKernelsArrayPrivate;

G_GNUC_INTERNAL extern int coheriq_kernels_array_private_offset;

/* Inline, since a short kernel asks a dozen times. */
static inline CoheriqKernelsArrayPrivate *
coheriq_kernels_array_get_private (CoheriqKernelsArray *self)
{
  return G_STRUCT_MEMBER_P (self, coheriq_kernels_array_private_offset);
}

gboolean coheriq_kernels_shape_check (const CoheriqKernelsShape *shape, GError **error);

char *coheriq_kernels_shape_to_string (const CoheriqKernelsShape *shape);

CoheriqKernelsArray *coheriq_kernels_host_array_new (const CoheriqKernelsShape *shape,
                                                     GError **error);

static inline const CoheriqKernelsShape *
shape_of (CoheriqKernelsArray *array)
{
  return &coheriq_kernels_array_get_private (array)->shape;
}

static inline gsize
shape_n_elements (const CoheriqKernelsShape *shape)
{
  return shape->n_rows * shape->n_columns;
}

static inline gsize
shape_n_bytes (const CoheriqKernelsShape *shape)
{
  return shape_n_elements (shape) * dtype_size (shape->dtype);
}

/* The length along the last dimension. */
static inline gsize
shape_line_length (const CoheriqKernelsShape *shape)
{
  return shape->n_dims == 1 ? shape->n_rows : shape->n_columns;
}

static inline gboolean
shape_has_extent_of (const CoheriqKernelsShape *a, const CoheriqKernelsShape *b)
{
  return a->n_dims == b->n_dims && a->n_rows == b->n_rows && a->n_columns == b->n_columns;
}
