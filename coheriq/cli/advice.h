/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What to do after a comparison. */

#pragma once

#include <coheriq/coheriq.h>
#include <jansson.h>

/* clang-format off */
#define KEEP_OPTION(folder)                         \
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &(folder), \
    N_ ("Write each call that an engine fails into this folder, as a recording"), N_ ("FOLDER") }
/* clang-format on */

gboolean advice_keep_misses (CoheriqRecording *recording, json_t *report, const char *folder);

void advice_print (json_t *report, char **program);
