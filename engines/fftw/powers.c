/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The powers of a real frame's half spectrum.
 *
 * FFTW transforms 2n reals as n complex numbers Z, and then spends as long again on parting the
 * spectra of the even and the odd samples. Here that pass also squares, and stores no spectrum.
 * With E = Z[k] + conj Z[n − k] and O = −i·exp (−iπk/n)·(Z[k] − conj Z[n − k]), bin k has the power
 * |E + O|²/4, and bin n − k has |E − O|²/4. */

#include "powers.h"

/* The real or imaginary @part of the complex numbers in two vectors, in order or backwards. */
#if PRECISION == 32
#define RISING(a, b, part) ((Vector){ (a)[part], (a)[2 + (part)], (b)[part], (b)[2 + (part)] })
#define FALLING(a, b, part) ((Vector){ (b)[2 + (part)], (b)[part], (a)[2 + (part)], (a)[part] })
#define REVERSED(v) ((Vector){ (v)[3], (v)[2], (v)[1], (v)[0] })
#else
#define RISING(a, b, part) ((Vector){ (a)[part], (b)[part] })
#define FALLING(a, b, part) ((Vector){ (b)[part], (a)[part] })
#define REVERSED(v) ((Vector){ (v)[1], (v)[0] })
#endif

/* Sets `low` and `high` from Z[k], Z[n − k] and the root, for numbers or for vectors of them. */
#define PART(Type, a_re, a_im, b_re, b_im, cosine, sine)           \
  G_STMT_START                                                     \
  {                                                                \
    Type e_re = (a_re) + (b_re);                                   \
    Type e_im = (a_im) - (b_im);                                   \
    Type d_re = (a_re) - (b_re);                                   \
    Type d_im = (a_im) + (b_im);                                   \
    Type o_re = (cosine) *d_im - (sine) *d_re;                     \
    Type minus_o_im = (cosine) *d_re + (sine) *d_im;               \
                                                                   \
    low = SQUARED (e_re + o_re, e_im - minus_o_im) * (Real) 0.25;  \
    high = SQUARED (e_re - o_re, e_im + minus_o_im) * (Real) 0.25; \
  }                                                                \
  G_STMT_END

#define SQUARED(re, im) ((re) * (re) + (im) * (im))

static void
part_and_square (const Plan *plan, const Real *z, Real *out)
{
  gsize n = plan->problem.n;
  const Real *cosines = plan->roots;
  const Real *sines = cosines + n / 2 + 1;
  gsize k = 1;

  out[0] = (z[0] + z[1]) * (z[0] + z[1]);
  out[n] = (z[0] - z[1]) * (z[0] - z[1]);

  for (; k + LANES - 1 <= n / 2; k += LANES)
    {
      gsize mirror = n - k - (LANES - 1);
      const Vector *a = (const Vector *) (z + 2 * k);
      const Vector *b = (const Vector *) (z + 2 * mirror);
      Vector a0 = a[0];
      Vector a1 = a[1];
      Vector b0 = b[0];
      Vector b1 = b[1];
      Vector low;
      Vector high;

      PART (Vector, RISING (a0, a1, 0), RISING (a0, a1, 1), FALLING (b0, b1, 0),
            FALLING (b0, b1, 1), *(const Vector *) (cosines + k), *(const Vector *) (sines + k));
      *(Vector *) (out + k) = low;
      *(Vector *) (out + mirror) = REVERSED (high);
    }

  for (; k <= n / 2; k++)
    {
      const Real *b = z + 2 * (n - k);
      Real low;
      Real high;

      PART (Real, z[2 * k], z[2 * k + 1], b[0], b[1], cosines[k], sines[k]);
      out[k] = low;
      out[n - k] = high;
    }
}

Plan *
powers_get_plan (gsize width, GError **error)
{
  if (width % 2 == 0)
    return plan_get (&(Problem){ width / 2, KIND_PAIRED, FALSE, 1 }, error);

  return plan_get (&(Problem){ width, KIND_REAL, FALSE, 1 }, error);
}

/* @terms is aligned scratch space for the half spectrum. @out may be @frame. */
void
powers_take (const Plan *plan, const Real *frame, Real *terms, Real *out)
{
  plan_execute (plan, frame, terms);

  if (plan->problem.kind == KIND_PAIRED)
    part_and_square (plan, terms, out);
  else
    for (gsize k = 0; k <= plan->problem.n / 2; k++)
      out[k] = SQUARED (terms[2 * k], terms[2 * k + 1]);
}
