/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-error.h"

G_NORETURN void coheriq_exit_with_error (const GError *error);
