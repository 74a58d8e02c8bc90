/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pool of memory. A driver's allocations take milliseconds, and may be limited to 4096, so
 * sizes are rounded to classes, small chunks share a slab, and released chunks are kept. */

#include "memory.h"

#define MIN_SLAB (VULKAN_MIB / 4)
#define MAX_SHARED_SLAB (32 * VULKAN_MIB)

/* The host waits for a busy chunk, rather than take a new one, once this much is busy. */
#define MAX_BUSY (64 * VULKAN_MIB)
#define MAX_SPARE_HOST (1024 * VULKAN_MIB)

/* The address space that a slab leaves for the driver's and GLib's small allocations. */
#define RESERVE (16 * VULKAN_MIB)

typedef struct
{
  guint32 type;
  guint32 index; /* among the driver's heaps; both of ours may be in one */
  gboolean is_mapped;
  guint64 budget;
  guint64 max_spare;
  guint64 allocated;
  guint64 spare;       /* in slabs of which no chunk is taken */
  GHashTable *classes; /* size → GQueue of free chunks, the last one released at the tail */
  GQueue slabs;
} Heap;

struct _VulkanSlab
{
  GList link;
  Heap *heap;
  GQueue *free_chunks;
  VkDeviceMemory memory;
  VkBuffer buffer;
  gsize size;
  guint n_chunks;
  guint n_taken;
  VulkanChunk chunks[];
};

struct _VulkanMemory
{
  Heap heaps[VULKAN_N_HEAPS];
  VulkanChunk *receipts;
  guint64 n_attempts;
};

static VkResult
create_buffer (VulkanDevice *device, gsize size, VkBuffer *buffer, VkMemoryRequirements *needs)
{
  const VkBufferCreateInfo info = {
    .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
    .size = size,
    .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
             VK_BUFFER_USAGE_TRANSFER_DST_BIT,
  };
  VkResult result = device->vk.CreateBuffer (device->handle, &info, NULL, buffer);

  if (result == VK_SUCCESS)
    device->vk.GetBufferMemoryRequirements (device->handle, *buffer, needs);
  else
    *buffer = VK_NULL_HANDLE;

  return result;
}

