/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The helper process's side of coheriq-protocol-private.h. */

#include "config.h"

#include "coheriq-build-private.h"
#include "coheriq-declarations-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-probe.h"
#include "coheriq-protocol-private.h"
#include "coheriq-trial-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-engine-info-private.h"
#include "coheriq/core/coheriq-source-private.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#define QUICK_BUDGET_SECONDS 0.01
#define FULL_BUDGET_SECONDS 0.06

typedef struct
{
  guint workload;
  guint64 size;
  gboolean is_timed;
  gboolean is_judged;
} Step;

static void
report (const char *event, JsonObject *message)
{
  g_autofree char *line = NULL;

  coheriq_json_set_string (message, "event", event);
  line = coheriq_json_to_text (message, FALSE);

  /* So that what an engine prints is blamed on the step that printed it. */
  (void) fflush (stdout);

  if (!coheriq_write_all (COHERIQ_REPORT_FD, line, strlen (line)))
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

  if (module != NULL)
    {
      CoheriqSource *source = coheriq_source_for_loader ("python3", error);

      if (source == NULL || !coheriq_source_load_module (source, module, folder, error))
        return FALSE;
    }

  return coheriq_load_domain (domain, error) != NULL;
}

static void
add_circuit (JsonArray *circuits, CoheriqCircuit *circuit)
{
  static const char *const kinds[] = { "host", "device", "software" };
  JsonObject *object = json_object_new ();

  coheriq_json_set_count (object, "index", coheriq_circuit_get_index (circuit));
  coheriq_json_set_string (object, "name", coheriq_circuit_get_name (circuit));
  coheriq_json_set_string (object, "kind", kinds[coheriq_circuit_get_kind (circuit)]);
  coheriq_json_set_string (object, "driver", coheriq_circuit_get_driver (circuit));
  json_array_add_object_element (circuits, object);
}

static gboolean
find_circuits (CoheriqEngine *head, JsonObject *job, JsonArray *found, GError **error)
{
  g_autoptr (CoheriqCircuit) chosen = NULL;
  g_autoptr (GListModel) circuits = NULL;

  if (coheriq_json_get_flag (job, "as_written"))
    {
      chosen = coheriq_engine_select_circuit (head, error);
      if (chosen != NULL)
        add_circuit (found, chosen);
      return chosen != NULL;
    }

  circuits = coheriq_engine_list_circuits (head, error);
  for (guint i = 0; circuits != NULL && i < g_list_model_get_n_items (circuits); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (circuits, i);

      add_circuit (found, circuit);
    }

  return circuits != NULL;
}

static gboolean
survey (JsonObject *job, const char *domain, const char *request, GError **error)
{
  g_autoptr (CoheriqEngine) head = coheriq_inspect_engine (domain, request, error);
  g_autoptr (JsonObject) message = json_object_new ();
  JsonArray *names = coheriq_json_set_array (message, "lineage");
  g_autoptr (GList) lineage = NULL;
  gboolean is_automatic = TRUE;
  gboolean found;

  if (head == NULL)
    return FALSE;

  lineage = coheriq_engine_get_lineage (head);
  for (GList *link = lineage; link != NULL; link = link->next)
    {
      json_array_add_string_element (names, coheriq_engine_get_name (link->data));
      is_automatic &=
          coheriq_engine_info_allows_auto (coheriq_engine_get_info (link->data), domain);
    }

  json_object_set_boolean_member (message, "automatic", is_automatic);
  json_object_set_boolean_member (message, "has_plugin",
                                  coheriq_engine_get_info (head)->keys != NULL);
  found = find_circuits (head, job, coheriq_json_set_array (message, "circuits"), error);
  report ("survey", message);

  return found;
}

