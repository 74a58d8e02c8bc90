/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define SIMD_NO_QUOTA G_MAXUINT

guint simd_read_cpu_quota (const char *root);