/* Drivers list the faster types first. */
static gboolean
choose_type (VulkanDevice *device, Heap *heap, guint32 allowed, VkMemoryPropertyFlags wanted)
{
  const VkPhysicalDeviceMemoryProperties *memory = &device->hardware->memory;

  for (guint32 i = 0; i < memory->memoryTypeCount; i++)
    if ((allowed >> i & 1) != 0 && (memory->memoryTypes[i].propertyFlags & wanted) == wanted)
      {
        heap->type = i;
        heap->is_mapped = (wanted & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
        heap->index = memory->memoryTypes[i].heapIndex;
        heap->budget = memory->memoryHeaps[heap->index].size;
        return TRUE;
      }

  return FALSE;
}

VkResult
vulkan_memory_open (VulkanDevice *device)
{
  const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags cached = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  gboolean may_share = !device->options->discrete && device->hardware->properties.deviceType !=
                                                         VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  VkMemoryRequirements needs;
  VkBuffer sample;
  VkResult result = create_buffer (device, MIN_SLAB, &sample, &needs);
  Heap *own;
  Heap *host;

  if (result != VK_SUCCESS)
    return result;

  device->vk.DestroyBuffer (device->handle, sample, NULL);
  device->memory = g_new0 (VulkanMemory, 1);
  own = &device->memory->heaps[VULKAN_HEAP_DEVICE];
  host = &device->memory->heaps[VULKAN_HEAP_HOST];
  own->classes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  host->classes = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  if (!(may_share && choose_type (device, own, needs.memoryTypeBits, local | cached)) &&
      !choose_type (device, own, needs.memoryTypeBits, local))
    return VK_ERROR_FEATURE_NOT_PRESENT;

  if (!choose_type (device, host, needs.memoryTypeBits, cached) &&
      !choose_type (device, host, needs.memoryTypeBits, mapped))
    return VK_ERROR_FEATURE_NOT_PRESENT;

  own->budget = vulkan_lower (own->budget, device->options->memory);
  own->max_spare = own->budget / 4;
  host->max_spare = MIN (host->budget / 4, MAX_SPARE_HOST);

  device->memory->receipts =
      vulkan_memory_take_locked (device, VULKAN_HEAP_HOST, VULKAN_RECEIPTS_SIZE);

  return device->memory->receipts != NULL ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* It is taken when the device opens, so that a submission needs no memory from the pool. */
VulkanChunk *
vulkan_memory_get_receipts (VulkanDevice *device)
{
  return device->memory->receipts;
}

static void
free_slab (VulkanDevice *device, VulkanSlab *slab)
{
  device->vk.DestroyBuffer (device->handle, slab->buffer, NULL);
  device->vk.FreeMemory (device->handle, slab->memory, NULL);
  g_free (slab);
}

void
vulkan_memory_close (VulkanDevice *device)
{
  for (int i = 0; i < VULKAN_N_HEAPS; i++)
    {
      Heap *heap = &device->memory->heaps[i];

      while (heap->slabs.length > 0)
        free_slab (device, g_queue_pop_head_link (&heap->slabs)->data);
      g_hash_table_unref (heap->classes);
    }

  g_clear_pointer (&device->memory, g_free);
}

static gboolean
is_unused (VulkanDevice *device, VulkanSlab *slab)
{
  if (slab->n_taken > 0)
    return FALSE;

  for (guint i = 0; i < slab->n_chunks; i++)
    if (slab->chunks[i].use_batch > device->n_done)
      return FALSE;

  return TRUE;
}

/* Gives unused slabs back to the driver, the oldest first, until @kept bytes of them are left. */
static void
trim (VulkanDevice *device, Heap *heap, guint64 kept)
{
  for (GList *link = heap->slabs.head; link != NULL && heap->spare > kept;)
    {
      VulkanSlab *slab = link->data;

      link = link->next;
      if (!is_unused (device, slab))
        continue;

      for (guint i = 0; i < slab->n_chunks; i++)
        g_queue_unlink (slab->free_chunks, &slab->chunks[i].link);

      g_queue_unlink (&heap->slabs, &slab->link);
      heap->allocated -= slab->size;
      heap->spare -= slab->size;
      free_slab (device, slab);
    }
}

static VkResult
allocate (VulkanDevice *device, VulkanSlab *slab, void **data)
{
  VkMemoryAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .memoryTypeIndex = slab->heap->type };
  guint64 first_failure = device->options->fail_allocation;
  VkMemoryRequirements needs;
  VkDeviceMemory memory;
  VkResult result;

  if (first_failure != 0 && device->memory->receipts != NULL &&
      ++device->memory->n_attempts >= first_failure)
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;

  if ((result = create_buffer (device, slab->size, &slab->buffer, &needs)) != VK_SUCCESS)
    return result;

  info.allocationSize = needs.size;
  if ((result = device->vk.AllocateMemory (device->handle, &info, NULL, &memory)) != VK_SUCCESS)
    return result;

  slab->memory = memory;
  result = device->vk.BindBufferMemory (device->handle, slab->buffer, memory, 0);
  if (result == VK_SUCCESS && slab->heap->is_mapped)
    result = device->vk.MapMemory (device->handle, memory, 0, VK_WHOLE_SIZE, 0, data);

  return result;
}

/* The bytes that @heap may still take. The driver's budget is what this process can use before its
 * memory is paged out or refused, and shrinks as other programs take theirs. */
static guint64
measure_room (VulkanDevice *device, const Heap *heap)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT,
  };
  VkPhysicalDeviceMemoryProperties2 chain = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                              &budget };
  guint64 room = heap->budget - heap->allocated;
  guint64 allowed;

  if (!device->hardware->has_memory_budget)
    return room;

  device->instance->vk.GetPhysicalDeviceMemoryProperties2 (device->hardware->handle, &chain);
  allowed = budget.heapBudget[heap->index];

  return MIN (room, allowed - MIN (allowed, budget.heapUsage[heap->index]));
}

/* Adds a slab of chunks of @size to the head of @free_chunks. */
static gboolean
grow (VulkanDevice *device, Heap *heap, GQueue *free_chunks, gsize size)
{
  gsize room = measure_room (device, heap);
  gsize wanted = CLAMP (MAX (8 * size, heap->allocated / 64), MIN_SLAB, MAX_SHARED_SLAB);
  guint n_chunks;
  VulkanSlab *slab;
  void *data = NULL;

  g_assert (size > 0);
  if (size > room)
    return FALSE;

  n_chunks = (guint) CLAMP (MIN (wanted, room / 4) / size, 1, 4096);
  if (!vulkan_has_address_space ((heap->is_mapped ? n_chunks * size : 0) + RESERVE) ||
      (slab = g_try_malloc0 (sizeof *slab + n_chunks * sizeof (VulkanChunk))) == NULL)
    return FALSE;

  *slab = (VulkanSlab){ { slab }, heap, free_chunks, .size = n_chunks * size, n_chunks };

  if (allocate (device, slab, &data) != VK_SUCCESS)
    {
      free_slab (device, slab);
      return FALSE;
    }

  for (guint i = 0; i < n_chunks; i++)
    {
      VulkanChunk *chunk = &slab->chunks[i];

      *chunk = (VulkanChunk){
        slab->buffer, i * size, data != NULL ? (guint8 *) data + i * size : NULL, slab, { chunk }
      };
      g_queue_push_head_link (free_chunks, &chunk->link);
    }

  g_queue_push_tail_link (&heap->slabs, &slab->link);
  heap->allocated += slab->size;
  heap->spare += slab->size;
  if (device->memory->receipts != NULL)
    vulkan_count (&device->stats.allocations);

  return TRUE;
}

