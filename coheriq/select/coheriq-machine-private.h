/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"

JsonObject *coheriq_machine_describe (void);
