/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

#define VULKAN_TRANSFORM_SCRATCH 2

typedef enum
{
  VULKAN_TRANSFORM_FORWARD,
  VULKAN_TRANSFORM_INVERSE,
  VULKAN_TRANSFORM_REAL,
  VULKAN_TRANSFORM_SPECTROGRAM,
} VulkanTransformKind;

/* The forms of a row, as shaders/spectrum.glsl has them. */
typedef enum
{
  VULKAN_FORM_COMPLEX, /* points in; the whole spectrum out */
  VULKAN_FORM_REAL,    /* samples in; half the spectrum out */
  VULKAN_FORM_FRAME,   /* windowed samples in; the powers of half the spectrum out */
} VulkanForm;

/* Transforms of rows of one length. The rows are `hop` real numbers apart, and may overlap. */
typedef struct
{
  VulkanJob *job;
  VulkanTransformKind kind;
  gsize width; /* the points of a row */
  gsize hop;
  VulkanChunk *window;
  VulkanChunk *filter; /* Bluestein's; his method makes it when it first runs */
  VulkanChunk *scratch[VULKAN_TRANSFORM_SCRATCH];
} VulkanTransform;

/* A way to transform rows of some lengths. */
typedef struct
{
  /* Returns how many scratch chunks it needs, and gives the real numbers in each for one row. */
  guint (*measure) (const VulkanTransform *self, gsize *scratch_length);

  /* @to may be @from, if the rows are complex. */
  void (*run) (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from);
} VulkanMethod;

extern const VulkanMethod vulkan_power_of_two_method;
extern const VulkanMethod vulkan_mixed_radix_method;
extern const VulkanMethod vulkan_bluestein_method;

VulkanForm vulkan_transform_get_form (const VulkanTransform *self);
gsize vulkan_transform_count_points (const VulkanTransform *self);
guint vulkan_transform_get_log_tile (const VulkanTransform *self, guint n_buffers);
void vulkan_transform_set_ends (const VulkanTransform *self,
                                VulkanDispatch *dispatch,
                                gboolean is_first,
                                gboolean is_last);
VulkanSpan vulkan_transform_get_scratch (const VulkanTransform *self, guint index, gsize n_points);
void vulkan_transform_unpack (const VulkanTransform *self,
                              gsize n_rows,
                              VulkanSpan to,
                              VulkanSpan packed);
