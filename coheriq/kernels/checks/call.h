/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A problem's arrays in one layout, and what must hold after a kernel has had them. */

#pragma once

#include "judge.h"
#include "operand.h"

typedef enum
{
  /* The kernel makes it. */
  OUTPUT_NEW,
  OUTPUT_GIVEN,
  OUTPUT_FIRST_INPUT,
  OUTPUT_SECOND_INPUT,
  /* Another array over the memory of the first input. */
  OUTPUT_ALIAS,
} Output;

typedef struct
{
  const char *name;
  Place in[MAX_INPUTS];
  Output output;
  Place out;
} Layout;

typedef struct
{
  Problem *problem;
  const Layout *layout;
  Operand in[MAX_INPUTS];
  Operand out;
  /* The input that the output overwrites, or −1. */
  int written;
  Arguments args;
} Call;

gboolean layout_fits (const Layout *layout, const Problem *p);

gboolean call_init (Call *self, Problem *p, const Layout *layout, GError **error);
gboolean call_refill (Call *self, GError **error);
gboolean call_run (Call *self, GError **error);
void call_inspect (Call *self, Judge *judge);
void call_clear (Call *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Call, call_clear)
