/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-activation.h"

/* What gives `auto` its meaning. One request has one state, from `begin` to `end`. */
typedef struct
{
  /* The arguments outlast the state. */
  gpointer (*begin) (const char *domain,
                     GCancellable *cancellable,
                     CoheriqProgressFunc progress,
                     gpointer progress_data);

  /* Returns the request that `auto` stands for, which is never `auto` again. */
  char *(*choose) (gpointer state, GError **error);

  /* Says that the choice failed to start. Returns whether choosing again would give another. */
  gboolean (*reconsider) (gpointer state, const GError *cause);

  void (*end) (gpointer state);
} CoheriqChooser;

/* Measured selection calls this as the library is loaded. */
void coheriq_set_chooser (const CoheriqChooser *chooser);
