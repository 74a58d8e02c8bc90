/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-step-private.h"

gboolean coheriq_plan_replay (const CoheriqJob *job, GArray *steps, GError **error);
