/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

#define VULKAN_TRANSFORM_SCRATCH 2

/* The forms of a row, as shaders/spectrum.glsl has them. */
typedef enum
{
  VULKAN_FORM_COMPLEX, /* points in; the whole spectrum out */
  VULKAN_FORM_REAL,    /* samples in; half the spectrum out */
  VULKAN_FORM_FRAME,   /* the same, but the samples are first multiplied by a window */
} VulkanForm;

typedef struct _VulkanMethod VulkanMethod;

/* Transforms of one length. A line is the points of one transform. A row is `batch` lines,
 * interleaved: point j of line i is its element j·batch + i. That is how the lines along any axis
 * of an array lie, so none has to be transposed. Real rows have one line each, are `hop` samples
 * apart, and may overlap. */
typedef struct
{
  VulkanJob *job;
  VulkanForm form;
  gsize width; /* the points of a line */
  gsize batch;
  double scale;
  gboolean is_backward;  /* for complex rows only */
  gboolean gives_powers; /* for real rows only: squared magnitudes in place of terms */
  gsize hop;
  VulkanChunk *window;

  const VulkanMethod *method;
  VulkanChunk *filter; /* Bluestein's; his method makes it when it first runs */
  VulkanChunk *scratch[VULKAN_TRANSFORM_SCRATCH];
} VulkanTransform;

/* A way to transform lines of some lengths. */
struct _VulkanMethod
{
  /* Returns how many scratch chunks it needs, and gives the real numbers in each for one line. A
   * smaller batch never needs more. */
  guint (*measure) (const VulkanTransform *self, gsize *scratch_length);

  /* @to may be @from, if the rows are complex. */
  void (*run) (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from);
};

extern const VulkanMethod vulkan_power_of_two_method;
extern const VulkanMethod vulkan_mixed_radix_method;
extern const VulkanMethod vulkan_bluestein_method;

gsize vulkan_transform_count_points (const VulkanTransform *self);
guint vulkan_transform_get_log_tile (const VulkanTransform *self, guint n_buffers);
void vulkan_transform_dispatch (const VulkanTransform *self,
                                VulkanDispatch *dispatch,
                                gboolean is_first,
                                gboolean is_last);
VulkanSpan vulkan_transform_get_scratch (const VulkanTransform *self, guint index, gsize n_points);
void vulkan_transform_unpack (const VulkanTransform *self,
                              gsize n_rows,
                              VulkanSpan to,
                              VulkanSpan packed);
