/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-entry-json-private.h"
#include "coheriq-machine-private.h"
#include "coheriq-store-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-discovery.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define FORMAT "coheriq-passport"
#define FORMAT_VERSION 1
#define MAX_FILE_BYTES (16 << 20)

#define FIRST_RETRY_SECONDS 60
#define LAST_RETRY_SECONDS 86400

/* What this process measured and could not write, by domain, as text. */
static GHashTable *unwritten;
G_LOCK_DEFINE_STATIC (unwritten);

/* A domain with no library and no description is whatever its own helper finds, and each of
 * Python's virtual environments may have another build of it. Returns the folder of that helper, or
 * "". */
static char *
get_environment (const CoheriqInventory *inventory)
{
  g_auto (GStrv) helper = coheriq_get_helper (inventory->domain);
  g_autofree char *library = coheriq_find_domain_library (inventory);
  g_autofree char *program = NULL;

  if (helper == NULL || library != NULL || inventory->has_description)
    return g_strdup ("");

  program = g_find_program_in_path (helper[0]);
  return program != NULL ? g_canonicalize_filename ("..", program) : g_strdup ("");
}

/* The text ends in a newline. */
static char *
to_text (const json_t *value, size_t flags)
{
  char *dump = json_dumps (value, flags);
  char *text = g_strconcat (dump, "\n", NULL);

  free (dump);
  return text;
}

/* Each machine, installation and version of the format has a file of its own, so that none of them
 * keeps replacing the figures of another. */
