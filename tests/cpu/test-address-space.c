/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Under any limit on address space, a kernel gives the right result or NO_MEMORY.
 *
 * Usage: test-address-space ENGINE [GTEST-OPTION…]
 *
 * Each kernel has a process of its own. The room that the limit leaves grows from nothing, so that
 * each thing that an engine allocates on first use fails in its turn. Then it shrinks again, for
 * what a warm engine allocates in every call. A hang ends in the alarm. */

#include "calls.h"

#include <sys/resource.h>
#include <unistd.h>

#define N_ELEMENTS ((gsize) 1 << 18)
#define MIN_ROOM ((gsize) 64 << 10)
#define MAX_ROOM ((gsize) 2 << 30)
#define ALARM_SECONDS 300

/* In the process of a test, which GTest starts without our arguments. */
#define ENGINE_VARIABLE "TESTED_ENGINE"

/* Returns whether the call succeeded. */
static gboolean
run_with_room (Call *call, gsize room, gboolean has_output)
{
  g_autoptr (GError) error = NULL;
  struct rlimit before;
  gboolean succeeded;

  call_reset (call, !has_output);
  g_assert_no_errno (getrlimit (RLIMIT_AS, &before));

  g_assert_no_errno (setrlimit (
      RLIMIT_AS,
      &(struct rlimit){ MIN (measure_address_space () + room, before.rlim_max), before.rlim_max }));
  succeeded = call_run (call, &error);
  g_assert_no_errno (setrlimit (RLIMIT_AS, &before));

  if (succeeded)
    call_assert_result (call);
  else
    g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY);

  return succeeded;
}

static void
sweep (const char *name)
{
  g_autoptr (Call) call = NULL;

  alarm (ALARM_SECONDS);
  MUST (coheriq_enable_engine ("kernels", g_getenv (ENGINE_VARIABLE), CHECKED));
  call = call_new (name, N_ELEMENTS);

  for (gsize room = MIN_ROOM, i = 0; room < MAX_ROOM; room += room / 2, i++)
    run_with_room (call, room, i % 2 == 0);

  g_assert_true (run_with_room (call, MAX_ROOM, FALSE));

  for (gsize room = MAX_ROOM / 16; room >= MIN_ROOM; room /= 3)
    run_with_room (call, room, TRUE);

  call_assert_inputs_unchanged (call);
}

static void
test_sweep (gconstpointer name)
{
  if (g_test_subprocess ())
    {
      sweep (name);
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  if (!g_test_subprocess ())
    {
      g_assert_cmpint (argc, ==, 2);
      g_setenv (ENGINE_VARIABLE, argv[1], TRUE);

      /* glibc would otherwise keep what is freed, and hand it out again whatever the limit. */
      g_setenv ("MALLOC_MMAP_THRESHOLD_", "131072", TRUE);
      g_setenv ("MALLOC_PERTURB_", "0", TRUE);
      g_unsetenv ("COHERIQ_STRICT");
    }

  for (const char *const *name = call_list (); *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat ("/address-space/", *name, NULL);

      g_test_add_data_func (path, *name, test_sweep);
    }

  return g_test_run ();
}
