/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The thread that initializes MPI for a program that has not, and finalizes it.
 *
 * MPI wants one thread to do both. No thread of the program's will do: the one that enables the
 * engine may end long before the process does, and any may be the one that calls exit (). */

#pragma once

#include <glib.h>

gboolean init_thread_start (GError **error);

/* Does nothing if the program initialized MPI itself. */
void init_thread_finalize (void);
