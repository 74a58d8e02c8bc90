/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks of the kernels domain, for its workloads and for coheriq-conformance. They use the
 * public functions alone, so they hold whichever engine is active to docs/kernels.md. */

#pragma once

#include "kernel.h"

typedef enum
{
  /* Each sample in each form and layout. */
  MODE_LAYOUTS,
  /* The same with NaN and infinities put in, and with values of other scales. */
  MODE_NON_FINITE,
  MODE_SCALES,
  /* Many calls on the same arrays, with new numbers in them. */
  MODE_REPEATED,
  MODE_THREADS,
} Mode;

/* A check that is no table's row. A list of them ends with no name. */
typedef struct
{
  const char *name;
  gboolean (*run) (Dtype t, GError **error);
  /* 0 if it takes no type. */
  Types types;
} Script;

typedef struct
{
  /* Such as "/fft/rfft/float32/any-length". */
  char path[64];
  /* Such as "rfft float32 any-length". */
  char name[64];
  const char *class_name;
  Dtype dtype;
  /* Either a script, or a kernel and its samples. */
  const Script *script;
  const Kernel *kernel;
  const Sample *samples;
  Mode mode;
} Check;

extern const Script array_scripts[];
extern const Script error_scripts[];

GArray *list_checks (void);
const Kernel *find_kernel (const char *name);

gsize check_get_size (const Check *self, Level level);
void check_run (const Check *self, Level level, Report *report);
