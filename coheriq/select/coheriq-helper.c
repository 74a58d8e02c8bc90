/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The helper process's side of coheriq-protocol-private.h. */

#include "config.h"

#include "coheriq-answer-private.h"
#include "coheriq-coverage-private.h"
#include "coheriq-declarations-private.h"
#include "coheriq-fingerprint-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-probe.h"
#include "coheriq-replay-steps-private.h"
#include "coheriq-timing-private.h"
#include "coheriq/core/coheriq-discovery.h"
#include "coheriq/core/coheriq-domain.h"
#include "coheriq/core/coheriq-error.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static void
report (CoheriqMessage kind, GVariant *message)
{
  /* So that what an engine prints is blamed on the step that printed it. */
  (void) fflush (stdout);

  if (!coheriq_message_write (COHERIQ_REPORT_FD, kind, message))
    _Exit (EXIT_FAILURE);
}

static gboolean
load_domain (const char *domain, const char *const *arguments, GError **error)
{
  g_auto (GStrv) argv = g_strdupv ((GStrv) arguments);
  g_autofree char *module = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *library = NULL;
  g_autofree char *function = NULL;
  const GOptionEntry entries[] = {
    { "module", 0, 0, G_OPTION_ARG_FILENAME, &module },
    { "folder", 0, 0, G_OPTION_ARG_FILENAME, &folder },
    { "library", 0, 0, G_OPTION_ARG_FILENAME, &library },
    { "type-function", 0, 0, G_OPTION_ARG_FILENAME, &function },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  GType (*get_type) (void);

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse_strv (context, &argv, error))
    return FALSE;

  /* Global, so that a description of the domain leads to this copy too. */
  if (library != NULL && dlopen (library, RTLD_NOW | RTLD_GLOBAL) == NULL)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, dlerror ());
      return FALSE;
    }

  get_type = function != NULL ? dlsym (RTLD_DEFAULT, function) : NULL;
  if (get_type != NULL)
    g_type_ensure (get_type ());

  return (module == NULL || coheriq_import_python_module (module, folder, error)) &&
         coheriq_ensure_domain (domain, error);
}

static GListModel *
list_circuits (CoheriqEngine *head, const CoheriqJob *job, GError **error)
{
  g_autoptr (CoheriqCircuit) chosen = NULL;
  GListStore *list;

  if (!job->is_composed)
    return coheriq_engine_list_circuits (head, error);

  chosen = coheriq_engine_select_circuit (head, error);
  if (chosen == NULL)
    return NULL;

  list = g_list_store_new (COHERIQ_TYPE_CIRCUIT);
  g_list_store_append (list, chosen);
  return G_LIST_MODEL (list);
}

/* A recorded program's engines may be known to its own interpreter alone. Returns an `a(sb)`. */
static GVariant *
list_engines (const CoheriqJob *job)
{
  GVariantBuilder engines = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(sb)");
  g_autoptr (CoheriqInventory) inventory =
      job->calls != NULL ? coheriq_inventory_new (job->domain, NULL) : NULL;

  for (guint i = 0; inventory != NULL && i < inventory->engines->len; i++)
    {
      const char *name = coheriq_engine_info_get_name (inventory->engines->pdata[i]);

      g_variant_builder_add (&engines, "(sb)", name,
                             coheriq_inventory_is_usable (inventory, name) &&
                                 coheriq_inventory_allows_auto (inventory, name));
    }

  return g_variant_builder_end (&engines);
}

