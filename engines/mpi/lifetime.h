/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Joining the job, and leaving it when MPI is finalized. */

#pragma once

#include "job.h"

gboolean lifetime_begin (GError **error);
