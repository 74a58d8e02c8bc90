/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

/* Properties that are plain fields of a structure: strings, booleans, doubles and guint64s, and for
 * reading also boxed types. */

void coheriq_field_install (GObjectClass *klass, gsize offset, GParamSpec *pspec);

void coheriq_field_get (gconstpointer fields, guint id, GValue *value);

void coheriq_field_set (gpointer fields, guint id, const GValue *value);
