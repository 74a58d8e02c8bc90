/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-fingerprint-private.h"

#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

struct _CoheriqFingerprint
{
  const CoheriqInventory *inventory;
  GString *domain_facts;
  /* Caches of descriptions, as GStrings, since many engines share a base or a library. */
  GHashTable *by_engine;
  GHashTable *by_file;
};

static void
add_fact (GString *facts, const char *fact)
{
  g_string_append (facts, fact != NULL ? fact : "\x01");
  g_string_append_c (facts, '\0');
}

static void
add_contents (GString *facts, const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  char buffer[4096];
  gssize n;

  if (fd < 0)
    return;

  n = read (fd, buffer, sizeof buffer);
  g_string_append_len (facts, buffer, MAX (n, 0));
  close (fd);
}

/* Dates say nothing about a file that Linux itself provides: they only show when it booted. */
static GString *
describe_file (const char *path)
{
  gboolean is_virtual = g_str_has_prefix (path, "/proc/") || g_str_has_prefix (path, "/sys/") ||
                        g_str_has_prefix (path, "/dev/");
  GString *facts = g_string_new (NULL);
  struct stat status;

  if (stat (path, &status) != 0)
    g_string_append (facts, "absent");
  else if (is_virtual && S_ISREG (status.st_mode))
    add_contents (facts, path);
  else if (is_virtual)
    g_string_append_printf (facts, "%ju", (uintmax_t) status.st_rdev);
  else
    g_string_append_printf (facts, "%ju %jd %jd %ld", (uintmax_t) status.st_ino,
                            (intmax_t) status.st_size, (intmax_t) status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec);

  return facts;
}

static void
add_file (CoheriqFingerprint *self, GString *facts, const char *path)
{
  GString *known;

  if (path == NULL)
    return;

  known = g_hash_table_lookup (self->by_file, path);
  if (known == NULL)
    {
      known = describe_file (path);
      g_hash_table_insert (self->by_file, g_strdup (path), known);
    }

  g_string_append_len (facts, known->str, (gssize) known->len + 1);
}

/* In the C locale, every program finds the same files in the same order, and much sooner. */
static void
find_matches (const char *pattern, glob_t *matches)
{
  locale_t plain = newlocale (LC_ALL_MASK, "C", (locale_t) 0);
  locale_t usual = uselocale (plain);

  (void) glob (pattern, GLOB_TILDE, NULL, matches);

  uselocale (usual);
  if (plain != (locale_t) 0)
    freelocale (plain);
}

/* A relative pattern starts from @folder, whose own name is no pattern. */
static void
add_matches (CoheriqFingerprint *self, GString *facts, const char *folder, const char *pattern)
{
  g_autoptr (GString) full = g_string_new (NULL);
  glob_t matches = { 0 };

  if (*pattern != '/' && *pattern != '~')
    {
      for (const char *c = folder; *c != '\0'; c++)
        g_string_append_printf (full, "%s%c", strchr ("\\*?[", *c) != NULL ? "\\" : "", *c);
      g_string_append_c (full, '/');
    }
  g_string_append (full, pattern);

  find_matches (full->str, &matches);
  for (gsize i = 0; i < matches.gl_pathc; i++)
    {
      add_fact (facts, strrchr (matches.gl_pathv[i], '/'));
      add_file (self, facts, matches.gl_pathv[i]);
    }

  globfree (&matches);
}

static void
add_plugin (CoheriqFingerprint *self, GString *facts, CoheriqEngineInfo *info)
{
  g_autofree char *folder = g_path_get_dirname (coheriq_engine_info_get_origin (info));
  g_auto (GStrv) patterns = coheriq_engine_info_get_key_list (info, "X-Coheriq-Watch-Files");
  g_auto (GStrv) variables = coheriq_engine_info_get_key_list (info, "X-Coheriq-Watch-Variables");

  add_file (self, facts, coheriq_engine_info_get_origin (info));
  add_file (self, facts, coheriq_engine_info_get_library (info));
  for (GStrv pattern = patterns; *pattern != NULL; pattern++)
    add_matches (self, facts, folder, *pattern);
  for (GStrv variable = variables; *variable != NULL; variable++)
    add_fact (facts, g_getenv (*variable));
}

