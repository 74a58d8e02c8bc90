/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-domain.h"

CoheriqKernelsDomain *coheriq_kernels_use (const char *candidate, GError **error);

/* For each slot, its signature and the function through which it is watched. */
extern const CoheriqSlotDetails coheriq_kernels_slot_details[];

const char *coheriq_kernels_get_candidate_name (gsize class_offset);

/* One call's way down a lineage. */
typedef struct
{
  const CoheriqImplementation *current;
  gsize class_offset;
  GError *error;
} CoheriqKernelsWalk;

CoheriqKernelsWalk coheriq_kernels_walk_begin (CoheriqKernelsDomain *self, gsize class_offset);

gboolean coheriq_kernels_walk_hand_on (CoheriqKernelsWalk *walk, GError **error);

/* The one loop. It tries each implementation of @slot from @self on, until one succeeds or fails
 * with an error that does not hand the call on, and gives whether one succeeded. The arguments end
 * with WALK_ERROR. */
#define WALK(self, slot, error, ...)                                                            \
  G_GNUC_EXTENSION ({                                                                           \
    CoheriqKernelsWalk walk_ =                                                                  \
        coheriq_kernels_walk_begin (self, G_STRUCT_OFFSET (CoheriqKernelsDomainClass, slot));   \
    gboolean done_;                                                                             \
    do                                                                                          \
      done_ =                                                                                   \
          ((__typeof__ (((CoheriqKernelsDomainClass *) NULL)->slot)) walk_.current->function) ( \
              (CoheriqKernelsDomain *) walk_.current->engine, __VA_ARGS__);                     \
    while (!done_ && coheriq_kernels_walk_hand_on (&walk_, error));                             \
    done_;                                                                                      \
  })

#define WALK_ERROR (&walk_.error)