/* The first size of a timed panel is the typical one. Verifying needs no other of the full one. */
static void
add_steps (GArray *steps, guint index, const CoheriqWorkloadPrivate *facts, JsonObject *job)
{
  guint limits[COHERIQ_N_PANELS] = { G_MAXUINT, G_MAXUINT, G_MAXUINT, 0 };

  if (coheriq_json_has_string (job, "panel", "verify"))
    limits[COHERIQ_PANEL_FULL] = 1;
  else if (coheriq_json_has_string (job, "panel", "quick"))
    limits[COHERIQ_PANEL_FULL] = facts->sizes[COHERIQ_PANEL_QUICK]->len == 0 ? 1 : 0;

  for (int panel = 0; panel < COHERIQ_N_PANELS; panel++)
    for (guint i = 0; i < MIN (facts->sizes[panel]->len, limits[panel]); i++)
      {
        gboolean is_timed = panel != COHERIQ_PANEL_CHECK && coheriq_json_get_flag (job, "timed");
        Step step = { index, g_array_index (facts->sizes[panel], guint64, i), is_timed,
                      is_timed && i == 0 };

        g_array_append_val (steps, step);
      }
}

static gboolean
plan (GPtrArray *workloads, JsonObject *job, GArray *steps, GError **error)
{
  g_autoptr (GHashTable) timed_classes = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < workloads->len; i++)
    {
      const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workloads->pdata[i]);
      const CoheriqWorkloadPrivate *facts = coheriq_workload_get_private (workloads->pdata[i]);

      if (facts->class_name == NULL || *facts->class_name == '\0' || klass->prepare == NULL ||
          klass->run == NULL || klass->get_result == NULL)
        {
          g_set_error (
              error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
              _ ("A workload needs a class name, and the functions prepare, run and get_result"));
          return FALSE;
        }

      if (facts->sizes[COHERIQ_PANEL_QUICK]->len + facts->sizes[COHERIQ_PANEL_FULL]->len > 0 &&
          !g_hash_table_add (timed_classes, facts->class_name))
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                       _ ("Class “%s” has two workloads with timed sizes, and may have one"),
                       facts->class_name);
          return FALSE;
        }

      add_steps (steps, i, facts, job);
    }

  if (steps->len == 0)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The domain supplies no workloads with sizes to a helper process"));

  return steps->len > 0;
}

static GPtrArray *
make_workloads (const char *domain)
{
  g_autoptr (GListStore) store = g_list_store_new (COHERIQ_TYPE_WORKLOAD);
  GPtrArray *workloads = g_ptr_array_new ();
  gpointer user_data;
  CoheriqWorkloadsFunc func = coheriq_get_workloads_func (domain, &user_data);

  if (func != NULL)
    func (store, user_data);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (store)); i++)
    g_ptr_array_add (workloads, g_list_model_get_item (G_LIST_MODEL (store), i));

  return workloads;
}

static gboolean
run_step (CoheriqTrial *trial, CoheriqWorkload *workload, GArray *steps, guint index)
{
  const CoheriqWorkloadPrivate *facts = coheriq_workload_get_private (workload);
  const Step *step = &g_array_index (steps, Step, index);
  g_autoptr (JsonObject) row = json_object_new ();
  gboolean is_ok;

  coheriq_json_set_string (row, "class", facts->class_name);
  coheriq_json_set_string (row, "workload", facts->name);
  coheriq_json_set_count (row, "size", step->size);
  coheriq_json_set_count (row, "step", index);
  coheriq_json_set_count (row, "steps", steps->len);
  report ("start", row);

  is_ok = coheriq_trial_run (trial, workload, step->size, step->is_timed, row);
  if (step->is_judged)
    json_object_set_boolean_member (row, "judged", TRUE);
  report ("row", row);

  return is_ok;
}

static gboolean
run_workloads (JsonObject *job, const char *domain, GError **error)
{
  g_autoptr (GPtrArray) workloads = make_workloads (domain);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  CoheriqTrial trial = {
    .head = coheriq_settle_domain (domain, NULL),
    .is_expecting = coheriq_json_has_string (job, "task", "expect"),
    .budget_seconds =
        coheriq_json_has_string (job, "panel", "full") ? FULL_BUDGET_SECONDS : QUICK_BUDGET_SECONDS,
  };
  gboolean wants_every_miss =
      !trial.is_expecting && coheriq_json_has_string (job, "panel", "verify");
  gboolean is_planned = plan (workloads, job, steps, error);
  gboolean goes_on = is_planned;

  /* Each workload is dropped when its steps are done, and its data with it. */
  for (guint i = 0, step = 0; i < workloads->len; i++)
    {
      g_autoptr (CoheriqWorkload) workload = workloads->pdata[i];

      for (; goes_on && step < steps->len && g_array_index (steps, Step, step).workload == i;
           step++)
        goes_on = run_step (&trial, workload, steps, step) || wants_every_miss;
    }

  return is_planned;
}

