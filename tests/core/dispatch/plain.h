/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

int plain_add (int a, int b);
