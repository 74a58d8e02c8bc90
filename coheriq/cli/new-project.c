/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "new-project.h"
#include "new-stubs.h"
#include "new-template.h"
#include "output.h"

#include <glib/gi18n-lib.h>

/* The candidate of a new domain. An engine for a domain that still has it overrides it. */
#define SAMPLE_CANDIDATE "sum_of_squares"
#define C_SAMPLE "gboolean sum_of_squares (guint64 n, double *result, GError **error)"
#define PYTHON_SAMPLE "def sum_of_squares(n: int) -> float"

static void
take (Project *project, const char *key, char *value)
{
  if (value != NULL)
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
  take (project, "domain_file", coheriq_get_folder_name (domain));
  take_identifier (project, "domain_id", "DOMAIN_ID", "DomainId",
                   template_make_identifier (domain));
}

gboolean
project_plan_domain (Project *project, const char *domain, GError **error)
{
  g_auto (GStrv) known = coheriq_known_domains ();

  if (!coheriq_check_name (domain, error))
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

/* Tells whether the domain still has the candidate that `coheriq new domain` gave it. */
static gboolean
has_sample (Project *project, CoheriqDomain *reference, gboolean is_typed)
{
  g_auto (GStrv) candidates = coheriq_domain_list_candidates (reference);
  g_autofree char *usual_type_name =
      g_strconcat (g_hash_table_lookup (project->values, "DomainId"), "Domain", NULL);
  const char *signature;

  if (!g_strv_contains ((const char *const *) candidates, SAMPLE_CANDIDATE) ||
      (is_typed && !g_str_equal (G_OBJECT_TYPE_NAME (reference), usual_type_name)))
    return FALSE;

  signature = coheriq_domain_get_signature (reference, SAMPLE_CANDIDATE);
  return signature == NULL || g_str_equal (signature, is_typed ? C_SAMPLE : PYTHON_SAMPLE);
}

/* Returns a key of the domain's description, if it is safe to write into C as it is. */
static char *
get_key (CoheriqDomain *reference, const char *key)
{
  const char *domain = coheriq_domain_get_domain_name (reference);
  g_autoptr (GListModel) engines = coheriq_list_engines (domain, NULL);
  g_autoptr (CoheriqEngineInfo) info = engines != NULL ? g_list_model_get_item (engines, 0) : NULL;
  g_autofree char *value = info != NULL ? coheriq_engine_info_dup_key (info, key) : NULL;

  if (value == NULL || !g_regex_match_simple ("^[\\w./+-]+\\z", value, 0, 0))
    return NULL;

  return g_steal_pointer (&value);
}

static void
plan_c_code (Project *project, Stubs *stubs)
{
  const char *id = g_hash_table_lookup (project->values, "domain_id");
  char *header = get_key (stubs->domain, "Header");
  char *package = get_key (stubs->domain, "Package");
  char *prefix = get_key (stubs->domain, "Type-Function");

  /* Release 1.0 wrote new domains without these two keys. */
  if (header == NULL && package == NULL && g_hash_table_contains (project->values, "has_sample"))
    {
      header = g_strconcat (id, "-domain.h", NULL);
      package = g_strconcat (id, "-1", NULL);
    }

  if (prefix != NULL && g_str_has_suffix (prefix, "_get_type"))
    prefix[strlen (prefix) - strlen ("_get_type")] = '\0';
  else if (prefix == NULL)
    prefix = g_strconcat (id, "_domain", NULL);
  stubs->prefix = prefix;

  take (project, "prefix", prefix);
  take (project, "header", header);
  take (project, "package", package);
  take_flag (project, "lacks_header", header == NULL);
  take (project, "stubs", stubs_write_c_functions (stubs));
  take (project, "assignments", stubs_write_c_assignments (stubs));
}

/* Picks the templates that suit the domain whose reference is @reference, and writes its stubs. */
static gboolean
plan_code (Project *project, CoheriqDomain *reference, GError **error)
{
  const char *domain = coheriq_domain_get_domain_name (reference);
  const char *type_name = G_OBJECT_TYPE_NAME (reference);
  const char *suffix = g_strrstr (type_name, "Domain");
  gboolean is_kernels = g_str_equal (type_name, "CoheriqKernelsDomain");
  /* An engine rarely wants all the kernels, and one that overrides `create_array` owns arrays. */
  Stubs stubs = { .domain = reference, .is_off = is_kernels };
  gboolean is_typed;
  GTypeQuery type;

  g_type_query (G_OBJECT_TYPE (reference), &type);
  is_typed = type.class_size > sizeof (CoheriqDomainClass);

  if (!is_typed && !project->is_python)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("The candidates of domain “%s” are not C functions. Use --language python"),
                   domain);
      return FALSE;
    }

  if (is_kernels)
    stubs.example = "axpb";
  else if (has_sample (project, reference, is_typed))
    stubs.example = SAMPLE_CANDIDATE;

  take (project, "type_name", g_strdup (type_name));
  take (project, "namespace",
        g_strndup (type_name, suffix != NULL ? (gsize) (suffix - type_name) : strlen (type_name)));
  take_flag (project, "has_sample", !is_kernels && stubs.example != NULL);

  if (!project->is_python)
    {
      project->sets[0] = "engine-c";
      project->sets[1] = is_kernels ? "engine-c-kernels" : "engine-c-typed";
      plan_c_code (project, &stubs);
      if (is_kernels)
        take (project, "package", g_strdup ("coheriq-kernels-1"));
    }
  else if (is_typed)
    {
      project->sets[0] = "engine-python";
      project->sets[1] = is_kernels ? "engine-python-kernels" : "engine-python-typed";
      take (project, "stubs", stubs_write_python_methods (&stubs));
    }
  else
    {
      project->sets[0] = "engine-python";
      project->sets[1] = "engine-python-named";
      take (project, "stubs", stubs_write_python_functions (&stubs));
    }

  return TRUE;
}

