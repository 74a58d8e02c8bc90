/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "data.h"

Value *dft_new_roots (gsize n, int sign);
long double dft (const Value *roots, gsize n, const Value *x, Value *out);
