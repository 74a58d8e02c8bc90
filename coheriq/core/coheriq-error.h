/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

/**
 * CoheriqError:
 * @COHERIQ_ERROR_DOMAIN: a domain was misused, or given a bad name
 * @COHERIQ_ERROR_ENGINE: an engine was misused, or given a bad name or an unknown domain
 * @COHERIQ_ERROR_INHERITANCE: a base is missing, repeated, foreign or cyclic, or the bases
 *   have no consistent order
 * @COHERIQ_ERROR_DOMAIN_NOT_FOUND: no domain has that name
 * @COHERIQ_ERROR_ENGINE_NOT_FOUND: the domain has no engine of that name
 * @COHERIQ_ERROR_SETTLED: another engine is already active
 * @COHERIQ_ERROR_REENTERED: a domain was used by its own set-up
 * @COHERIQ_ERROR_VERSION: an engine was written for another version of its domain
 * @COHERIQ_ERROR_LOAD: a plugin or a domain's library could not be loaded
 * @COHERIQ_ERROR_UNAVAILABLE: an engine cannot run here, or failed to start
 * @COHERIQ_ERROR_DECLINED: an engine declined a call, and `COHERIQ_STRICT` forbids that. Since: 1.1
 * @COHERIQ_ERROR_FORKED: the process was forked while another thread was in set-up, and so cannot
 *   do any itself. Since: 1.1
 *
 * The codes of errors in the domain `COHERIQ_ERROR`.
 */
typedef enum
{
  COHERIQ_ERROR_DOMAIN,
  COHERIQ_ERROR_ENGINE,
  COHERIQ_ERROR_INHERITANCE,
  COHERIQ_ERROR_DOMAIN_NOT_FOUND,
  COHERIQ_ERROR_ENGINE_NOT_FOUND,
  COHERIQ_ERROR_SETTLED,
  COHERIQ_ERROR_REENTERED,
  COHERIQ_ERROR_VERSION,
  COHERIQ_ERROR_LOAD,
  COHERIQ_ERROR_UNAVAILABLE,
  COHERIQ_ERROR_DECLINED,
  COHERIQ_ERROR_FORKED,
} CoheriqError;

#define COHERIQ_ERROR (coheriq_error_quark ())

COHERIQ_AVAILABLE_IN_1_0
GQuark coheriq_error_quark (void);

G_END_DECLS
