/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

int
command_helper (int argc, char **argv)
{
  return coheriq_run_helper ((const char *const *) argv);
}
