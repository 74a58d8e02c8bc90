/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-error.h"

/* clang-format off */
G_DEFINE_QUARK (coheriq-error-quark, coheriq_error)
/* clang-format on */