static gboolean
inspect_engine (const CoheriqJob *job, GError **error)
{
  g_autoptr (CoheriqEngine) head = coheriq_inspect_engine (job->domain, job->request, error);
  g_auto (GVariantBuilder) names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);
  g_auto (GVariantBuilder) found = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(usums)");
  g_autoptr (GListModel) circuits = NULL;
  g_autoptr (GList) lineage = NULL;
  g_auto (GStrv) overrides = NULL;
  gboolean has_container = FALSE;
  gboolean is_automatic = TRUE;

  if (head == NULL)
    return FALSE;

  lineage = coheriq_engine_get_lineage (head);
  for (GList *link = lineage; link != NULL; link = link->next)
    {
      g_variant_builder_add (&names, "s", coheriq_engine_get_name (link->data));
      is_automatic &= coheriq_allows_auto (job->domain, coheriq_engine_get_info (link->data));
    }

  overrides = coheriq_list_overrides (head);
  for (GStrv name = overrides; *name != NULL; name++)
    has_container |= coheriq_domain_is_container (COHERIQ_DOMAIN (head), *name);

  circuits = list_circuits (head, job, error);
  for (guint i = 0; circuits != NULL && i < g_list_model_get_n_items (circuits); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (circuits, i);

      g_variant_builder_add (&found, "(usums)", coheriq_circuit_get_index (circuit),
                             coheriq_circuit_get_name (circuit), coheriq_circuit_get_kind (circuit),
                             coheriq_circuit_get_driver (circuit));
    }

  report (COHERIQ_MESSAGE_INSPECTION,
          g_variant_new ("(as^asa(usums)bbb@a(sb))", &names, overrides, &found, has_container,
                         is_automatic,
                         coheriq_engine_info_has_plugin_file (coheriq_engine_get_info (head)),
                         list_engines (job)));
  return circuits != NULL;
}

/* Returns how many of the sizes of @panel the @job runs. The first size of a timed panel is the
 * typical one, and verifying needs no other of the full one. */
static guint
count_sizes (const CoheriqJob *job, CoheriqWorkload *workload, CoheriqPanel panel)
{
  const CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (workload);
  gboolean is_timed = panel == COHERIQ_PANEL_QUICK || panel == COHERIQ_PANEL_FULL;
  guint n = priv->sizes[panel]->len;

  if (job->classes->len > 0 && !coheriq_set_has (job->classes, priv->class_name) &&
      !g_str_equal (priv->class_name, COHERIQ_TRANSFER))
    return 0;
  if (job->task == COHERIQ_TASK_EXPECT && coheriq_workload_checks_itself (workload) &&
      !(is_timed && job->is_timed))
    return 0;

  if (job->depth == COHERIQ_DEPTH_QUICK && panel == COHERIQ_PANEL_THOROUGH)
    return 0;
  if (job->depth == COHERIQ_DEPTH_QUICK && panel == COHERIQ_PANEL_FULL)
    return priv->sizes[COHERIQ_PANEL_QUICK]->len == 0 ? MIN (n, 1) : 0;

  return job->depth == COHERIQ_DEPTH_VERIFY && panel == COHERIQ_PANEL_FULL ? MIN (n, 1) : n;
}

/* Each step has a reference to its workload. */
static gboolean
plan (const CoheriqJob *job, GArray *steps, GError **error)
{
  g_autoptr (GPtrArray) workloads = coheriq_make_workloads (job->domain);
  g_autoptr (GHashTable) timed_classes = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean has_sizes = FALSE;

  for (guint i = 0; i < workloads->len; i++)
    {
      CoheriqWorkload *workload = workloads->pdata[i];
      const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);
      const CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (workload);

      if (priv->class_name == NULL || *priv->class_name == '\0' || klass->prepare == NULL ||
          klass->run == NULL || (coheriq_workload_checks_itself (workload) && klass->judge == NULL))
        {
          g_set_error (
              error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
              _ ("A workload needs a class name, the functions prepare and run, and one of "
                 "get_tree, get_result and judge"));
          return FALSE;
        }

      if (priv->sizes[COHERIQ_PANEL_QUICK]->len + priv->sizes[COHERIQ_PANEL_FULL]->len > 0 &&
          !g_hash_table_add (timed_classes, priv->class_name))
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                       _ ("Class “%s” has two workloads with timed sizes, and may have one"),
                       priv->class_name);
          return FALSE;
        }

      for (CoheriqPanel panel = 0; panel < COHERIQ_N_PANELS; panel++)
        {
          has_sizes |= priv->sizes[panel]->len > 0;

          for (guint j = 0; j < count_sizes (job, workload, panel); j++)
            {
              CoheriqStep step = { g_object_ref (workload),
                                   g_array_index (priv->sizes[panel], guint64, j), panel, j == 0 };

              g_array_append_val (steps, step);
            }
        }
    }

  if (!has_sizes)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The domain supplies no workloads with sizes to a helper process"));

  return has_sizes;
}

static void
step_clear (gpointer data)
{
  g_clear_object (&((CoheriqStep *) data)->workload);
  g_clear_error (&((CoheriqStep *) data)->refusal);
}

