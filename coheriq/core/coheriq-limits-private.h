/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The limits that docs/plugins.md states. */
#define COHERIQ_MAX_NAME_BYTES 240
#define COHERIQ_MAX_REQUEST_BYTES 4096
#define COHERIQ_MAX_BASES 64
#define COHERIQ_MAX_LINEAGE 128
#define COHERIQ_MAX_KEY_FILE_BYTES 262144
