/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-cpus.h"

#define COHERIQ_NO_QUOTA G_MAXUINT

guint coheriq_read_cpu_quota (const char *root);