/* A job that replays calls has its @steps already. */
static gboolean
run_workloads (const CoheriqJob *job, GArray *steps, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (COHERIQ_RESULTS_FD, FALSE, NULL);
  gboolean wants_every_miss =
      job->calls != NULL || (job->task == COHERIQ_TASK_CHECK && job->depth == COHERIQ_DEPTH_VERIFY);
  CoheriqResults results = { file };

  coheriq_coverage_attach (coheriq_settle_domain (job->domain, NULL));
  if (job->calls == NULL && !plan (job, steps, error))
    return FALSE;

  for (guint i = 0; i < steps->len; i++)
    {
      CoheriqStep *step = &g_array_index (steps, CoheriqStep, i);
      const CoheriqWorkloadPrivate *priv =
          step->workload != NULL ? coheriq_workload_get_private (step->workload) : NULL;
      g_autoptr (CoheriqMeasurement) row = coheriq_measurement_new (NULL);

      row->class_name = g_intern_string (priv != NULL ? priv->class_name : step->candidate);
      row->workload = g_intern_string (priv != NULL ? priv->name : NULL);
      row->call = step->replayed != NULL ? step->replayed->call : 0;
      row->size = step->size;
      report (COHERIQ_MESSAGE_START,
              g_variant_new ("(uu@r)", i, steps->len, coheriq_measurement_to_variant (row)));

      if (step->workload != NULL)
        coheriq_step_run (step, job, &results, row);
      else
        coheriq_measurement_set_status (row, COHERIQ_STATUS_UNCHECKED, step->refusal->message);
      report (COHERIQ_MESSAGE_ROW, coheriq_measurement_to_variant (row));

      /* A workload goes with its last step, and its data with it. */
      step_clear (step);
      if (row->status != COHERIQ_STATUS_OK && row->status != COHERIQ_STATUS_UNCHECKED &&
          !wants_every_miss)
        break;
    }

  return TRUE;
}

/* A miss is in its row, and not in the status that this returns. */
static CoheriqStatus
do_job (const CoheriqJob *job, const char *const *argv, double *startup, GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (CoheriqStep));
  gboolean is_inspection = job->task == COHERIQ_TASK_INSPECT;
  double start;

  g_array_set_clear_func (steps, step_clear);
  if (!load_domain (job->domain, argv, error))
    {
      g_prefix_error (error, _ ("A helper process cannot load the domain; it needs a description "
                                "file, or coheriq_set_helper(): "));
      return COHERIQ_STATUS_FAILED;
    }

  if (coheriq_active_engine (job->domain, NULL) != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("The code that defines the domain also uses it, so a helper process cannot "
                      "enable an engine. In a Python script, put that use under "
                      "“if __name__ == \"__main__\":”"));
      return COHERIQ_STATUS_FAILED;
    }

  /* This comes first, so that what the program had imported anyway is no part of the start-up. */
  if (job->calls != NULL && !is_inspection && !coheriq_plan_replay (job, steps, error))
    return COHERIQ_STATUS_FAILED;

  start = coheriq_get_seconds ();
  if (is_inspection ? !inspect_engine (job, error)
                    : !coheriq_coverage_install (job->domain, error) ||
                          !coheriq_enable_engine (job->domain, job->request, error))
    return g_error_matches (*error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND)
               ? COHERIQ_STATUS_MISSING
               : COHERIQ_STATUS_UNAVAILABLE;

  *startup = coheriq_get_seconds () - start;
  return is_inspection || run_workloads (job, steps, error) ? COHERIQ_STATUS_OK
                                                            : COHERIQ_STATUS_FAILED;
}

/* An engine may settle other domains, which limits the engines that can run beside it. */
static GVariant *
list_settled (const CoheriqJob *job)
{
  GVariantBuilder engines = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a{ss}");
  g_auto (GStrv) domains = job->calls != NULL ? coheriq_known_domains () : NULL;

  for (GStrv name = domains; name != NULL && *name != NULL; name++)
    if (coheriq_active_engine (*name, NULL) != NULL)
      g_variant_builder_add (&engines, "{ss}", *name, coheriq_active_engine (*name, NULL));

  return g_variant_builder_end (&engines);
}

