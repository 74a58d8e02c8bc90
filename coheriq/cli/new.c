/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/core/coheriq-names-private.h"
#include "command.h"
#include "new-template.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* The candidate of a new domain. An engine for a domain that still has it overrides it. */
#define SAMPLE_CANDIDATE "sum_of_squares"

typedef struct
{
  gboolean is_python;
  const char *sets[3];
  GHashTable *values;
} Project;

static void
take (Project *project, const char *key, char *value)
{
  g_hash_table_insert (project->values, (gpointer) key, value);
}

static void
take_flag (Project *project, const char *key, gboolean is_set)
{
  if (is_set)
    take (project, key, g_strdup (""));
}

/* Sets @key, and @key's forms for a macro and a type, which it names with @upper and @camel. */
static void
take_identifier (Project *project, const char *key, const char *upper, const char *camel, char *id)
{
  take (project, key, id);
  take (project, upper, g_ascii_strup (id, -1));
  take (project, camel, template_make_camel_case (id));
}

static void
describe_domain (Project *project, const char *domain)
{
  take (project, "domain", g_strdup (domain));
  take (project, "domain_file", coheriq_name_to_file_name (domain));
  take_identifier (project, "domain_id", "DOMAIN_ID", "DomainId",
                   template_make_identifier (domain));
}

static gboolean
plan_domain (Project *project, const char *domain, GError **error)
{
  g_auto (GStrv) known = coheriq_known_domains ();

  if (!coheriq_name_check_unreserved (domain, COHERIQ_ERROR_DOMAIN, error))
    return FALSE;

  if (g_strv_contains ((const char *const *) known, domain))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("A domain “%s” is already installed. Choose another name"), domain);
      return FALSE;
    }

  describe_domain (project, domain);
  take_identifier (project, "id", "ID", "Id", template_make_identifier (domain));
  project->sets[0] = project->is_python ? "domain-python" : "domain-c";
  return TRUE;
}

/* Picks the templates that suit the domain whose reference is @reference. */
static gboolean
choose_engine_sets (Project *project, CoheriqDomain *reference, GError **error)
{
  const char *domain = coheriq_domain_get_domain_name (reference);
  const char *type_name = G_OBJECT_TYPE_NAME (reference);
  const char *suffix = g_strrstr (type_name, "Domain");
  g_auto (GStrv) candidates = coheriq_domain_list_candidates (reference);
  g_autofree char *usual_type_name =
      g_strconcat (g_hash_table_lookup (project->values, "DomainId"), "Domain", NULL);
  gboolean is_kernels = g_str_equal (type_name, "CoheriqKernelsDomain");
  gboolean has_sample = g_strv_contains ((const char *const *) candidates, SAMPLE_CANDIDATE);
  gboolean is_typed;
  GTypeQuery type;

  g_type_query (G_OBJECT_TYPE (reference), &type);
  is_typed = type.class_size > sizeof (CoheriqDomainClass);
  has_sample &= !is_typed || g_str_equal (type_name, usual_type_name);

  if (!is_typed && !project->is_python)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("The candidates of domain “%s” are not C functions. Use --language python"),
                   domain);
      return FALSE;
    }

  take (project, "type_name", g_strdup (type_name));
  take (project, "namespace",
        g_strndup (type_name, suffix != NULL ? (gsize) (suffix - type_name) : strlen (type_name)));
  take_flag (project, "has_sample", has_sample);
  take_flag (project, "has_workloads", is_kernels || has_sample);
  if (is_kernels)
    take (project, "package", g_strdup ("coheriq-kernels-1"));
  else if (has_sample)
    take (project, "package",
          g_strconcat (g_hash_table_lookup (project->values, "domain_id"), "-1", NULL));

  project->sets[0] = project->is_python ? "engine-python" : "engine-c";
  if (is_kernels)
    project->sets[1] = project->is_python ? "engine-python-kernels" : "engine-c-kernels";
  else if (project->is_python)
    project->sets[1] = is_typed ? "engine-python-typed" : "engine-python-named";
  else
    project->sets[1] = has_sample ? "engine-c-sample" : "engine-c-other";

  return TRUE;
}

