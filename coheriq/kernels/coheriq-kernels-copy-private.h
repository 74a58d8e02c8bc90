/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-domain.h"

gboolean coheriq_kernels_copy_into (CoheriqKernelsDomain *head,
                                    CoheriqKernelsArray *x,
                                    CoheriqKernelsArray *out,
                                    GError **error);
