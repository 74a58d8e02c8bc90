/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine of the sample domain that does what its script says:
 *
 *   map, fold   "FIXED PER_ITEM": it overrides that candidate, at this cost in nanoseconds
 *   act         how it misbehaves, in fold unless the act names another time
 *   needs       a file without which it cannot run
 *   circuits    "NAME:KIND:FACTOR,…", where the factor scales its costs
 *   location    where it keeps data, and `transfer` the cost of moving a byte there
 */

#include "sample.h"
#include "script.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

COHERIQ_DEFINE_ENGINE (actor, SampleDomain, SAMPLE_TYPE_DOMAIN, script_engine)

static const char *act;
static const char *costs[2];
static double factors[8] = { 1 };
static double factor;

static gboolean
is_act (const char *name)
{
  return g_str_equal (act, name);
}

static void
spend (const char *cost, gsize n)
{
  char *rest;
  double fixed = g_ascii_strtod (cost, &rest);

  *(is_act ("queue") && cost == costs[1] ? &sample_queued : &sample_clock) +=
      factor * (fixed + g_ascii_strtod (rest, NULL) * (double) n);
}

static void
note (const char *event)
{
  g_auto (GStrv) variables = g_listenv ();
  g_autofree char *names = g_strjoinv (" ", variables);
  FILE *log = fopen (g_getenv ("SAMPLE_LOG"), "ae");

  g_assert_nonnull (log);
  (void) fprintf (log, "%s\t%s\t%d\t%s\n", script_engine, event, (int) getpid (), names);
  (void) fclose (log);
}

static gboolean
actor_map (SampleDomain *self, const double *x, double *out, gsize n, GError **error)
{
  spend (costs[0], n);
  sample_compute_map (x, out, n);
  return TRUE;
}

static gboolean
actor_fold (SampleDomain *self, const double *x, double *out, gsize n, GError **error)
{
  static gsize last_n;
  gboolean is_repeat = n == last_n;

  last_n = n;
  spend (costs[1], n);
  sample_compute_fold (x, out, n);

  if (*act == '\0')
    return TRUE;

  if (is_act ("wrong") || (is_act ("wrong-if-odd") && n % 2 == 1 && n > 1) ||
      (is_act ("wrong-if-large") && n == 1024) || (is_act ("wrong-again") && is_repeat) ||
      (is_act ("wrong-in-company") && strchr (coheriq_active_engine ("sample", NULL), '+') != NULL))
    out[n - 1] += 0.5;
  else if (is_act ("nan"))
    out[0] = NAN;
  else if (is_act ("round"))
    out[n - 1] *= 1 + 1e-12;
  else if (is_act ("crash"))
    abort ();
  else if (is_act ("killed"))
    (void) raise (SIGKILL);
  else if (is_act ("exit"))
    _Exit (EXIT_SUCCESS);
  else if (is_act ("print"))
    printf ("{\"rubbish\xff\033[31m\n");
  else if (is_act ("scribble"))
    g_assert_cmpint (write (3, "rubbish\n", 8), ==, 8);
  else if (is_act ("grumble") && !is_repeat)
    g_printerr ("A harmless remark\n");
  else if (is_act ("fail"))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "Out of luck");

  while (is_act ("hang") || is_act ("flood"))
    if (is_act ("flood"))
      g_printerr ("%4000s\n", "Still here");
    else
      pause ();

  return !is_act ("fail");
}

static gboolean
actor_check (CoheriqEngine *self, GError **error)
{
  gboolean is_missing =
      !script_is ("needs", "") && !g_file_test (script_get ("needs"), G_FILE_TEST_EXISTS);

  if (!is_missing && !(is_act ("only-in-helper") && g_getenv ("COHERIQ_HELPER") == NULL))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "Its dongle is missing");
  return FALSE;
}

static gboolean
actor_activate (CoheriqEngine *self, GError **error)
{
  g_autoptr (CoheriqCircuit) circuit = coheriq_engine_select_circuit (self, error);

  if (circuit == NULL)
    return FALSE;

  note (g_getenv ("COHERIQ_HELPER") != NULL ? "measured" : "used");
  factor = factors[coheriq_circuit_get_index (circuit)];
  sample_location = script_is ("location", "") ? NULL : script_get ("location");
  sample_transfer_cost = g_ascii_strtod (script_get ("transfer"), NULL);

  if (is_act ("crash-at-exit"))
    (void) atexit (abort);

  return !is_act ("use-auto") || coheriq_probe ("sample", NULL, 0, NULL, NULL, NULL, error) != NULL;
}

static gboolean
actor_find_circuits (CoheriqEngine *self, GListStore *circuits, GError **error)
{
  g_auto (GStrv) items = g_strsplit (script_get ("circuits"), ",", G_N_ELEMENTS (factors));

  for (guint i = 0; items[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (items[i], ":", -1);
      g_autoptr (CoheriqCircuit) circuit =
          coheriq_circuit_new (i, parts[0],
                               g_str_equal (parts[1], "device") ? COHERIQ_CIRCUIT_KIND_DEVICE
                                                                : COHERIQ_CIRCUIT_KIND_SOFTWARE,
                               "driver 1");

      factors[i] = g_ascii_strtod (parts[2], NULL);
      g_list_store_append (circuits, circuit);
    }

  return TRUE;
}

static void
actor_class_init (SampleDomainClass *klass)
{
  COHERIQ_ENGINE_CLASS (klass)->check = actor_check;
  COHERIQ_ENGINE_CLASS (klass)->activate = actor_activate;

  if (!script_is ("circuits", ""))
    COHERIQ_ENGINE_CLASS (klass)->find_circuits = actor_find_circuits;
  if (*costs[0] != '\0')
    klass->map = actor_map;
  if (*costs[1] != '\0')
    klass->fold = actor_fold;
}

static gboolean
plugin_register (GError **error)
{
  script_read ();
  act = script_get ("act");
  costs[0] = script_get ("map");
  costs[1] = script_get ("fold");
  note (g_getenv ("COHERIQ_HELPER") != NULL ? "inspected" : "loaded");

  if (is_act ("crash-on-load"))
    abort ();
  if (is_act ("exclude"))
    coheriq_exclude_from_auto ("sample", script_engine);
  if (!script_is ("watches", ""))
    coheriq_watch_file (script_get ("watches"));

  return actor_register (error);
}

COHERIQ_DEFINE_PLUGIN (plugin)
