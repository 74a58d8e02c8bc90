/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-error.h"

/* clang-format off */
G_DEFINE_QUARK (coheriq-kernels-error-quark, coheriq_kernels_error)
/* clang-format on */
