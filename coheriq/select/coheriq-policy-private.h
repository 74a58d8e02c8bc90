/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-passport-private.h"

void coheriq_policy_build (CoheriqPassport *self);
