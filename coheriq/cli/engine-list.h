/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>
#include <jansson.h>

/* Both take what coheriq_list_engines () gives, or NULL for no engines. */
void engine_list_print (GListModel *engines);

json_t *engine_list_to_json (GListModel *engines);
