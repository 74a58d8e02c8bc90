/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* The facts that tell this machine, as this process may use it, from others. All are UTF-8. */
typedef struct
{
  char *host;
  char *id;
  char *architecture;
  char *cpu;
  guint cores;
  char *threads;
} CoheriqMachine;

void coheriq_machine_init (CoheriqMachine *self);

void coheriq_machine_clear (CoheriqMachine *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqMachine, coheriq_machine_clear)
