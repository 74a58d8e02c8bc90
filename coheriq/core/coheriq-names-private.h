/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-error.h"

gboolean coheriq_name_check (const char *name, CoheriqError code, GError **error);

gboolean coheriq_name_check_unreserved (const char *name, CoheriqError code, GError **error);

char *coheriq_name_for_display (const char *name);

char *coheriq_name_to_file_name (const char *name);

char *coheriq_names_offer (const char *const *names, const char *wanted);

GStrv coheriq_names_sort (GHashTable *names, const char *first);
