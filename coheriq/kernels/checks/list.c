/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Spreads the tables out into a check for each kernel, type and case. */

#include "config.h"

#include "check.h"

static const Kernel *const families[] = {
  elementwise_kernels, expression_kernels, operation_kernels, transpose_kernels,
  reduction_kernels,   stencil_kernels,    dense_kernels,     pairs_kernels,
  fourier_kernels,     frame_kernels,      divergent_kernels,
};

const Kernel *
find_kernel (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    for (const Kernel *kernel = families[i]; kernel->name != NULL; kernel++)
      if (g_str_equal (kernel->name, name))
        return kernel;

  g_assert_not_reached ();
}

static void
add_check (GArray *checks, Check check, const char *what, const char *type, const char *name)
{
  g_autofree char *words = g_build_path ("/", what, type, name, NULL);
  /* What takes long has a folder of its own, so that picking a class leaves it out. */
  gboolean is_apart =
      check.samples != NULL && (check.mode == MODE_THREADS || check.samples[0].level >= LEVEL_HUGE);
  g_autofree char *path =
      is_apart ? g_build_path ("/", "/", name, what, type, NULL)
               : g_build_path ("/", "/", check.kernel != NULL ? check.class_name : "", words, NULL);

  g_strlcpy (check.path, path, sizeof check.path);
  g_strlcpy (check.name, g_strdelimit (words, "/", ' '), sizeof check.name);
  g_array_append_val (checks, check);
}

static void
add_scripts (GArray *checks, const char *class_name, const Script *scripts)
{
  for (const Script *script = scripts; script->name != NULL; script++)
    for (Dtype t = FLOAT32; t <= COMPLEX128; t++)
      if ((script->types & 1U << t) != 0 || (script->types == 0 && t == FLOAT32))
        add_check (checks, (Check){ .class_name = class_name, t, script }, class_name,
                   script->types != 0 ? coheriq_kernels_dtype_get_name (t) : "", script->name);
}

static void
add_case (GArray *checks, const Kernel *kernel, Dtype t, Case row, Mode mode)
{
  gboolean has_input = (kernel->flags & KERNEL_NO_INPUT) == 0;

  if (row.samples != NULL && (has_input || (mode != MODE_NON_FINITE && mode != MODE_SCALES)))
    add_check (checks,
               (Check){ .class_name = kernel->class_name, t, NULL, kernel, row.samples, mode },
               kernel->name, has_input ? coheriq_kernels_dtype_get_name (t) : "", row.name);
}

static void
add_kernel (GArray *checks, const Kernel *kernel, Dtype t)
{
  for (const Case *row = kernel->cases; row != NULL && row->name != NULL; row++)
    add_case (checks, kernel, t, *row, MODE_LAYOUTS);
  for (gsize i = 0; i < G_N_ELEMENTS (kernel->more_cases); i++)
    add_case (checks, kernel, t, kernel->more_cases[i], MODE_LAYOUTS);

  add_case (checks, kernel, t, (Case){ "non-finite", kernel->typical }, MODE_NON_FINITE);
  add_case (checks, kernel, t, (Case){ "scales", kernel->typical }, MODE_SCALES);
  add_case (checks, kernel, t, (Case){ "repeated", kernel->typical }, MODE_REPEATED);
  add_case (checks, kernel, t, (Case){ "threads", kernel->busy }, MODE_THREADS);
}

/* Returns an array of Check. Some have no sample in their type. */
GArray *
list_checks (void)
{
  GArray *checks = g_array_new (FALSE, FALSE, sizeof (Check));

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    for (const Kernel *kernel = families[i]; kernel->name != NULL; kernel++)
      for (Dtype t = FLOAT32; t <= COMPLEX128; t++)
        if ((kernel->types & 1U << t) != 0)
          add_kernel (checks, kernel, t);

  /* These call kernels too, so they come last, and a kernel gets the blame for its own faults. */
  add_scripts (checks, "arrays", array_scripts);
  add_scripts (checks, "errors", error_scripts);

  return checks;
}
