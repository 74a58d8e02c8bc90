/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program with a run-time domain and two engines of its own, which it verifies. Given an
 * argument, it is its own helper; given "auto", it enables that instead of verifying. */

#include <coheriq/coheriq.h>

#include <locale.h>
#include <stdlib.h>

G_DECLARE_FINAL_TYPE (OwnWorkload, own_workload, OWN, WORKLOAD, CoheriqWorkload)

struct _OwnWorkload
{
  CoheriqWorkload parent_instance;
  double answer;
};

G_DEFINE_FINAL_TYPE (OwnWorkload, own_workload, COHERIQ_TYPE_WORKLOAD)

static gboolean
prepare (CoheriqWorkload *self, guint64 size, guint32 seed, GError **error)
{
  return TRUE;
}

static gboolean
run (CoheriqWorkload *self, GError **error)
{
  CoheriqEngine *owner = coheriq_find_owner ("own", "answer", error);

  OWN_WORKLOAD (self)->answer = g_str_equal (coheriq_engine_get_name (owner), "sloppy") ? 41 : 42;
  return TRUE;
}

static GBytes *
get_result (CoheriqWorkload *self, GError **error)
{
  return g_bytes_new (&OWN_WORKLOAD (self)->answer, sizeof (double));
}

static void
own_workload_class_init (OwnWorkloadClass *klass)
{
  COHERIQ_WORKLOAD_CLASS (klass)->prepare = prepare;
  COHERIQ_WORKLOAD_CLASS (klass)->run = run;
  COHERIQ_WORKLOAD_CLASS (klass)->get_result = get_result;
}

static void
own_workload_init (OwnWorkload *self)
{
  coheriq_workload_set_sizes (COHERIQ_WORKLOAD (self), COHERIQ_PANEL_CHECK, (guint64[]){ 1 }, 1);
}

static void
make_workloads (GListStore *workloads, gpointer user_data)
{
  g_autoptr (OwnWorkload) workload =
      g_object_new (own_workload_get_type (), "class-name", "all", NULL);

  g_list_store_append (workloads, workload);
}

static void
define_engine (const char *name)
{
  g_autoptr (CoheriqEngineBuilder) engine = coheriq_engine_builder_new ("own", name, NULL);

  g_assert_true (coheriq_engine_builder_add_override (engine, "answer", NULL));
  g_assert_true (coheriq_engine_builder_materialize (engine, NULL));
}

static void
verify (const char *engine)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GListModel) checks = coheriq_verify ("own", engine, NULL, NULL, NULL, &error);
  g_autoptr (CoheriqMeasurement) check = NULL;
  g_autofree char *status = NULL;
  g_autofree char *reason = NULL;

  g_assert_no_error (error);
  check = g_list_model_get_item (checks, 0);
  g_object_get (check, "status", &status, "reason", &reason, NULL);
  g_print ("%s %s %s\n", engine, status, reason != NULL ? reason : "");
}

int
main (int argc, char **argv)
{
  g_autoptr (CoheriqDomainBuilder) domain = coheriq_domain_builder_new ("own", NULL, NULL, NULL);

  (void) setlocale (LC_ALL, "");

  g_assert_true (coheriq_domain_builder_add_candidate (domain, "answer", NULL));
  g_assert_true (coheriq_domain_builder_materialize (domain, NULL));
  coheriq_set_workloads ("own", make_workloads, NULL, NULL);
  define_engine ("careful");
  define_engine ("sloppy");

  if (g_getenv ("OWN_EAGER") != NULL)
    coheriq_find_owner ("own", "answer", NULL);

  if (argc > 1 && g_str_equal (argv[1], "helper"))
    return coheriq_run_helper ((const char *const *) argv + 1);

  if (argc > 1)
    coheriq_set_helper (NULL, (const char *[]){ argv[0], "helper", NULL });

  if (g_strcmp0 (argv[1], "auto") == 0)
    return coheriq_enable_engine ("own", COHERIQ_AUTO, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;

  verify ("careful");
  verify ("sloppy");
  return EXIT_SUCCESS;
}
