/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a candidate's cost is compared with: the same function, in a library without Coheriq. */

#include "plain.h"

int
plain_add (int a, int b)
{
  return a + b;
}
