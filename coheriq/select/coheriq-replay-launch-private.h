/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording-private.h"
#include "coheriq-runner-private.h"

CoheriqOutcome *coheriq_find_replay_helper (CoheriqRunner *runner,
                                            const CoheriqRecordedDomain *domain,
                                            gboolean is_fresh,
                                            GError **error);
