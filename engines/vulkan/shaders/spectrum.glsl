/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the transforms share: their arguments, and storing their terms.
 *
 * A shader first defines OWN_WORDS as the declarations of its own arguments. A row is `batch`
 * interleaved lines, as transform.h describes. */

#include "roots.glsl"

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint width; /* of a line; a packed one has half as many points */
  uint batch;
  uint hop;
  uint gives_powers;
  OWN_WORDS;
  NUMBERS real input_sign; /* of the imaginary part: backward is conjugated at both ends */
  real real_scale;
  real imaginary_scale;
};

#define SCALE real2 (real_scale, imaginary_scale)

OUTPUT (real2, result);
OUTPUT (real, powers);

/* VulkanForm of transform.h. */
const uint FORM_COMPLEX = 0, FORM_REAL = 1, FORM_FRAME = 2;

void
store_bin (uint i, real2 term)
{
  real2 value = term * SCALE;

  if (gives_powers != 0)
    powers[START (0, 1) + i] = value.x * value.x + value.y * value.y;
  else
    result[START (0, 2) + i] = value;
}

/* A real row of `width` numbers is packed: it is transformed as a complex one of half as many. From
 * terms k and −k of that, and exp (−2πi·k / width), this stores bin k of the half spectrum, and
 * with bin 0 the last one. */
void
store_unpacked (uint row, uint k, real2 term, real2 mirror, real2 root)
{
  uint start = row * (width / 2 + 1);
  real2 even = real2 (term.x + mirror.x, term.y - mirror.y) / 2;
  real2 odd = real2 (term.y + mirror.y, mirror.x - term.x) / 2;

  store_bin (start + k, even + complex_multiply (odd, root));
  if (k == 0 && width > 1)
    store_bin (start + width / 2, real2 (term.x - term.y, 0));
}
