/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How an expression reads and writes numbers of type T. Each binding has functions of its own, so
 * a pipeline uses only the bindings that its expression has. The outputs start at binding 1, and
 * the inputs follow them. */

#ifndef DEFINE_LOAD
#define OUTPUT_BINDINGS(X) X (1) X (2) X (3) X (4) X (5) X (6) X (7) X (8)
#define BINDINGS(X)                                                                             \
  OUTPUT_BINDINGS (X) X (9) X (10) X (11) X (12) X (13) X (14) X (15) X (16) X (17) X (18) X (19) \
  X (20) X (21) X (22) X (23) X (24)

#define DEFINE_LOAD(k)                                                                       \
  layout (std430, binding = k) readonly buffer NAMED (Numbers_##k)                           \
    { T NAMED (numbers_##k)[]; };                                                            \
  layout (std430, binding = k) readonly buffer NAMED (Vectors_##k)                           \
    { T4 NAMED (vectors_##k)[]; };                                                           \
                                                                                             \
  T4 NAMED (load_##k) (const uint access)                                                    \
  {                                                                                          \
    uvec4 at = find_elements (access) + PART (access);                                       \
                                                                                             \
    if (!HAS_VECTORS || !MOVES (access))                                                     \
      return T4 (NAMED (numbers_##k)[at.x], NAMED (numbers_##k)[at.y],                       \
                 NAMED (numbers_##k)[at.z], NAMED (numbers_##k)[at.w]);                      \
                                                                                             \
    uint first = (at.x - PART (access)) / 4;                                                 \
                                                                                             \
    return take_part (access, NAMED (vectors_##k)[first],                                    \
                      NAMED (vectors_##k)[first + PARTS (access) - 1]);                      \
  }

/* A chunk has room for its last vector whole. */
#define DEFINE_STORE(k)                                                                      \
  layout (std430, binding = k) buffer NAMED (Results_##k) { T NAMED (results_##k)[]; };      \
  layout (std430, binding = k) buffer NAMED (Fours_##k) { T4 NAMED (fours_##k)[]; };         \
                                                                                             \
  void NAMED (store_##k) (const uint access, const T4 re, const T4 im)                       \
  {                                                                                          \
    uvec4 at = (word (FIRST_WORD (access)) + places) * PARTS (access);                       \
                                                                                             \
    if (HAS_VECTORS && PARTS (access) == 1)                                                  \
      NAMED (fours_##k)[at.x / 4] = re;                                                      \
    else if (HAS_VECTORS)                                                                    \
      {                                                                                      \
        NAMED (fours_##k)[at.x / 4] = T4 (re.x, im.x, re.y, im.y);                           \
        NAMED (fours_##k)[at.x / 4 + 1] = T4 (re.z, im.z, re.w, im.w);                       \
      }                                                                                      \
    else                                                                                     \
      [[unroll]] for (uint i = 0; i < 4; i++)                                                \
        if (places[i] < n_kept)                                                              \
          {                                                                                  \
            NAMED (results_##k)[at[i]] = re[i];                                              \
            if (PARTS (access) == 2)                                                         \
              NAMED (results_##k)[at[i] + 1] = im[i];                                        \
          }                                                                                  \
  }

#define NAME_LOAD(k) NAMED (load_##k) (0);
#define NAME_STORE(k) NAMED (store_##k) (0, T4 (0), T4 (0));
#endif

T4
take_part (const uint access, const T4 low, const T4 high)
{
  if (PARTS (access) == 1)
    return low;
  return PART (access) == 0 ? T4 (low.xz, high.xz) : T4 (low.yw, high.yw);
}

BINDINGS (DEFINE_LOAD)
OUTPUT_BINDINGS (DEFINE_STORE)

T4
NAMED (number) (const uint first)
{
#if WIDE
  return T4 (packDouble2x32 (uvec2 (word (first), word (first + 1))));
#else
  return T4 (uintBitsToFloat (word (first)));
#endif
}

/* In a reduction this takes the place of a store. */
void
NAMED (give) (const uint unused, const T4 re, const T4 im)
{
  term[0] = real4 (re);
  term[1] = real4 (im);
}

void
NAMED (name_operands) ()
{
  BINDINGS (NAME_LOAD)
  OUTPUT_BINDINGS (NAME_STORE)
  NAMED (give) (0, NAMED (number) (0), T4 (0));
}
