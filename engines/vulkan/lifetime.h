/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "device.h"

gboolean vulkan_start (CoheriqEngine *engine,
                       const VulkanInstance *instance,
                       guint index,
                       GError **error);
void vulkan_stop (void);
VulkanDevice *vulkan_get_device (void);
