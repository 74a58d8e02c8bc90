/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reference's array: one block of the process's memory, its own or borrowed. */

#include "config.h"

#include "coheriq-kernels-array-private.h"
#include "coheriq-kernels-error.h"
#include "coheriq-kernels-memory-private.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

G_DECLARE_FINAL_TYPE (CoheriqKernelsHostArray,
                      coheriq_kernels_host_array,
                      COHERIQ_KERNELS,
                      HOST_ARRAY,
                      CoheriqKernelsArray)

/* GLib before 2.76 takes objects of less than this size from its slice allocator, which calls
 * malloc () while it holds a lock. A fork stops malloc (), and so often leaves that lock taken in
 * the child. A larger object comes straight from malloc (), which is safe. */
#define MALLOC_SIZE 1024
#define OWN_SIZE \
  (sizeof (CoheriqKernelsArrayPrivate) + sizeof (CoheriqKernelsArray) + 2 * sizeof (gpointer))

struct _CoheriqKernelsHostArray
{
  CoheriqKernelsArray parent_instance;
  GDestroyNotify release;
  gpointer owner;
#if !GLIB_CHECK_VERSION(2, 76, 0)
  guint8 padding[MALLOC_SIZE - OWN_SIZE];
#endif
};

G_DEFINE_FINAL_TYPE (CoheriqKernelsHostArray,
                     coheriq_kernels_host_array,
                     COHERIQ_KERNELS_TYPE_ARRAY)

static void
coheriq_kernels_host_array_finalize (GObject *object)
{
  CoheriqKernelsHostArray *self = (CoheriqKernelsHostArray *) object;

  if (self->release != NULL)
    self->release (self->owner);

  G_OBJECT_CLASS (coheriq_kernels_host_array_parent_class)->finalize (object);
}

static void
coheriq_kernels_host_array_class_init (CoheriqKernelsHostArrayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_host_array_finalize;
}

static void
coheriq_kernels_host_array_init (CoheriqKernelsHostArray *self)
{
}

static gboolean is_fresh_child;

static void
after_fork_in_child (void)
{
  is_fresh_child = TRUE;
}

/* A child that was forked while another thread made the class would wait for it for ever. */
__attribute__ ((constructor)) static void
guard_forks (void)
{
  g_type_class_ref (coheriq_kernels_host_array_get_type ());
  pthread_atfork (NULL, NULL, after_fork_in_child);
}

/* A child that was forked during the domain's set-up could hang in making any object, and can run
 * no kernel. It gets the error now that its first kernel would give. */
static gboolean
check_fork (GError **error)
{
  if (G_LIKELY (!g_atomic_int_get (&is_fresh_child)))
    return TRUE;

  if (coheriq_ensure_domain_type (coheriq_kernels_host_array_get_type) == G_TYPE_INVALID &&
      coheriq_settle_domain ("kernels", error) == NULL)
    return FALSE;

  g_atomic_int_set (&is_fresh_child, FALSE);
  return TRUE;
}

static CoheriqKernelsArray *
wrap (const CoheriqKernelsShape *shape,
      gpointer data,
      gboolean writable,
      GDestroyNotify release,
      gpointer owner)
{
  CoheriqKernelsHostArray *self = g_object_new (coheriq_kernels_host_array_get_type (), NULL);
  CoheriqKernelsArrayPrivate *priv = coheriq_kernels_array_get_private (&self->parent_instance);

  priv->shape = *shape;
  priv->shape.extents = NULL;
  priv->host_data = data;
  priv->is_read_only = !writable;
  self->release = release;
  self->owner = owner;

  return &self->parent_instance;
}

/* @shape has been checked. */
CoheriqKernelsArray *
coheriq_kernels_host_array_new (const CoheriqKernelsShape *shape, GError **error)
{
  CoheriqKernelsMemory memory;

  if (!coheriq_kernels_memory_take (shape_n_bytes (shape), &memory))
    {
      g_autofree char *text = coheriq_kernels_shape_to_string (shape);

      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                   _ ("Not enough memory for an array of %s"), text);
      return NULL;
    }

  return wrap (shape, memory.data, TRUE, memory.release, memory.owner);
}

/**
 * coheriq_kernels_array_new_borrowed: (skip)
 * @dtype: the element type
 * @n_dims: 1 or 2
 * @n_rows: the number of rows
 * @n_columns: the number of columns, 1 for a 1-D array
 * @data: the elements, row by row with no gaps, aligned for `float` or `double`
 * @writable: whether kernels may write them
 * @release: (nullable): called with @owner when the array is finalized; not if this call fails
 * @owner: the argument for @release
 * @error: return location for an error
 *
 * Makes an array of the caller's own memory, under any engine and without a copy. A kernel that is
 * given such an array has finished with it when it returns.
 *
 * Returns: (transfer full): the array
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_array_new_borrowed (CoheriqKernelsDtype dtype,
                                    guint n_dims,
                                    gsize n_rows,
                                    gsize n_columns,
                                    gpointer data,
                                    gboolean writable,
                                    GDestroyNotify release,
                                    gpointer owner,
                                    GError **error)
{
  const CoheriqKernelsShape shape = { dtype, n_dims, n_rows, n_columns };
  CoheriqKernelsArray *self;

  if (!check_fork (error) || !coheriq_kernels_shape_check (&shape, error))
    return NULL;

  g_return_val_if_fail (data != NULL || shape_n_elements (&shape) == 0, NULL);

  if (GPOINTER_TO_SIZE (data) % dtype_size (dtype_real (dtype)) != 0)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("The memory is not aligned for %s"), coheriq_kernels_dtype_get_name (dtype));
      return NULL;
    }

  self = wrap (&shape, data, writable, release, owner);
  coheriq_kernels_array_get_private (self)->is_borrowed = TRUE;
  return self;
}
