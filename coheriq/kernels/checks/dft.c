/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "dft.h"

INLINE Value
product (Stored a, Stored b)
{
  return times (COMPLEX128, load (a), load (b));
}

/* Free its roots with g_aligned_free (). */
Dft
dft_new (gsize n, int sign)
{
  long double step = sign * 2 * M_PIl / n;
  Stored *roots = allocate_bytes (3 * n * sizeof (Stored));

  /* Sines are slow, so most roots are the product of two others. */
  for (gsize k = 0; k < n; k++)
    roots[k] = store (k < 64 || k % 64 == 0 ? (Value){ cosl (step * k), sinl (step * k) }
                                            : product (roots[k - k % 64], roots[k % 64]));

  return (Dft){ n, roots, roots + n, roots + 2 * n };
}

/* Transforms @n elements of @x, which lie @stride apart. */
static void
dft_split (const Stored *roots, gsize n, gsize stride, const Stored *x, Stored *out)
{
  g_autofree Stored *parts = NULL;
  gsize factor = n < 2 ? 1 : 2;
  gsize m = n / factor;

  while (m * factor != n)
    m = n / ++factor;

  for (gsize r = 0; r < factor; r++)
    if (m == 1)
      out[r] = x[r * stride];
    else
      dft_split (roots, m, stride * factor, x + r * stride, out + r * m);

  if (factor == 2)
    {
      for (gsize j = 0; j < m; j++)
        {
          Value odd = product (out[m + j], roots[j * stride]);
          Value even = load (out[j]);

          out[m + j] = store ((Value){ even.re - odd.re, even.im - odd.im });
          out[j] = store (plus (even, odd));
        }
      return;
    }

  parts = g_memdup2 (out, n * sizeof *out);
  memset (out, 0, n * sizeof *out);

  /* Zeros are skipped, so that a sparse line of a large prime length is cheap. */
  for (gsize r = 0; r < factor; r++)
    for (gsize j = 0; j < m; j++)
      if (parts[r * m + j].re != 0 || parts[r * m + j].im != 0)
        for (gsize k = j, turn = r * j; k < n; k += m, turn += r * m - (turn + r * m < n ? 0 : n))
          out[k] = store (plus (load (out[k]), product (parts[r * m + j], roots[turn * stride])));
}

/* Turns the line into the spectrum, and returns the power of all of that. */
double
dft_run (Dft *self)
{
  long double total = 0;

  dft_split (self->roots, self->n, 1, self->line, self->spectrum);

  for (gsize k = 0; k < self->n; k++)
    total += power (load (self->spectrum[k]));
  return (double) total;
}
