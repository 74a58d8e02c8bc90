/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <jansson.h>

json_t *coheriq_describe_machine (void);
