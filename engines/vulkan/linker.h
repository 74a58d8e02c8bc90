/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "shaders.h"

GArray *vulkan_link (GBytes *spirv,
                     const VulkanCall *calls,
                     gsize n_calls,
                     gboolean keeps_non_finite,
                     GError **error);
