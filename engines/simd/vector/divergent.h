/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Each 64-bit lane runs Philox4x32-10 for one group of four points, in its low half. Two vectors go
 * together, to hide the latency of the products, and stop when all their points are outside. It
 * reads no memory, and is exact. */

#include "common.h"

#define BALL_VECTORS 2
#define BALL_BATCH ((uint64_t) 4 * LANES * BALL_VECTORS)
#define PHILOX_ROUNDS 10

typedef struct
{
  Words low[PHILOX_ROUNDS];
  Words high[PHILOX_ROUNDS];
} PhiloxKeys;

INLINE Words
splat_word (Word value)
{
  return (Words){ EACH_LANE (LANE_VALUE, value) };
}

INLINE void
philox_round (Words block[4], Words key_low, Words key_high)
{
  Words first = multiply_low_halves (block[0], splat_word (0xD2511F53));
  Words second = multiply_low_halves (block[2], splat_word (0xCD9E8D57));

  block[0] = (second >> 32) ^ (block[1] ^ key_low);
  block[1] = second;
  block[2] = (first >> 32) ^ (block[3] ^ key_high);
  block[3] = first;
}

/* (2u − 65535)² for the top 16 bits u of a word, with no signed product. */
INLINE Words
squared_coordinate (Words word)
{
  Words u = (word >> 16) & 0xFFFF;

  return (Word) 65535 * 65535 - 4 * multiply_low_halves (u, u ^ 0xFFFF);
}

/* Counts the hits of each lane in the batch from point @start, among points in the range. */
INLINE Words
count_batch (uint64_t start, uint64_t begin, uint64_t end, unsigned dims, const PhiloxKeys *keys)
{
  bool is_whole = start >= begin && start + BALL_BATCH <= end;
  Words groups[BALL_VECTORS];
  /* The squared distance less the squared radius: negative while a point is inside. */
  Words excess[BALL_VECTORS][4];
  Words inside = ~splat_word (0);
  Words hits = splat_word (0);

#pragma GCC unroll 2
  for (size_t v = 0; v < BALL_VECTORS; v++)
    {
      groups[v] = (Words) LANE_NUMBERS + (start / 4 + v * LANES);
#pragma GCC unroll 4
      for (size_t w = 0; w < 4; w++)
        {
          Words point = 4 * groups[v] + w;

          excess[v][w] = splat_word (-((Word) 1 << 32));
          if (!is_whole)
            excess[v][w] &= (Words) (point - begin < end - begin);
        }
    }

  for (unsigned k = 0; k < dims && any ((Ints) inside); k++)
    {
      Words blocks[BALL_VECTORS][4] = {
        { groups[0], groups[0] >> 32, splat_word (k), splat_word (0) },
        { groups[1], groups[1] >> 32, splat_word (k), splat_word (0) },
      };

#pragma GCC unroll 10
      for (size_t r = 0; r < PHILOX_ROUNDS; r++)
        {
          philox_round (blocks[0], keys->low[r], keys->high[r]);
          philox_round (blocks[1], keys->low[r], keys->high[r]);
        }

      inside = splat_word (0);
#pragma GCC unroll 4
      for (size_t w = 0; w < 4; w++)
        {
          excess[0][w] += squared_coordinate (blocks[0][w]);
          excess[1][w] += squared_coordinate (blocks[1][w]);
          inside |= excess[0][w] | excess[1][w];
        }
    }

#pragma GCC unroll 4
  for (size_t w = 0; w < 4; w++)
    hits += (excess[0][w] >> 63) + (excess[1][w] >> 63);

  return hits;
}

static uint64_t
ball_hits (uint64_t begin, uint64_t end, unsigned dims, uint64_t seed)
{
  PhiloxKeys keys;
  Words hits = splat_word (0);
  uint64_t total = 0;

  keys.low[0] = splat_word (seed);
  keys.high[0] = splat_word (seed >> 32);
#pragma GCC unroll 10
  for (size_t r = 1; r < PHILOX_ROUNDS; r++)
    {
      keys.low[r] = keys.low[r - 1] + 0x9E3779B9;
      keys.high[r] = keys.high[r - 1] + 0xBB67AE85;
    }

  for (uint64_t start = begin - begin % 4; start < end; start += BALL_BATCH)
    hits += count_batch (start, begin, end, dims, &keys);

  for (int i = 0; i < LANES; i++)
    total += hits[i];

  return total;
}
