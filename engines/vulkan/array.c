/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An array in the device's memory. Where the host can reach that, a mapping is a pointer into it.
 * Elsewhere a mapping is a copy of its rows, which kernels keep in step while it is open. */

#include "array.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  CoheriqKernelsAccess access;
  VulkanSpan rows; /* in the array's chunk */
  VulkanSpan view; /* what the host sees; a mapping that lies within another shares its chunk */
} Mapping;

struct _CoheriqVulkanArray
{
  CoheriqKernelsArray parent_instance;
  VulkanDevice *device;
  VulkanChunk *chunk; /* NULL if the array is empty */

  GMutex lock;
  GSList *mappings;
  char *poison;
};

G_DEFINE_FINAL_TYPE (CoheriqVulkanArray, vulkan_array, COHERIQ_KERNELS_TYPE_ARRAY)

static gboolean
is_staged (CoheriqVulkanArray *self)
{
  return self->chunk->data == NULL;
}

static VulkanSpan
span_of_rows (CoheriqVulkanArray *self, gsize first_row, gsize n_rows)
{
  CoheriqKernelsArray *array = &self->parent_instance;
  gsize row_size = vulkan_size_of (array) / coheriq_kernels_array_get_n_rows (array);

  return (VulkanSpan){ self->chunk, first_row * row_size, n_rows * row_size };
}

/* The part of @mapping's view that shows @rows; it may be empty. */
static VulkanSpan
view_of (const Mapping *mapping, VulkanSpan rows)
{
  gsize start = MAX (rows.offset, mapping->rows.offset);
  gsize end = MIN (rows.offset + rows.size, mapping->rows.offset + mapping->rows.size);

  return (VulkanSpan){ mapping->view.chunk, mapping->view.offset + (start - mapping->rows.offset),
                       end > start ? end - start : 0 };
}

static guint8 *
data_of (VulkanSpan view)
{
  return view.chunk->data + view.offset;
}

static gboolean
check_contents (CoheriqVulkanArray *self, GError **error)
{
  if (!vulkan_device_check_contents (self->device, error))
    return FALSE;

  if (self->poison != NULL)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED,
                 _ ("An earlier failure has left the array’s contents undefined: %s"),
                 self->poison);

  return self->poison == NULL;
}

static void
poison_locked (CoheriqVulkanArray *self, const GError *cause)
{
  if (self->poison == NULL)
    self->poison = g_strdup (cause->message);
}

