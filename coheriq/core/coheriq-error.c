/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-error-private.h"

#include <stdio.h>
#include <stdlib.h>

static GQuark quark;

/* Looking a quark up takes a lock of GLib's, which a child that is forked during set-up may find
 * held just when it has to say so. */
__attribute__ ((constructor)) static void
look_up_quark (void)
{
  quark = g_quark_from_static_string ("coheriq-error-quark");
}

/**
 * coheriq_error_quark:
 *
 * Gets the error domain `COHERIQ_ERROR`.
 *
 * Returns: the quark
 *
 * Since: 1.0
 */
GQuark
coheriq_error_quark (void)
{
  return quark;
}

/* Ends the process for a candidate that has no way to report @error. */
void
coheriq_exit_with_error (const GError *error)
{
  /* A program that never set its locale would get “?” from g_printerr () for all but ASCII. */
  char *local = g_locale_from_utf8 (error->message, -1, NULL, NULL, NULL);

  (void) fprintf (stderr, "coheriq: %s\n", local != NULL ? local : error->message);
  g_free (local);

  /* Not an abort, since a mistyped variable is no bug; and not exit (), whose handlers might use
   * the domain, or wait for a thread that does. */
  (void) fflush (NULL);
  _Exit (EXIT_FAILURE);
}
