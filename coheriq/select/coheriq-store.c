/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-machine-private.h"
#include "coheriq-store-private.h"
#include "coheriq/core/coheriq-description-private.h"
#include "coheriq/core/coheriq-engine-info-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define FORMAT "coheriq-passport"
#define FORMAT_VERSION 1
#define MAX_FILE_BYTES (16 << 20)

#define FIRST_RETRY_SECONDS 60
#define LAST_RETRY_SECONDS 86400

/* What this process measured and could not write, by domain, as text. Guarded by the lock. */
static GHashTable *unwritten;

static char *
get_folder (void)
{
  const char *cache = coheriq_getenv ("XDG_CACHE_HOME");
  const char *home = coheriq_getenv ("HOME");

  if (cache != NULL && g_path_is_absolute (cache))
    return g_build_filename (cache, "coheriq", NULL);
  if (home != NULL && g_path_is_absolute (home))
    return g_build_filename (home, ".cache", "coheriq", NULL);

  return NULL;
}

/* A domain with no library and no description is whatever its own helper finds, and each of
 * Python's virtual environments may have another build of it. Returns the folder of that helper, or
 * "". */
static char *
get_environment (const CoheriqDomainRecord *domain)
{
  g_auto (GStrv) helper = coheriq_get_helper (domain->name);
  g_autoptr (CoheriqDescription) description = NULL;
  g_autofree char *library = NULL;
  g_autofree char *program = NULL;

  if (helper == NULL || (library = coheriq_find_domain_library (domain)) != NULL ||
      (description = coheriq_description_find (domain->name, NULL)) != NULL)
    return g_strdup ("");

  program = g_find_program_in_path (helper[0]);
  return program != NULL ? g_canonicalize_filename ("..", program) : g_strdup ("");
}

/* Each machine, installation and version of the format has a file of its own, so that none of them
 * keeps replacing the figures of another. */
static char *
get_path (const CoheriqDomainRecord *record, JsonObject *machine)
{
  const char *domain = record->name;
  g_autofree char *environment = get_environment (record);
  g_autofree char *folder = get_folder ();
  g_autofree char *facts = coheriq_json_to_text (machine, FALSE);
  g_autofree char *all =
      g_strconcat (facts, coheriq_get_libdir (), "\n", environment, "\n", domain, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, all, -1);
  g_autofree char *label =
      g_strcanon (g_strndup (domain, 40), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');

  return folder != NULL ? g_strdup_printf ("%s/passport-%d-%s-%.16s.json", folder, FORMAT_VERSION,
                                           label, digest)
                        : NULL;
}

CoheriqStore *
coheriq_store_open (CoheriqSearch *search)
{
  CoheriqStore *self = g_new0 (CoheriqStore, 1);

  /* A binding sets the helper as it lists its engines. */
  coheriq_search_get_catalog (search);

  self->search = search;
  self->build = coheriq_build_new (search);
  self->machine = coheriq_machine_describe ();
  self->path = get_path (search->domain, self->machine);
  coheriq_store_read (self);

  return self;
}

void
coheriq_store_free (CoheriqStore *self)
{
  coheriq_build_free (self->build);
  json_object_unref (self->machine);
  json_object_unref (self->root);
  g_free (self->path);
  g_free (self);
}

static char *
read_text (CoheriqStore *self, gsize *length)
{
  char *text;
  GStatBuf status;

  coheriq_lock ();
  text =
      g_strdup (unwritten != NULL ? g_hash_table_lookup (unwritten, self->search->domain) : NULL);
  coheriq_unlock ();

  if (text != NULL)
    *length = strlen (text);
  else if (self->path != NULL && g_stat (self->path, &status) == 0 && S_ISREG (status.st_mode) &&
           status.st_size <= MAX_FILE_BYTES)
    g_file_get_contents (self->path, &text, length, NULL);

  return text;
}

static gboolean
is_ours (CoheriqStore *self, JsonObject *root)
{
  JsonObject *machine = coheriq_json_get_object (root, "machine");
  g_autoptr (GList) facts = json_object_get_members (self->machine);

  for (GList *link = facts; link != NULL; link = link->next)
    if (machine == NULL || !json_object_has_member (machine, link->data) ||
        !json_node_equal (json_object_get_member (machine, link->data),
                          json_object_get_member (self->machine, link->data)))
      return FALSE;

  return coheriq_json_has_string (root, "format", FORMAT) &&
         coheriq_json_get_count (root, "version") == FORMAT_VERSION &&
         coheriq_json_has_string (root, "domain", self->search->domain->name) &&
         coheriq_json_get_object (root, "engines") != NULL;
}

/* Anything but a whole passport of this machine gives an empty one. */
void
coheriq_store_read (CoheriqStore *self)
{
  gsize length = 0;
  g_autofree char *text = read_text (self, &length);

  g_clear_pointer (&self->root, json_object_unref);
  self->root = coheriq_json_parse (text, length);

  if (!is_ours (self, self->root))
    {
      if (text != NULL)
        g_debug ("Ignoring %s, which is damaged or foreign", self->path);

      g_clear_pointer (&self->root, json_object_unref);
      self->root = json_object_new ();
      coheriq_json_set_string (self->root, "format", FORMAT);
      coheriq_json_set_count (self->root, "version", FORMAT_VERSION);
      coheriq_json_set_string (self->root, "domain", self->search->domain->name);
      json_object_set_object_member (self->root, "machine", json_object_ref (self->machine));
      json_object_set_object_member (self->root, "engines", json_object_new ());
    }

  self->entries = coheriq_json_get_object (self->root, "engines");
}

static gboolean
write_text (const char *path, const char *text, GError **error)
{
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;

  if (folder != NULL && g_mkdir_with_parents (folder, 0700) == 0)
    return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);

  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                       folder != NULL ? g_strerror (errno) : _ ("There is no home folder"));
  return FALSE;
}

