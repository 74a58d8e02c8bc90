/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

GType coheriq_type_derive (GType parent, const char *name, GClassInitFunc class_init);

gboolean coheriq_type_is_derivable (GType type);
