/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plugin that needs a function which no library has. */

#include "toy.h"

gboolean absent_register (GError **error);

COHERIQ_DEFINE_PLUGIN (absent)