/* If it cannot be written, it is kept for this process. */
void
coheriq_store_write (CoheriqStore *self)
{
  g_autofree char *text = coheriq_json_to_text (self->root, TRUE);
  g_autoptr (GError) error = NULL;

  if (!write_text (self->path, text, &error))
    g_message (_ ("Cannot save the passport of “%s”, so the next start measures again. Set "
                  "XDG_CACHE_HOME to a writable folder: %s"),
               self->search->domain->name, error->message);

  coheriq_lock ();
  if (unwritten == NULL)
    unwritten = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_hash_table_insert (unwritten, self->search->domain,
                       error != NULL ? g_steal_pointer (&text) : NULL);
  coheriq_unlock ();
}

/* Returns the names of the engines that are probed without being named, the reference first. */
GPtrArray *
coheriq_store_list_automatic (CoheriqStore *self)
{
  const GPtrArray *infos = coheriq_search_get_catalog (self->search)->infos;
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < infos->len; i++)
    {
      const CoheriqEngineInfo *info = infos->pdata[i];

      if (i == 0 || (info->problem == NULL && coheriq_build_allows_auto (self->build, info->name)))
        g_ptr_array_add (names, info->name);
    }

  return names;
}

static gboolean
is_whole (JsonObject *entry)
{
  g_autoptr (GPtrArray) circuits = coheriq_json_get_objects (entry, "circuits");

  for (guint i = 0; i < circuits->len; i++)
    {
      const char *status = coheriq_json_get_string (circuits->pdata[i], "status", NULL);
      g_autoptr (GPtrArray) rows = coheriq_json_get_objects (circuits->pdata[i], "rows");

      if (status == NULL ||
          (g_str_equal (status, "ok") && !json_object_has_member (circuits->pdata[i], "rows")))
        return FALSE;

      for (guint j = 0; j < rows->len; j++)
        if (coheriq_json_get_string (rows->pdata[j], "class", NULL) == NULL ||
            coheriq_json_get_number (rows->pdata[j], "ms") == 0)
          return FALSE;
    }

  return circuits->len > 0;
}

/* Returns the entry of @engine, if it is whole and was measured on this very build. */
JsonObject *
coheriq_store_get_entry (CoheriqStore *self, const char *engine)
{
  JsonObject *entry = coheriq_json_get_object (self->entries, engine);
  g_autofree char *key = entry != NULL ? coheriq_build_get_key (self->build, engine, entry) : NULL;

  return key != NULL && coheriq_json_has_string (entry, "key", key) && is_whole (entry) ? entry
                                                                                        : NULL;
}

static guint64
get_now (void)
{
  return (guint64) g_get_real_time () / G_USEC_PER_SEC;
}

/* Tells whether @engine needs measuring. */
gboolean
coheriq_store_is_due (CoheriqStore *self, const char *engine)
{
  JsonObject *entry = coheriq_store_get_entry (self, engine);
  guint64 measured = coheriq_json_get_count (entry, "measured");
  guint64 wait = coheriq_json_get_count (entry, "retry_after");

  return entry == NULL || (wait != 0 && (get_now () < measured || get_now () - measured >= wait));
}

/* What stops an engine may lie outside all that its key covers, so only a wrong answer and noise
 * are final. The waits grow, so that an engine with no hardware costs next to nothing. */
static guint64
get_retry_seconds (JsonObject *found, guint64 last_wait)
{
  g_autoptr (GPtrArray) circuits = coheriq_json_get_objects (found, "circuits");
  guint64 wait = 0;

  for (guint i = 0; i < circuits->len; i++)
    {
      const char *status = coheriq_json_get_string (circuits->pdata[i], "status", "");

      if (g_str_equal (status, "unavailable"))
        return CLAMP (MIN (last_wait, LAST_RETRY_SECONDS) * 4, FIRST_RETRY_SECONDS,
                      LAST_RETRY_SECONDS);

      if (!g_strv_contains ((const char *[]){ "ok", "wrong", "noisy", NULL }, status))
        wait = LAST_RETRY_SECONDS;
    }

  return wait;
}

/* Records what was @found of @engine, among whatever else its entry holds. */
void
coheriq_store_set_entry (CoheriqStore *self, const char *engine, JsonObject *found)
{
  g_autofree char *key = coheriq_build_get_key (self->build, engine, found);
  JsonObject *entry = coheriq_json_get_object (self->entries, engine);
  guint64 last_wait = coheriq_json_has_string (entry, "key", key)
                          ? coheriq_json_get_count (entry, "retry_after")
                          : 0;

  if (entry == NULL)
    {
      entry = json_object_new ();
      json_object_set_object_member (self->entries, engine, entry);
    }

  coheriq_json_set_string (entry, "key", key);
  coheriq_json_set_count (entry, "measured", get_now ());
  coheriq_json_set_count (entry, "retry_after", get_retry_seconds (found, last_wait));
  coheriq_json_copy (entry, found, "panel", "automatic", "composed", "lineage", "files", "circuits",
                     NULL);
}
