/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine.h>

G_BEGIN_DECLS

/**
 * COHERIQ_REFERENCE:
 *
 * The name of a domain's own implementation.
 */
#define COHERIQ_REFERENCE "reference"

/**
 * COHERIQ_AUTO:
 *
 * The name that lets measurement choose the engine.
 */
#define COHERIQ_AUTO "auto"

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_enable_engine (const char *domain, const char *engine, GError **error);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_active_engine (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_settle_domain (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_find_owner (const char *domain, const char *candidate, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_inspect_engine (const char *domain, const char *engine, GError **error);

G_END_DECLS