/* Sends the device what the host may have written to open mappings that meet @rows. */
static gboolean
upload_mappings (CoheriqVulkanArray *self, VulkanSpan rows, GError **error)
{
  for (GSList *link = self->mappings; link != NULL && is_staged (self); link = link->next)
    {
      const Mapping *mapping = link->data;

      if (mapping->access != COHERIQ_KERNELS_ACCESS_READ && view_of (mapping, rows).size > 0 &&
          !vulkan_copy (self->device, mapping->rows, mapping->view, NULL, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
shares_view (CoheriqVulkanArray *self, Mapping *mapping)
{
  for (GSList *link = self->mappings; link != NULL; link = link->next)
    if (view_of (link->data, mapping->rows).size == mapping->rows.size)
      {
        mapping->view = view_of (link->data, mapping->rows);
        return TRUE;
      }

  return FALSE;
}

static gboolean
open_view (CoheriqVulkanArray *self, Mapping *mapping, GError **error)
{
  VulkanDevice *device = self->device;

  if (!is_staged (self) || shares_view (self, mapping))
    return vulkan_queue_wait_for (device, mapping->view.chunk, mapping->access, error);

  mapping->view.offset = 0;
  mapping->view.chunk = vulkan_queue_allocate (device, VULKAN_HEAP_HOST, mapping->rows.size, error);
  if (mapping->view.chunk == NULL)
    return FALSE;

  if ((mapping->access == COHERIQ_KERNELS_ACCESS_OVERWRITE ||
       (upload_mappings (self, mapping->rows, error) &&
        vulkan_copy (device, mapping->view, mapping->rows, NULL, error))) &&
      vulkan_queue_wait_for (device, mapping->view.chunk, mapping->access, error))
    return TRUE;

  vulkan_memory_release (device, mapping->view.chunk);
  return FALSE;
}

static gpointer
vulkan_array_map_rows (CoheriqKernelsArray *array,
                       CoheriqKernelsAccess access,
                       gsize first_row,
                       gsize n_rows,
                       GError **error)
{
  CoheriqVulkanArray *self = VULKAN_ARRAY (array);
  VulkanSpan rows = span_of_rows (self, first_row, n_rows);
  Mapping mapping = { access, rows, rows };
  g_autoptr (GMutexLocker) locker = NULL;
  g_autoptr (GError) cause = NULL;

  if (!vulkan_device_check_process (self->device, error))
    return NULL;

  locker = g_mutex_locker_new (&self->lock);
  if (!check_contents (self, error))
    return NULL;

  if (!open_view (self, &mapping, &cause))
    {
      if (check_contents (self, error))
        g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                     _ ("Cannot map %zu rows of an array on the device; try fewer at a time: %s"),
                     n_rows, cause->message);
      return NULL;
    }

  self->mappings = g_slist_prepend (self->mappings, g_memdup2 (&mapping, sizeof mapping));
  return data_of (mapping.view);
}

/* @mapping is no longer in the list. */
static void
close_view (CoheriqVulkanArray *self, const Mapping *mapping)
{
  gboolean was_written = mapping->access != COHERIQ_KERNELS_ACCESS_READ;
  g_autoptr (GError) error = NULL;
  gboolean is_shared = FALSE;

  if (was_written && !vulkan_copy (self->device, mapping->rows, mapping->view, NULL, &error))
    poison_locked (self, error);

  for (GSList *link = self->mappings; link != NULL; link = link->next)
    {
      const Mapping *other = link->data;
      VulkanSpan stale = view_of (other, mapping->rows);

      if (other->view.chunk == mapping->view.chunk)
        is_shared = TRUE;
      else if (was_written && stale.size > 0)
        memcpy (data_of (stale), data_of (view_of (mapping, other->rows)), stale.size);
    }

  if (!is_shared)
    vulkan_memory_release (self->device, mapping->view.chunk);
}

static void
vulkan_array_unmap_rows (CoheriqKernelsArray *array,
                         CoheriqKernelsAccess access,
                         gsize first_row,
                         gsize n_rows,
                         gpointer data)
{
  CoheriqVulkanArray *self = VULKAN_ARRAY (array);
  VulkanSpan rows = span_of_rows (self, first_row, n_rows);
  g_autoptr (GMutexLocker) locker = NULL;

  if (!vulkan_device_check_process (self->device, NULL))
    return;

  locker = g_mutex_locker_new (&self->lock);

  for (GSList *link = self->mappings; link != NULL; link = link->next)
    {
      Mapping *mapping = link->data;

      if (mapping->access == access && mapping->rows.size == rows.size &&
          data_of (mapping->view) == data)
        {
          self->mappings = g_slist_delete_link (self->mappings, link);
          if (is_staged (self))
            close_view (self, mapping);
          g_free (mapping);
          return;
        }
    }
}

static const char *
vulkan_array_get_location (CoheriqKernelsArray *array)
{
  return "vulkan";
}

static void
vulkan_array_finalize (GObject *object)
{
  CoheriqVulkanArray *self = VULKAN_ARRAY (object);

  if (self->chunk != NULL)
    vulkan_memory_release (self->device, self->chunk);

  /* In a forked child, the lock and the mappings are as the parent's threads left them. */
  if (vulkan_device_check_process (self->device, NULL))
    g_mutex_clear (&self->lock);
  g_free (self->poison);

  G_OBJECT_CLASS (vulkan_array_parent_class)->finalize (object);
}

static void
vulkan_array_class_init (CoheriqVulkanArrayClass *klass)
{
  CoheriqKernelsArrayClass *array_class = COHERIQ_KERNELS_ARRAY_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = vulkan_array_finalize;
  array_class->map_rows = vulkan_array_map_rows;
  array_class->unmap_rows = vulkan_array_unmap_rows;
  array_class->get_location = vulkan_array_get_location;
}

static void
vulkan_array_init (CoheriqVulkanArray *self)
{
  g_mutex_init (&self->lock);
}

/* Returns NULL if the device cannot hold it. */
CoheriqKernelsArray *
vulkan_array_new (
    VulkanDevice *device, CoheriqKernelsDtype dtype, guint n_dims, gsize n_rows, gsize n_columns)
{
  gsize size = n_rows * n_columns * coheriq_kernels_dtype_get_size (dtype);
  g_autoptr (GError) error = NULL;
  VulkanChunk *chunk = NULL;
  CoheriqVulkanArray *self;

  if (size > 0 &&
      (chunk = vulkan_queue_allocate (device, VULKAN_HEAP_DEVICE, size, &error)) == NULL)
    {
      g_debug ("An array lives on the host: %s", error->message);
      return NULL;
    }

  self = g_object_new (VULKAN_TYPE_ARRAY, NULL);
  self->device = device;
  self->chunk = chunk;
  coheriq_kernels_array_init_shape (&self->parent_instance, dtype, n_dims, n_rows, n_columns);

  return &self->parent_instance;
}

/* Gets the array's chunk for a kernel, with all that the host has written. */
VulkanChunk *
vulkan_array_begin_use (CoheriqVulkanArray *self, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  VulkanSpan all = { self->chunk, 0, G_MAXSSIZE };

  return check_contents (self, error) && upload_mappings (self, all, error) ? self->chunk : NULL;
}

/* If the array is mapped, finishes the kernel, and shows the host what it wrote. */
gboolean
vulkan_array_end_use (CoheriqVulkanArray *self, gboolean was_written, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (GSList *link = self->mappings; link != NULL && was_written && is_staged (self);
       link = link->next)
    {
      const Mapping *mapping = link->data;

      if (!vulkan_copy (self->device, mapping->view, mapping->rows, NULL, error))
        return FALSE;
    }

  return self->mappings == NULL || vulkan_queue_finish (self->device, error);
}

void
vulkan_array_poison (CoheriqVulkanArray *self, const GError *cause)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  poison_locked (self, cause);
}
