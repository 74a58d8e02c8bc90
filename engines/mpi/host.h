/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How the ranks on one host share its cores and its devices. */

#pragma once

#include "job.h"

void host_share (CoheriqEngine *next);
