/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-activation.h"
#include "coheriq-loader-private.h"

/* What a user asks for, such as `mpi+vulkan@1`, on its way to becoming a lineage. The caller sets
 * the domain of `search`, and the fields of the first group. */
typedef struct
{
  CoheriqSearch search;

  const char *text;
  /* The variable that the text came from, if any. */
  const char *variable;
  /* For the measuring that `auto` may have to do. */
  GCancellable *cancellable;
  CoheriqProgressFunc progress;
  gpointer progress_data;

  /* After success, the text with `auto` replaced. */
  char *name;
  /* After failure, the part that names no engine, if that is the cause. */
  char *unknown;
  gpointer chooser_state;
} CoheriqRequest;

CoheriqEngine *coheriq_request_instantiate (CoheriqRequest *self, GError **cause);

gboolean coheriq_request_reconsider (CoheriqRequest *self, const GError *cause);

void coheriq_request_explain (CoheriqRequest *self, const GError *cause, GError **error);

void coheriq_request_clear (CoheriqRequest *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqRequest, coheriq_request_clear)