static int
add_library (struct dl_phdr_info *info, gsize size, void *paths)
{
  if (strchr (info->dlpi_name, '/') != NULL)
    g_hash_table_add (paths, g_canonicalize_filename (info->dlpi_name, NULL));

  return 0;
}

static GHashTable *
list_libraries (void)
{
  GHashTable *paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  dl_iterate_phdr (add_library, paths);
  return paths;
}

/* Lists what the domain and the engine brought into the process: their code and their drivers. With
 * no @at_start, that is all of it, and the program too. */
static GVariant *
list_files (GHashTable *at_start)
{
  GVariantBuilder files = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_BYTESTRING_ARRAY);
  g_autofree char *program = at_start == NULL ? realpath ("/proc/self/exe", NULL) : NULL;
  g_autoptr (GHashTable) at_end = list_libraries ();
  g_autoptr (GList) paths =
      g_list_concat (g_hash_table_get_keys (at_end), coheriq_get_watched_files ());

  if (program != NULL)
    paths = g_list_prepend (paths, program);

  for (GList *link = paths; link != NULL; link = link->next)
    if (at_start == NULL || !g_hash_table_contains (at_start, link->data))
      g_variant_builder_add (&files, "^ay", link->data);

  return g_variant_builder_end (&files);
}

/* Returns NULL in a process that no probe started. The engine's children get none of the files. */
static GVariant *
read_job (void)
{
  g_autoptr (GMappedFile) file = NULL;
  gsize offset = 0;

  if (g_getenv (COHERIQ_HELPER_VARIABLE) == NULL)
    return NULL;

  for (int fd = COHERIQ_REPORT_FD; fd <= COHERIQ_RECORDING_FD; fd++)
    if (fcntl (fd, F_SETFD, FD_CLOEXEC) != 0 && fd != COHERIQ_RECORDING_FD)
      return NULL;

  file = g_mapped_file_new_from_fd (COHERIQ_JOB_FD, FALSE, NULL);
  return coheriq_message_read (file, &offset, COHERIQ_MESSAGE_JOB);
}

/**
 * coheriq_run_helper:
 * @argv: (array zero-terminated=1) (element-type filename): a name for the program, and then the
 *   options that [func@set_helper] describes
 *
 * Does the work of a helper process: this is `coheriq helper`.
 *
 * A program whose domain or engines lie in its own executable can be its own helper. It gives
 * [func@set_helper] a command line on which it defines them, calls this, and exits.
 *
 * Returns: the status to exit with
 *
 * Since: 1.0
 */
int
coheriq_run_helper (const char *const *argv)
{
  const char *version = g_getenv (COHERIQ_HELPER_VARIABLE);
  g_autoptr (CoheriqMeasurement) verdict = coheriq_measurement_new (NULL);
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();
  g_autoptr (GHashTable) libraries = NULL;
  g_autoptr (GVariant) message = NULL;
  g_autoptr (GError) error = NULL;
  CoheriqJob job = { .classes = classes };
  CoheriqStatus status;
  double startup = 0;

  g_return_val_if_fail (argv != NULL && argv[0] != NULL, EXIT_FAILURE);

  if (version != NULL && !g_str_equal (version, COHERIQ_VERSION))
    {
      g_printerr (_ ("The helper belongs to another version of Coheriq, %s"), COHERIQ_VERSION);
      g_printerr ("\n");
      return 2;
    }

  message = read_job ();
  if (message == NULL)
    {
      g_printerr ("coheriq: %s\n",
                  _ ("Only Coheriq starts its helper. Try “coheriq probe” or “coheriq verify”"));
      return 2;
    }

  /* A domain that is here already may have its code and its engines anywhere in the process. */
  coheriq_job_init (&job, message);
  if (coheriq_get_workloads_func (job.domain, NULL) == NULL)
    libraries = list_libraries ();

  status = do_job (&job, argv, &startup, &error);
  coheriq_measurement_set_status (verdict, status, error != NULL ? error->message : NULL);
  report (COHERIQ_MESSAGE_END,
          g_variant_new ("(@r@aay@asbbd@a{ss})", coheriq_measurement_to_variant (verdict),
                         list_files (libraries), coheriq_coverage_list_unchecked (),
                         coheriq_coverage_is_watched (), coheriq_launch_was_refused (), startup,
                         list_settled (&job)));
  g_clear_pointer (&job.calls, g_array_unref);

  return EXIT_SUCCESS;
}
