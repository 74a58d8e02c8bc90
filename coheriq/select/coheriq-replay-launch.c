/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the command whose helpers can replay a domain. This process need not know the domain: it
 * may exist only in the recorded program's interpreter. */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-replay-launch-private.h"
#include "coheriq/core/coheriq-error.h"

#include <glib/gi18n-lib.h>

/* The plugins that this process is told of come before those that the program was. */
static GStrv
add_variables (GStrv environment, GStrv variables)
{
  for (; variables != NULL && *variables != NULL; variables++)
    {
      g_auto (GStrv) parts = g_strsplit (*variables, "=", 2);
      const char *own = g_strv_length (parts) == 2 && g_str_equal (parts[0], "COHERIQ_PLUGIN_PATH")
                            ? g_environ_getenv (environment, parts[0])
                            : NULL;
      g_autofree char *joined = own != NULL ? g_strconcat (own, ":", parts[1], NULL) : NULL;

      if (g_strv_length (parts) == 2)
        environment = g_environ_setenv (environment, parts[0], joined ? joined : parts[1], TRUE);
    }

  return environment;
}

/* Takes over @argv and @environment. */
static CoheriqOutcome *
try_helper (CoheriqRunner *runner, GStrv argv, GStrv environment, GError **error)
{
  g_autoptr (CoheriqOutcome) outcome = NULL;

  g_strfreev (runner->child.argv);
  g_strfreev (runner->child.environment);
  runner->child.argv = argv;
  runner->child.environment = environment;

  if (argv != NULL)
    outcome = coheriq_runner_run (runner, COHERIQ_TASK_INSPECT, COHERIQ_REFERENCE, FALSE, error);
  if (outcome == NULL || outcome->verdict->status == COHERIQ_STATUS_OK)
    return g_steal_pointer (&outcome);

  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                       outcome->verdict->reason != NULL ? outcome->verdict->reason : "");
  return NULL;
}

static CoheriqOutcome *
try_recorded (CoheriqRunner *runner, const CoheriqRecordedDomain *domain, GError **error)
{
  if (domain->helper != NULL && domain->helper[0] != NULL)
    return try_helper (runner, g_strdupv (domain->helper),
                       add_variables (coheriq_launch_get_environment (runner->inventory, FALSE),
                                      domain->environment),
                       error);

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("The program knew of no way to start a helper process"));
  return NULL;
}

static CoheriqOutcome *
try_own (CoheriqRunner *runner, const CoheriqInventory *inventory, GError **error)
{
  return try_helper (runner, coheriq_launch_get_argv (inventory, error),
                     coheriq_launch_get_environment (inventory, FALSE), error);
}

/* The command's own interpreter, if it embeds one, is seldom the one that the program ran in. */
static gboolean
is_at_home (const CoheriqInventory *inventory)
{
  g_auto (GStrv) helper = coheriq_get_helper (inventory->domain);

  return inventory->type != G_TYPE_INVALID || helper != NULL;
}

/* Sets the runner's command line and environment, and returns the reference's inspection. The
 * program's helper comes first for a recording that @is_fresh. For a file, this process's own does,
 * as it would without the recording. */
CoheriqOutcome *
coheriq_find_replay_helper (CoheriqRunner *runner,
                            const CoheriqRecordedDomain *domain,
                            gboolean is_fresh,
                            GError **error)
{
  g_autoptr (CoheriqInventory) own = is_fresh ? NULL : coheriq_inventory_new (domain->name, NULL);
  gboolean is_own_first = own != NULL && is_at_home (own);
  g_autoptr (GError) cause = NULL;
  CoheriqOutcome *inspection;

  if (is_fresh && domain->folder != NULL && g_file_test (domain->folder, G_FILE_TEST_IS_DIR))
    runner->child.folder = domain->folder;

  inspection = is_own_first ? try_own (runner, own, &cause) : try_recorded (runner, domain, &cause);
  if (inspection == NULL && is_fresh)
    own = coheriq_inventory_new (domain->name, NULL);
  if (inspection == NULL && own != NULL)
    inspection = is_own_first ? try_recorded (runner, domain, NULL) : try_own (runner, own, NULL);

  if (inspection == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return inspection;
}