static char *
get_path (const CoheriqInventory *inventory, const json_t *machine)
{
  const char *domain = inventory->domain;
  g_autofree char *environment = get_environment (inventory);
  g_autofree char *folder = coheriq_get_cache_folder ();
  g_autofree char *facts = to_text (machine, JSON_COMPACT);
  g_autofree char *all =
      g_strconcat (facts, coheriq_get_libdir (), "\n", environment, "\n", domain, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, all, -1);
  g_autofree char *label =
      g_strcanon (g_strndup (domain, 40), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');

  return folder != NULL ? g_strdup_printf ("%s/passport-%d-%s-%.16s.json", folder, FORMAT_VERSION,
                                           label, digest)
                        : NULL;
}

/* It is an error only that @domain cannot be loaded. */
CoheriqStore *
coheriq_store_open (const char *domain, GError **error)
{
  /* This comes first, since a binding sets the helper as it lists its engines. */
  CoheriqInventory *inventory = coheriq_inventory_new (domain, error);
  CoheriqStore *self;

  if (inventory == NULL)
    return NULL;

  self = g_new0 (CoheriqStore, 1);
  self->inventory = inventory;
  self->fingerprint = coheriq_fingerprint_new (inventory);
  self->blank =
      json_pack ("{ss si ss so s{}}", "format", FORMAT, "version", FORMAT_VERSION, "domain",
                 inventory->domain, "machine", coheriq_describe_machine (), "engines");
  self->path = get_path (inventory, json_object_get (self->blank, "machine"));
  coheriq_store_read (self);

  return self;
}

void
coheriq_store_free (CoheriqStore *self)
{
  coheriq_fingerprint_free (self->fingerprint);
  coheriq_inventory_free (self->inventory);
  json_decref (self->blank);
  json_decref (self->document);
  g_free (self->path);
  g_free (self);
}

static char *
read_text (CoheriqStore *self, gsize *length)
{
  char *text;
  GStatBuf status;

  G_LOCK (unwritten);
  text = g_strdup (unwritten != NULL ? g_hash_table_lookup (unwritten, self->inventory->domain)
                                     : NULL);
  G_UNLOCK (unwritten);

  if (text != NULL)
    *length = strlen (text);
  else if (self->path != NULL && g_stat (self->path, &status) == 0 && S_ISREG (status.st_mode) &&
           status.st_size <= MAX_FILE_BYTES)
    g_file_get_contents (self->path, &text, length, NULL);

  return text;
}

/* Tells whether @value is @part, but for further members of its objects. */
static gboolean
contains (json_t *value, json_t *part)
{
  const char *name;
  json_t *member;

  if (!json_is_object (part) || !json_is_object (value))
    return json_equal (value, part);

  json_object_foreach (part, name, member)
  {
    if (!contains (json_object_get (value, name), member))
      return FALSE;
  }

  return TRUE;
}

/* Anything but a whole passport of this machine gives an empty one. */
void
coheriq_store_read (CoheriqStore *self)
{
  gsize length = 0;
  g_autofree char *text = read_text (self, &length);

  json_decref (self->document);
  self->document = text != NULL ? json_loadb (text, length, 0, NULL) : NULL;
  if (contains (self->document, self->blank))
    return;

  if (text != NULL)
    g_debug ("Ignoring %s, which is damaged or foreign", self->path);

  json_decref (self->document);
  self->document = json_deep_copy (self->blank);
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
  g_autofree char *text = to_text (self->document, JSON_INDENT (1));
  g_autoptr (GError) error = NULL;

  if (!write_text (self->path, text, &error))
    g_message (_ ("Cannot save the passport of “%s”, so the next start measures again. Set "
                  "XDG_CACHE_HOME to a writable folder: %s"),
               self->inventory->domain, error->message);

  G_LOCK (unwritten);
  if (unwritten == NULL)
    unwritten = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_hash_table_insert (unwritten, (gpointer) self->inventory->domain,
                       error != NULL ? g_steal_pointer (&text) : NULL);
  G_UNLOCK (unwritten);
}

static json_t *
get_engines (CoheriqStore *self)
{
  return json_object_get (self->document, "engines");
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Returns a set of the entries that mean something in this process, but for the reference's. */
GPtrArray *
coheriq_store_list_engines (CoheriqStore *self)
{
  GPtrArray *names = g_ptr_array_new ();
  const char *name;
  json_t *entry;

  json_object_foreach (get_engines (self), name, entry)
  {
    if (!g_str_equal (name, COHERIQ_REFERENCE) &&
        (coheriq_inventory_is_usable (self->inventory, name) ||
         json_is_true (json_object_get (entry, "composed"))))
      coheriq_set_add (names, name);
  }

  g_ptr_array_sort (names, compare_names);
  return names;
}

/* Returns a copy of the entry of @engine, if it is whole and was measured on this very build. */
CoheriqEntry *
coheriq_store_get_entry (CoheriqStore *self, const char *engine)
{
  g_autoptr (CoheriqEntry) entry =
      coheriq_entry_from_json (engine, json_object_get (get_engines (self), engine));
  g_autofree char *key =
      entry != NULL ? coheriq_fingerprint_get_key (self->fingerprint, entry) : NULL;

  return key != NULL && g_str_equal (entry->key, key) ? g_steal_pointer (&entry) : NULL;
}

static guint64
get_now (void)
{
  return (guint64) g_get_real_time () / G_USEC_PER_SEC;
}

/* Tells whether @engine needs measuring in the set of @classes, which is empty for all. */
gboolean
coheriq_store_is_due (CoheriqStore *self, const char *engine, const GPtrArray *classes)
{
  g_autoptr (CoheriqEntry) entry = coheriq_store_get_entry (self, engine);
  guint64 now = get_now ();

  if (entry == NULL || (entry->classes->len > 0 && classes->len == 0))
    return TRUE;

  for (guint i = 0; entry->classes->len > 0 && i < classes->len; i++)
    if (!coheriq_set_has (entry->classes, classes->pdata[i]))
      return TRUE;

  return entry->retry_after != 0 &&
         (now < entry->measured || now - entry->measured >= entry->retry_after);
}

/* What stops an engine may lie outside all that its key covers, so only what it answered or printed
 * is final. The waits grow, so that an engine with no hardware costs next to nothing. */
static guint64
get_retry_seconds (const CoheriqEntry *entry, guint64 last_wait)
{
  guint64 wait = 0;

  for (guint i = 0; i < entry->targets->len; i++)
    {
      const CoheriqMeasurement *summary = ((CoheriqTarget *) entry->targets->pdata[i])->summary;

      if (summary->status == COHERIQ_STATUS_UNAVAILABLE || summary->was_killed)
        return CLAMP (MIN (last_wait, LAST_RETRY_SECONDS) * 4, FIRST_RETRY_SECONDS,
                      LAST_RETRY_SECONDS);

      if (summary->status != COHERIQ_STATUS_OK && summary->status != COHERIQ_STATUS_WRONG &&
          summary->status != COHERIQ_STATUS_UNCHECKED && summary->status != COHERIQ_STATUS_NOISY)
        wait = LAST_RETRY_SECONDS;
    }

  return wait;
}

/* Stamps @entry with its key and the time, and records it. */
void
coheriq_store_set_entry (CoheriqStore *self, CoheriqEntry *entry)
{
  g_autoptr (CoheriqEntry) earlier = coheriq_store_get_entry (self, entry->name);

  g_free (entry->key);
  entry->key = coheriq_fingerprint_get_key (self->fingerprint, entry);
  entry->measured = get_now ();
  entry->retry_after = get_retry_seconds (entry, earlier != NULL ? earlier->retry_after : 0);

  if (!json_is_object (json_object_get (get_engines (self), entry->name)))
    json_object_set_new (get_engines (self), entry->name, json_object ());
  coheriq_entry_to_json (entry, json_object_get (get_engines (self), entry->name));
}

void
coheriq_store_remove_entry (CoheriqStore *self, const char *engine)
{
  json_object_del (get_engines (self), engine);
}
