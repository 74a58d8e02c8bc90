/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The measured speed of one kind of command. A command states its work in rough steps, such as
 * multiply-adds or bytes moved, and its pace turns that into time. */

#include <glib.h>

typedef struct
{
  double nanoseconds; /* for a step */
} VulkanPace;

/* Until it is measured, the device is taken to be as slow as the slowest that we know of. */
#define VULKAN_PACE_INIT ((VulkanPace){ 1 })

/* One measurement raises a speed by at most this factor, in case the device's clock jumped. */
#define VULKAN_PACE_MAX_GAIN 16

/* Learns from a command of @work steps that was expected to take the @share of a batch that
 * was expected to take @expected nanoseconds, and took @elapsed.
 *
 * The other commands' times are unknown, so this errs on the slow side: a late batch slows each of
 * them in proportion, and an early one shows only that none took longer than the whole. */
static inline void
vulkan_pace_learn (VulkanPace *self, double work, double share, double expected, double elapsed)
{
  double taken = MIN (share * MAX (expected, elapsed), elapsed);

  self->nanoseconds = MAX (taken / work, self->nanoseconds / VULKAN_PACE_MAX_GAIN);
}