/* Returns the status. A miss is in its row, and not here. */
static const char *
do_job (JsonObject *job, const char *const *argv, GError **error)
{
  const char *domain = coheriq_json_get_string (job, "domain", "");
  const char *request = coheriq_json_get_string (job, "request", "");
  gboolean is_survey = coheriq_json_has_string (job, "task", "survey");

  if (!coheriq_json_has_string (job, "version", COHERIQ_VERSION))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_VERSION,
                   _ ("The helper belongs to another version of Coheriq, %s"), COHERIQ_VERSION);
      return "failed";
    }

  if (!load_domain (domain, argv, error))
    {
      g_prefix_error (error, _ ("A helper process cannot load the domain; it needs a description "
                                "file, or coheriq_set_helper(): "));
      return "failed";
    }

  if (coheriq_active_engine (domain, NULL) != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("The code that defines the domain also uses it, so a helper process cannot "
                      "enable an engine. In a Python script, put that use under "
                      "“if __name__ == \"__main__\":”"));
      return "failed";
    }

  if (is_survey ? !survey (job, domain, request, error)
                : !coheriq_enable_engine (domain, request, error))
    return g_error_matches (*error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND) ? "missing"
                                                                                   : "unavailable";

  return is_survey || run_workloads (job, domain, error) ? "ok" : "failed";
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
static void
add_files (JsonArray *files, GHashTable *at_start)
{
  g_autofree char *program = at_start == NULL ? realpath ("/proc/self/exe", NULL) : NULL;
  g_autoptr (GHashTable) at_end = list_libraries ();
  g_autoptr (GList) paths =
      g_list_concat (g_hash_table_get_keys (at_end), coheriq_get_watched_files ());

  if (program != NULL)
    paths = g_list_prepend (paths, program);

  for (GList *link = paths; link != NULL; link = link->next)
    if (at_start == NULL || !g_hash_table_contains (at_start, link->data))
      {
        g_autofree char *escaped = g_uri_escape_string (link->data, "/+", FALSE);

        json_array_add_string_element (files, escaped);
      }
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
  const char *text = g_getenv (COHERIQ_JOB_VARIABLE);
  g_autoptr (JsonObject) job = text != NULL ? coheriq_json_parse (text, strlen (text)) : NULL;
  g_autoptr (GHashTable) libraries = NULL;
  g_autoptr (JsonObject) end = json_object_new ();
  g_autoptr (GError) error = NULL;

  g_return_val_if_fail (argv != NULL && argv[0] != NULL, EXIT_FAILURE);

  if (job == NULL || fcntl (COHERIQ_REPORT_FD, F_SETFD, FD_CLOEXEC) != 0 ||
      fcntl (COHERIQ_RESULTS_FD, F_SETFD, FD_CLOEXEC) != 0)
    {
      g_printerr ("coheriq: %s\n",
                  _ ("Only Coheriq starts its helper. Try “coheriq probe” or “coheriq verify”"));
      return 2;
    }

  /* A domain that is here already may have its code and its engines anywhere in the process. */
  if (coheriq_get_workloads_func (coheriq_json_get_string (job, "domain", ""), NULL) == NULL)
    libraries = list_libraries ();

  coheriq_json_set_string (end, "status", do_job (job, argv, &error));
  coheriq_json_set_string (end, "reason", error != NULL ? error->message : NULL);
  json_object_set_boolean_member (end, "needs_passport", coheriq_launch_was_refused ());
  add_files (coheriq_json_set_array (end, "files"), libraries);
  report ("end", end);

  return EXIT_SUCCESS;
}
