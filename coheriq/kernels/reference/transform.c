/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Radix-2 butterflies for a power of two. Any other length becomes a convolution of such a length,
 * by Bluestein's identity 2jk = j² + k² − (k − j)², so every length costs O(n log n). */

#include "config.h"

#include "operands.h"
#include "transform.h"

static inline Number
product (Number a, Number b)
{
  return times (COHERIQ_KERNELS_DTYPE_COMPLEX128, a, b);
}

static inline Number
conjugate (Number a)
{
  return (Number){ a.re, -a.im };
}

/* Returns exp(−2πi·k/n), for k < n. Whole quarter turns are taken out first, and are exact. */
static Number
root_of_unity (gsize k, gsize n)
{
  gsize quarters = 4 * k / n;
  double angle = G_PI_2 * (double) (4 * k % n) / (double) n;
  Number root = { cos (angle), -sin (angle) };

  for (; quarters > 0; quarters--)
    root = (Number){ root.im, -root.re };

  return root;
}

GENERIC void
fill_roots (Number *roots, gsize n, Cancel *cancel)
{
  FOR_EACH (k, 0, n / 2, cancel)
    roots[k] = root_of_unity (k, n);
}

GENERIC void
reverse_index_bits (Number *data, gsize n, Cancel *cancel)
{
  gsize reversed = 0;

  FOR_EACH (i, 1, n, cancel)
    {
      gsize bit = n / 2;

      for (; (reversed & bit) != 0; bit /= 2)
        reversed ^= bit;
      reversed |= bit;

      if (i < reversed)
        {
          Number held = data[i];

          data[i] = data[reversed];
          data[reversed] = held;
        }
    }
}

GENERIC void
butterflies (const Transform *self, Number *data, Cancel *cancel)
{
  gsize n = self->padded;

  reverse_index_bits (data, n, cancel);

  for (gsize half = 1, step = n / 2; half < n; half *= 2, step /= 2)
    FOR_EACH (group, 0, step, cancel)
      FOR_EACH (k, 0, half, cancel)
        {
          gsize start = 2 * half * group;
          Number even = data[start + k];
          Number odd = product (data[start + half + k], self->roots[k * step]);

          data[start + k] = add (even, odd);
          data[start + half + k] = subtract (even, odd);
        }
}

static void
run_butterflies (const Transform *self, Number *data, Cancel *cancel)
{
  if (cancel != NULL)
    butterflies (self, data, cancel);
  else
    butterflies (self, data, NULL);
}

static void
prepare_chirp (Transform *self, Cancel *cancel)
{
  gsize n = self->length;
  gsize square = 0;

  /* The squares are kept modulo 2n, where they stay exact. */
  FOR_EACH (k, 0, n, cancel)
    {
      self->chirp[k] = root_of_unity (square, 2 * n);
      self->filter[k] = scale (1.0 / (double) self->padded, conjugate (self->chirp[k]));
      if (k > 0)
        self->filter[self->padded - k] = self->filter[k];
      square = (square + 2 * k + 1) % (2 * n);
    }

  run_butterflies (self, self->filter, cancel);
}

gboolean
transform_init (Transform *self, gsize length, Cancel *cancel, GError **error)
{
  gboolean is_power_of_two = (length & (length - 1)) == 0;
  gsize padded = is_power_of_two ? length : (gsize) 1 << g_bit_storage (2 * length - 2);

  self->length = length;
  self->padded = padded;
  self->data = scratch_new (padded + padded / 2 + (is_power_of_two ? 0 : padded + length), error);
  if (self->data == NULL)
    return FALSE;

  self->roots = self->data + padded;
  if (cancel != NULL)
    fill_roots (self->roots, padded, cancel);
  else
    fill_roots (self->roots, padded, NULL);

  if (!is_power_of_two)
    {
      self->filter = self->roots + padded / 2;
      self->chirp = self->filter + padded;
      prepare_chirp (self, cancel);
    }

  return TRUE;
}

void
transform_run (Transform *self, Cancel *cancel)
{
  Number *data = self->data;

  if (self->chirp == NULL)
    {
      run_butterflies (self, data, cancel);
      return;
    }

  FOR_EACH (k, 0, self->padded, cancel)
    data[k] = k < self->length ? product (data[k], self->chirp[k]) : (Number){ 0 };
  run_butterflies (self, data, cancel);

  /* Conjugating before and after turns the forward transform into the inverse. */
  FOR_EACH (k, 0, self->padded, cancel)
    data[k] = conjugate (product (data[k], self->filter[k]));
  run_butterflies (self, data, cancel);

  FOR_EACH (k, 0, self->length, cancel)
    data[k] = product (conjugate (data[k]), self->chirp[k]);
}

void
transform_clear (Transform *self)
{
  g_clear_pointer (&self->data, g_free);
}

/* Like transform_init (), and stops if the thread's current cancellable is cancelled. */
gboolean
transform_prepare (Transform *transform, gsize n, GError **error)
{
  Cancel cancel = cancel_begin ((guint64) n * POINT_WORK);

  return transform_init (transform, n, cancel.cancellable != NULL ? &cancel : NULL, error) &&
         cancel_end (&cancel, error);
}
