/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-protocol-private.h"
#include "coheriq-spool-private.h"
#include "coheriq/core/coheriq-error.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <glib/gi18n-lib.h>
#include <sys/auxv.h>

static int was_refused;

/* A helper starts none, or it would wait for the lock that its parent holds. Nor does a setuid
 * program, whose helper would trust the user's variables. */
gboolean
coheriq_check_may_launch (GError **error)
{
  if (g_getenv (COHERIQ_HELPER_VARIABLE) == NULL && getauxval (AT_SECURE) == 0)
    return TRUE;

  g_atomic_int_set (&was_refused, TRUE);
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("A helper process or a setuid program cannot measure engines"));
  return FALSE;
}

/* Tells whether anything in this process wanted to measure, and was not allowed to. */
gboolean
coheriq_launch_was_refused (void)
{
  return g_atomic_int_get (&was_refused);
}

static GStrv
find_command (GError **error)
{
  /* In the build tree, as installed, and in a bundle with one folder of libraries. */
  static const char *const folders[] = { "cli", COHERIQ_BINDIR_FROM_LIBDIR, "../bin" };
  g_autofree char *shown = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *path = g_build_filename (coheriq_get_libdir (), folders[i], "coheriq", NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_strdupv ((char *[]){ path, "helper", NULL });
    }

  shown = g_filename_display_name (coheriq_get_libdir ());
  g_set_error (
      error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
      _ ("Measuring needs the coheriq command, which is not installed with the library in %s"),
      shown);
  return NULL;
}

/* MyLibDomain has my_lib_domain_get_type (), by GObject's convention. */
static char *
guess_type_function (GType type)
{
  const char *type_name = g_type_name (type);
  GString *name = g_string_new (NULL);

  for (const char *c = type_name; *c != '\0'; c++)
    {
      if (c > type_name && g_ascii_isupper (*c) &&
          (!g_ascii_isupper (c[-1]) || g_ascii_islower (c[1])))
        g_string_append_c (name, '_');
      g_string_append_c (name, g_ascii_tolower (*c));
    }

  return g_string_free (g_string_append (name, "_get_type"), FALSE);
}

GStrv
coheriq_launch_get_argv (const CoheriqInventory *inventory, GError **error)
{
  g_auto (GStrv) command = coheriq_get_helper (inventory->domain);
  g_autofree char *library = coheriq_find_domain_library (inventory);
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();

  if (!coheriq_check_may_launch (error))
    return NULL;

  if (command == NULL)
    command = find_command (error);
  if (command == NULL)
    return NULL;

  g_strv_builder_addv (argv, (const char **) command);

  if (library != NULL && !g_strv_contains ((const char *const *) command, "--library"))
    {
      g_autofree char *function = guess_type_function (inventory->type);

      g_strv_builder_add_many (argv, "--library", library, "--type-function", function, NULL);
    }

  return g_strv_builder_end (argv);
}

GStrv
coheriq_launch_get_environment (const CoheriqInventory *inventory, gboolean may_tune)
{
  /* Declining is recorded, and not an error. A helper's calls are no part of a program's trace
   * or recording.
   * GLib's debug messages go to standard output. */
  static const char *const withheld[] = { "COHERIQ_STRICT", "COHERIQ_TRACE_COUNTERS",
                                          COHERIQ_SPOOL_VARIABLE, "G_MESSAGES_DEBUG",
                                          "COHERIQ_TUNE" };
  GStrv environment = coheriq_inventory_get_environment (inventory);

  for (gsize i = 0; i < G_N_ELEMENTS (withheld); i++)
    environment = g_environ_unsetenv (environment, withheld[i]);
  if (may_tune)
    environment = g_environ_setenv (environment, "COHERIQ_TUNE", "1", TRUE);

  return g_environ_setenv (environment, COHERIQ_HELPER_VARIABLE, COHERIQ_VERSION, TRUE);
}
