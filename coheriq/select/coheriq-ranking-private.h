/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-passport-private.h"

const char *coheriq_ranking_find_hybrid (CoheriqPassport *passport);

gboolean coheriq_check_class (
    const char *domain, GPtrArray *known, const char *name, const char *variable, GError **error);
