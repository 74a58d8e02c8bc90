/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The Fourier transform in long double, by splitting off one prime factor at a time. */

#include "dft.h"

Value *
dft_new_roots (gsize n, int sign)
{
  Value *roots = g_new0 (Value, n);

  for (gsize k = 0; k <= n / 2; k++)
    {
      long double angle = 2 * M_PIl * (long double) k / (long double) n;

      roots[k] = (Value){ cosl (angle), sign * sinl (angle) };
      if (k > 0)
        roots[n - k] = (Value){ roots[k].re, -roots[k].im };
    }

  return roots;
}

/* Transforms every @stride-th element of @x, and spoils @spare. */
static void
split (const Value *roots, gsize n, gsize stride, const Value *x, Value *out, Value *spare)
{
  gsize factor = 2;
  gsize m;

  if (n == 1)
    {
      out[0] = x[0];
      return;
    }

  while (n % factor != 0)
    factor++;
  m = n / factor;

  for (gsize r = 0; r < factor; r++)
    split (roots, m, stride * factor, x + r * stride, spare + r * m, out);

  for (gsize k = 0, j = 0; k < n; k++, j = j + 1 < m ? j + 1 : 0)
    {
      Value sum = spare[j];

      for (gsize r = 1, turn = k; r < factor; r++, turn += turn + k < n ? k : k - n)
        sum = plus (sum, times (COMPLEX128, spare[r * m + j], roots[turn * stride]));
      out[k] = sum;
    }
}

/* Returns the power of the whole spectrum. */
long double
dft (const Value *roots, gsize n, const Value *x, Value *out)
{
  g_autofree Value *spare = g_new0 (Value, n);
  long double total = 0;

  split (roots, n, 1, x, out, spare);

  for (gsize k = 0; k < n; k++)
    total += power (out[k]);
  return total;
}
