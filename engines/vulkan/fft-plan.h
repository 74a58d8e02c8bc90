/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "transform.h"

gsize vulkan_plan_choose_method (VulkanTransform *transform);
gsize vulkan_plan_fit_scratch (const VulkanJob *job, gsize length);
void vulkan_plan_check_fit (const VulkanTransform *transform, gsize n_lines);
void vulkan_plan_take_scratch (VulkanTransform *transform, gsize n_lines);
