/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-call-private.h"

gboolean coheriq_kernels_plan_transform (CoheriqKernelsCall *call,
                                         CoheriqKernelsExtents *extents,
                                         CoheriqKernelsArray *x,
                                         CoheriqKernelsTransform kind,
                                         guint axis,
                                         gsize n,
                                         GError **error);
