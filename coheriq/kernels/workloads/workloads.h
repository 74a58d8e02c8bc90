/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

void coheriq_kernels_make_workloads (GListStore *workloads, gpointer user_data);
