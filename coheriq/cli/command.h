/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

#define EXIT_USAGE 2

typedef struct
{
  const char *name;
  int (*run) (int argc, char **argv);
  /* All NULL for a subcommand that is not for people. */
  const char *arguments;
  const char *summary;
  const char *examples;
} Subcommand;

/* Runs the coheriq command with its whole command line, and returns its exit status. */
int command_main (int argc, char **argv);

/* Each subcommand gets the arguments from its own name on. */
int command_compare (int argc, char **argv);
int command_helper (int argc, char **argv);
int command_inspect (int argc, char **argv);
int command_list (int argc, char **argv);
int command_new (int argc, char **argv);
int command_probe (int argc, char **argv);
int command_record (int argc, char **argv);
int command_run (int argc, char **argv);
int command_verify (int argc, char **argv);

int command_start (const Subcommand *chosen, int argc, char **argv);

gboolean command_parse (
    int *argc, char ***argv, const GOptionEntry *entries, int min_arguments, int max_arguments);

int command_fail (const GError *error);

int command_fail_usage (const char *format, ...) G_GNUC_PRINTF (1, 2);
