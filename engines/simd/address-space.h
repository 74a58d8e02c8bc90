/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

gsize address_space_get_free (void);

gsize address_space_get_stack_size (void);