/* An engine of a source looks different once the program has imported it, so it is known only by
 * the files that its helper listed. */
static void
add_engine (CoheriqFingerprint *self, GString *facts, const char *engine)
{
  GString *known = g_hash_table_lookup (self->by_engine, engine);

  if (known == NULL)
    {
      CoheriqEngineInfo *info = coheriq_inventory_find (self->inventory, engine);

      known = g_string_new (NULL);
      add_fact (known, engine);
      add_fact (known,
                coheriq_inventory_is_usable (self->inventory, engine) ? "present" : "absent");
      if (info != NULL && coheriq_engine_info_has_plugin_file (info))
        add_plugin (self, known, info);
      g_hash_table_insert (self->by_engine, g_strdup (engine), known);
    }

  g_string_append_len (facts, known->str, (gssize) known->len);
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

CoheriqFingerprint *
coheriq_fingerprint_new (const CoheriqInventory *inventory)
{
  g_autofree char *library = coheriq_find_domain_library (inventory);
  CoheriqFingerprint *self = g_new0 (CoheriqFingerprint, 1);

  self->inventory = inventory;
  self->by_engine = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_string);
  self->by_file = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_string);

  self->domain_facts = g_string_new (COHERIQ_VERSION);
  add_fact (self->domain_facts, inventory->version);
  add_file (self, self->domain_facts, library);
  for (guint i = 0; i < inventory->candidates->len; i++)
    add_fact (self->domain_facts, inventory->candidates->pdata[i]);

  return self;
}

void
coheriq_fingerprint_free (CoheriqFingerprint *self)
{
  g_string_free (self->domain_facts, TRUE);
  g_hash_table_unref (self->by_engine);
  g_hash_table_unref (self->by_file);
  g_free (self);
}

/* Adds @engine and its ancestors to @names, as far as they are known without loading them. */
static void
add_ancestry (const CoheriqInventory *inventory, const char *engine, GPtrArray *names)
{
  CoheriqEngineInfo *info = coheriq_inventory_find (inventory, engine);

  if (info == NULL || coheriq_set_has (names, engine))
    return;

  coheriq_set_add (names, engine);
  for (const char *const *base = coheriq_engine_info_get_bases (info); *base != NULL; base++)
    add_ancestry (inventory, *base, names);
}

gboolean
coheriq_inventory_is_usable (const CoheriqInventory *inventory, const char *engine)
{
  CoheriqEngineInfo *info = coheriq_inventory_find (inventory, engine);

  return info != NULL && coheriq_engine_info_get_problem (info) == NULL;
}

gboolean
coheriq_inventory_allows_auto (const CoheriqInventory *inventory, const char *engine)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  add_ancestry (inventory, engine, names);
  for (guint i = 0; i < names->len; i++)
    if (!coheriq_allows_auto (inventory->domain,
                              coheriq_inventory_find (inventory, names->pdata[i])))
      return FALSE;

  return names->len > 0;
}

/* Returns a digest of all that the figures in @entry depend on, but for the machine. */
char *
coheriq_fingerprint_get_key (CoheriqFingerprint *self, const CoheriqEntry *entry)
{
  g_autoptr (GString) facts =
      g_string_new_len (self->domain_facts->str, (gssize) self->domain_facts->len);
  g_autoptr (GPtrArray) lineage = g_ptr_array_copy (entry->lineage, NULL, NULL);

  /* An engine that failed to load reported no lineage, so work it out from the plugin files. */
  if (lineage->len == 0)
    add_ancestry (self->inventory, entry->name, lineage);

  add_engine (self, facts, entry->name);
  for (guint i = 0; i < lineage->len; i++)
    add_engine (self, facts, lineage->pdata[i]);
  for (guint i = 0; i < entry->files->len; i++)
    add_file (self, facts, entry->files->pdata[i]);

  return g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guchar *) facts->str, facts->len);
}
