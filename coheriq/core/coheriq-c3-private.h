/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-registry-private.h"

GPtrArray *coheriq_c3_linearize (const CoheriqEngineRecord *engine,
                                 GPtrArray *bases,
                                 GError **error);
void coheriq_c3_refuse_repeat (const char *engine, const char *base, GError **error);
void coheriq_c3_refuse_order (const char *engine, const char *stuck, GError **error);
