/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Domain description files, through which a name finds a domain that is not in the process yet. */

#include "config.h"

#include "coheriq-description-private.h"
#include "coheriq-domain.h"
#include "coheriq-key-file-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-registry-private.h"
#include "coheriq-search-path-private.h"
#include "coheriq-source-private.h"
#include "coheriq-versions-private.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>

#define GROUP COHERIQ_DOMAIN_GROUP

void
coheriq_description_free (CoheriqDescription *self)
{
  g_free (self->name);
  g_free (self->path);
  g_clear_pointer (&self->keys, g_key_file_unref);
  coheriq_versions_clear (&self->versions);
  g_free (self->library);
  g_free (self->type_function);
  g_free (self->python_module);
  g_free (self);
}

static char *
find_in (const char *root, const char *file_name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s/%s.domain", root, file_name, file_name);

  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

static char *
find_path (const char *name)
{
  g_autofree char *file_name = coheriq_name_to_file_name (name);
  g_auto (GStrv) roots = coheriq_get_search_path (NULL);
  char *path = NULL;

  for (gsize i = 0; roots[i] != NULL && path == NULL; i++)
    path = find_in (roots[i], file_name);

  return path;
}

static gboolean
read_keys (CoheriqDescription *self, GError **error)
{
  GKeyFile *keys = coheriq_key_file_read (self->path, GROUP, error);
  CoheriqVersions *versions = &self->versions;

  self->keys = keys;
  if (keys == NULL ||
      !coheriq_key_file_get_text (keys, GROUP, "Version", &versions->current, error) ||
      !coheriq_key_file_get_text (keys, GROUP, "Oldest-Version", &versions->oldest, error) ||
      !coheriq_key_file_get_text (keys, GROUP, "Library", &self->library, error) ||
      !coheriq_key_file_get_text (keys, GROUP, "Type-Function", &self->type_function, error) ||
      !coheriq_key_file_get_text (keys, GROUP, "Python-Module", &self->python_module, error))
    return FALSE;

  if ((self->type_function == NULL) == (self->python_module == NULL))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("It must have either a Type-Function or a Python-Module key"));
      return FALSE;
    }

  return (versions->current == NULL || coheriq_version_check (versions->current, error)) &&
         (versions->oldest == NULL ||
          coheriq_version_check_oldest (versions->oldest, versions->current, error));
}

static void
set_load_error (const CoheriqDescription *self, const GError *cause, GError **error)
{
  g_autofree char *path = g_filename_display_name (self->path);
  g_autofree char *message = g_utf8_make_valid (cause->message, -1);

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("Cannot load domain “%s” (%s): %s"),
               self->name, path, message);
}

/* Returns NULL, and no error, if there is no description or it cannot be read. */
CoheriqDescription *
coheriq_description_peek (const char *name)
{
  g_autoptr (CoheriqDescription) self = g_new0 (CoheriqDescription, 1);

  self->name = g_strdup (name);
  if (coheriq_name_check_unreserved (name, COHERIQ_ERROR_DOMAIN, NULL))
    self->path = find_path (name);

  return self->path != NULL && read_keys (self, NULL) ? g_steal_pointer (&self) : NULL;
}

CoheriqDescription *
coheriq_description_find (const char *name, GError **error)
{
  g_autoptr (CoheriqDescription) self = g_new0 (CoheriqDescription, 1);
  g_autoptr (GError) cause = NULL;

  if (coheriq_name_check_unreserved (name, COHERIQ_ERROR_DOMAIN, NULL))
    self->path = find_path (name);

  if (self->path == NULL)
    {
      g_auto (GStrv) known = coheriq_list_domain_names ();
      g_autofree char *shown = coheriq_name_for_display (name);
      g_autofree char *offer = coheriq_names_offer ((const char *const *) known, shown);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN_NOT_FOUND,
                   _ ("No domain “%s”. Known: %s"), shown, offer);
      return NULL;
    }

  self->name = g_strdup (name);
  if (!read_keys (self, &cause))
    {
      set_load_error (self, cause, error);
      return NULL;
    }

  return g_steal_pointer (&self);
}

/* A relative Library= is relative to the description's folder. A bare file name that is not there
 * is left to the dynamic loader. */
static char *
locate_library (const char *library, const char *folder)
{
  g_autofree char *nearby = g_build_filename (folder, library, NULL);

  if (g_path_is_absolute (library) ||
      (strchr (library, '/') == NULL && !g_file_test (nearby, G_FILE_TEST_EXISTS)))
    return g_strdup (library);

  return g_steal_pointer (&nearby);
}

/* Uses dlopen () itself, since GModule would look for a bare name in the current folder. */
static gboolean
load_typed (const CoheriqDescription *self, const char *folder, GError **error)
{
  /* The copy that the program itself uses comes first: a second one would clash with it. */
  GType (*get_type) (void) = dlsym (RTLD_DEFAULT, self->type_function);

  if (get_type == NULL && self->library != NULL)
    {
      g_autofree char *path = locate_library (self->library, folder);
      void *library = dlopen (path, RTLD_NOW | RTLD_LOCAL);

      get_type = library != NULL ? dlsym (library, self->type_function) : NULL;
    }

  if (get_type == NULL)
    {
      const char *cause = dlerror ();

      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                           cause != NULL ? cause : self->type_function);
      return FALSE;
    }

  return coheriq_registry_get_typed_domain (get_type (), error) != NULL;
}

static gboolean
run_code (const CoheriqDescription *self, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (self->path);
  CoheriqSource *source;

  if (self->type_function != NULL)
    return load_typed (self, folder, error);

  source = coheriq_source_for_loader ("python3", error);
  return source != NULL && coheriq_source_load_module (source, self->python_module, folder, error);
}

/* Runs the code that defines the domain. On success the domain is in the registry. */
gboolean
coheriq_description_load (const CoheriqDescription *self, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (run_code (self, &cause))
    {
      if (coheriq_registry_has_domain (self->name))
        return TRUE;

      g_set_error (&cause, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Its code defines no domain of that name"));
    }

  set_load_error (self, cause, error);
  return FALSE;
}

/* Returns the sorted names of the domains in the registry, with a description, or of a source. */
GStrv
coheriq_list_domain_names (void)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) roots = coheriq_get_search_path (NULL);

  coheriq_registry_add_domain_names (names);
  coheriq_sources_add_domain_names (names);

  for (gsize i = 0; roots[i] != NULL; i++)
    {
      g_auto (GStrv) entries = coheriq_list_folder (roots[i]);

      for (gsize j = 0; entries[j] != NULL; j++)
        {
          g_autofree char *name = coheriq_name_from_file_name (entries[j]);
          g_autofree char *path = find_in (roots[i], entries[j]);

          if (name != NULL && path != NULL)
            g_hash_table_add (names, g_steal_pointer (&name));
        }
    }

  return coheriq_names_sort (names, NULL);
}
