/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct
{
  guint32 words[4];
} PhiloxBlock;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): the random block for @counter. */
static inline PhiloxBlock
philox (PhiloxBlock counter, guint32 key_low, guint32 key_high)
{
  for (int round = 0; round < 10; round++)
    {
      guint64 first = counter.words[0] * G_GUINT64_CONSTANT (0xD2511F53);
      guint64 second = counter.words[2] * G_GUINT64_CONSTANT (0xCD9E8D57);

      counter = (PhiloxBlock){ {
          (guint32) (second >> 32) ^ counter.words[1] ^ key_low,
          (guint32) second,
          (guint32) (first >> 32) ^ counter.words[3] ^ key_high,
          (guint32) first,
      } };
      key_low += 0x9E3779B9;
      key_high += 0xBB67AE85;
    }

  return counter;
}