/* An entry point's name and group cannot hold every character. */
static gboolean
suits_entry_point (const char *name)
{
  return name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] == '\0';
}

static gboolean
plan_engine (Project *project, const char *domain, const char *engine, GError **error)
{
  g_autoptr (CoheriqEngine) reference = NULL;
  g_auto (GStrv) installed = NULL;
  g_autofree char *both = NULL;
  const char *version;
  const char *id;

  if (!coheriq_name_check_unreserved (engine, COHERIQ_ERROR_ENGINE, error))
    return FALSE;

  output_divert ();
  reference = coheriq_inspect_engine (domain, COHERIQ_REFERENCE, error);
  if (reference != NULL)
    installed = coheriq_available_engines (domain, error);
  output_restore ();
  if (installed == NULL)
    return FALSE;

  if (g_strv_contains ((const char *const *) installed, engine))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("Domain “%s” already has an engine “%s”. Choose another name"), domain,
                   engine);
      return FALSE;
    }

  both = g_strconcat (domain, " ", engine, NULL);
  describe_domain (project, domain);
  take (project, "engine", g_strdup (engine));
  take_flag (project, "has_entry_point", suits_entry_point (domain) && suits_entry_point (engine));
  take_identifier (project, "id", "ID", "Id", template_make_identifier (both));

  /* libpeas adds no second "lib" to a module's name. */
  id = g_hash_table_lookup (project->values, "id");
  take (project, "library", g_strconcat (g_str_has_prefix (id, "lib") ? "" : "lib", id, NULL));

  version = coheriq_domain_get_domain_version (COHERIQ_DOMAIN (reference));
  if (version != NULL)
    {
      const char *minor = strchr (version, '.') + 1;

      take (project, "version",
            g_strndup (version, minor - version + strspn (minor, G_CSET_DIGITS)));
    }

  return choose_engine_sets (project, COHERIQ_DOMAIN (reference), error);
}

int
command_new (int argc, char **argv)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autofree char *language = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *shown = NULL;
  g_autoptr (GError) error = NULL;
  Project project = { .values = values };
  const GOptionEntry entries[] = {
    { "language", 0, 0, G_OPTION_ARG_STRING, &language,
      N_ ("Write it in c (the default) or python"), N_ ("LANGUAGE") },
    { "folder", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_ ("Where to write it; new or empty"),
      N_ ("FOLDER") },
    G_OPTION_ENTRY_NULL,
  };
  gboolean is_engine;

  if (!command_parse (&argc, &argv, entries, 2, 3))
    return EXIT_USAGE;

  is_engine = g_str_equal (argv[1], "engine");
  if (!is_engine && !g_str_equal (argv[1], "domain"))
    return command_fail_usage ("new", _ ("It writes a “domain” or an “engine”, not “%s”"), argv[1]);
  if (is_engine && argc < 4)
    return command_fail_usage ("new", _ ("An argument is missing"));
  if (!is_engine && argc > 3)
    return command_fail_usage ("new", _ ("Unexpected argument “%s”"), argv[3]);

  project.is_python = language != NULL && g_ascii_strcasecmp (language, "python") == 0;
  if (language != NULL && !project.is_python && g_ascii_strcasecmp (language, "c") != 0)
    return command_fail_usage ("new", _ ("The language is “c” or “python”, not “%s”"), language);

  if (is_engine ? !plan_engine (&project, argv[2], argv[3], &error)
                : !plan_domain (&project, argv[2], &error))
    return command_fail (error);

  if (folder == NULL)
    folder = g_strdelimit (g_strdup (g_hash_table_lookup (values, "id")), "_", '-');

  if (!template_write (project.sets, values, folder, &error))
    return command_fail (error);

  shown = g_filename_display_name (folder);
  output_line (_ ("Wrote “%s”. Its README.md says how to test and install it."), shown);
  return EXIT_SUCCESS;
}