/* libpeas adds no second "lib" to a module's name. The library of such a module would have the very
 * name of a Python engine's module, and Python would import it instead. */
static void
name_module (Project *project)
{
  const char *id = g_hash_table_lookup (project->values, "id");
  char *module = g_strconcat (g_str_has_prefix (id, "lib") ? "engine_" : "", id, NULL);

  take (project, "module", module);
  take (project, "library", g_strconcat ("lib", module, NULL));
}

/* An entry point's name and group cannot hold every character. */
static gboolean
suits_entry_point (const char *name)
{
  return name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] == '\0';
}

gboolean
project_plan_engine (Project *project, const char *domain, const char *engine, GError **error)
{
  g_autoptr (CoheriqEngine) reference = NULL;
  g_auto (GStrv) installed = NULL;
  g_auto (GStrv) classes = NULL;
  g_autofree char *both = NULL;
  const char *version;

  if (!coheriq_check_name (engine, error))
    return FALSE;

  output_divert ();
  reference = coheriq_inspect_engine (domain, COHERIQ_REFERENCE, error);
  if (reference != NULL)
    {
      installed = coheriq_available_engines (domain, error);
      classes = coheriq_list_workload_classes (domain, NULL);
    }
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
  take_flag (project, "has_workloads", classes != NULL && classes[0] != NULL);
  take_flag (project, "has_entry_point", suits_entry_point (domain) && suits_entry_point (engine));
  take_identifier (project, "id", "ID", "Id", template_make_identifier (both));
  name_module (project);

  version = coheriq_domain_get_domain_version (COHERIQ_DOMAIN (reference));
  if (version != NULL)
    {
      const char *dot = version + strspn (version, G_CSET_DIGITS);
      const char *minor = *dot == '.' ? dot + 1 : dot;

      take (project, "version",
            g_strndup (version, minor - version + strspn (minor, G_CSET_DIGITS)));
    }

  return plan_code (project, COHERIQ_DOMAIN (reference), error);
}