/* There are eight classes to a doubling, so less than an eighth is wasted. */
static gsize
class_of (gsize size)
{
  return vulkan_round_up (size, MAX (((gsize) 1 << vulkan_log2 (size)) / 8, VULKAN_ALIGNMENT));
}

static VulkanChunk *
take_from_class (VulkanDevice *device, VulkanHeap kind, gsize size)
{
  Heap *heap = &device->memory->heaps[kind];
  GQueue *free_chunks = g_hash_table_lookup (heap->classes, GSIZE_TO_POINTER (size));
  VulkanChunk *chunk;

  if (free_chunks == NULL)
    g_hash_table_insert (heap->classes, GSIZE_TO_POINTER (size), free_chunks = g_new0 (GQueue, 1));

  /* The host must wait before it touches a busy chunk; commands need not. */
  chunk = g_queue_peek_head (free_chunks);
  if (chunk == NULL || (kind == VULKAN_HEAP_HOST && free_chunks->length * size < MAX_BUSY &&
                        chunk->use_batch > device->n_done))
    grow (device, heap, free_chunks, size);

  if (free_chunks->length == 0)
    return NULL;

  chunk = (kind == VULKAN_HEAP_HOST ? g_queue_pop_head_link (free_chunks)
                                    : g_queue_pop_tail_link (free_chunks))
              ->data;
  if (chunk->slab->n_taken++ == 0)
    heap->spare -= chunk->slab->size;

  return chunk;
}

/* The size of the chunk that serves for @size bytes, or 0 if no allocation can be that large. */
static gsize
round_size (VulkanDevice *device, const Heap *heap, gsize size)
{
  guint64 most = MIN (device->hardware->max_allocation, heap->budget);
  gsize rounded =
      class_of (size) <= most ? class_of (size) : vulkan_round_up (size, VULKAN_ALIGNMENT);

  return rounded <= most ? rounded : 0;
}

/* Gets at least @size bytes, which is not 0, or returns NULL. */
VulkanChunk *
vulkan_memory_take_locked (VulkanDevice *device, VulkanHeap heap, gsize size)
{
  gsize rounded = round_size (device, &device->memory->heaps[heap], size);

  return rounded > 0 ? take_from_class (device, heap, rounded) : NULL;
}

/* Tells whether there would be room for @size bytes without the spare slabs. */
gboolean
vulkan_memory_could_fit_locked (VulkanDevice *device, VulkanHeap heap, gsize size)
{
  const Heap *heaps = device->memory->heaps;
  gsize rounded = round_size (device, &heaps[heap], size);
  guint64 room = measure_room (device, &heaps[heap]);

  for (int i = 0; i < VULKAN_N_HEAPS; i++)
    if (heaps[i].index == heaps[heap].index)
      room += heaps[i].spare;

  return rounded > 0 && rounded <= room;
}

/* Gives the driver back every spare slab that no unfinished batch uses. */
void
vulkan_memory_trim_locked (VulkanDevice *device)
{
  for (int i = 0; i < VULKAN_N_HEAPS; i++)
    trim (device, &device->memory->heaps[i], 0);
}

void
vulkan_memory_release (VulkanDevice *device, VulkanChunk *chunk)
{
  g_autoptr (GMutexLocker) locker = NULL;
  VulkanSlab *slab = chunk->slab;

  if (!vulkan_device_check_process (device, NULL))
    return;

  locker = g_mutex_locker_new (&device->lock);
  g_queue_push_tail_link (slab->free_chunks, &chunk->link);
  if (--slab->n_taken > 0)
    return;

  slab->heap->spare += slab->size;
  if (vulkan_device_check (device, NULL))
    trim (device, slab->heap, slab->heap->max_spare);
}
