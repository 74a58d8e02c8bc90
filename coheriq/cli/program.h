/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The user's program, for the subcommands that take one after “--”. */

#pragma once

#include <glib.h>

char **program_take (int *argc, char **argv);

char *program_split_choice (const char *choice, const char *const *known, const char **engine);

int program_fail_to_run (const char *name, const char *reason);

void program_hold_signals (void);

void program_release_signals (void);

gboolean program_run (char **program, GStrv environment, GPid *pid, int *status);

int program_pass_on_status (int status);
