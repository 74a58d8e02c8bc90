/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>
#include <stdint.h>

/* Each target defines this. libFuzzer calls it, or else replay.c does. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Returns the path of a file in memory that holds @data, until the next call. */
const char *fuzz_file (const uint8_t *data, size_t size);
