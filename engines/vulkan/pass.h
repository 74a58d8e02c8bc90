/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "program.h"

void vulkan_pass_run (VulkanJob *job, const VulkanProgram *program);
