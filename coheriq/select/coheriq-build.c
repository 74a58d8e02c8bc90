/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-build-private.h"
#include "coheriq-declarations-private.h"
#include "coheriq/core/coheriq-engine-info-private.h"
#include "coheriq/core/coheriq-key-file-private.h"
#include "coheriq/core/coheriq-paths-private.h"
#include "coheriq/core/coheriq-plugin-file-private.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct _CoheriqBuild
{
  CoheriqSearch *search;
  GString *domain_facts;
  /* Engines share bases and libraries, so each is looked at once. Both give a GString. */
  GHashTable *by_engine;
  GHashTable *by_file;
};

/* Returns the shared library that holds a typed domain's workloads, if one does. */
char *
coheriq_find_domain_library (const CoheriqDomainRecord *domain)
{
  CoheriqWorkloadsFunc func = coheriq_get_workloads_func (domain->name, NULL);
  const CoheriqCandidate *first = domain->candidates->len > 0 ? domain->candidates->pdata[0] : NULL;
  struct link_map *map = NULL;
  Dl_info info;

  if (func == NULL || first == NULL || first->class_offset == 0 ||
      dladdr1 (func, &info, (void **) &map, RTLD_DL_LINKMAP) == 0 || map->l_name[0] == '\0')
    return NULL;

  return realpath (map->l_name, NULL);
}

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

/* The kernel's own files have dates that say only when it started. */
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
add_file (CoheriqBuild *self, GString *facts, const char *path)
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
add_matches (CoheriqBuild *self, GString *facts, const char *folder, const char *pattern)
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
add_watched (CoheriqBuild *self, GString *facts, const CoheriqEngineInfo *info)
{
  g_autofree char *folder = g_path_get_dirname (info->origin);
  g_auto (GStrv) patterns = NULL;
  g_auto (GStrv) variables = NULL;

  coheriq_key_file_get_list (info->keys, COHERIQ_PLUGIN_GROUP, "X-Coheriq-Watch-Files", &patterns,
                             NULL);
  for (gsize i = 0; patterns != NULL && patterns[i] != NULL; i++)
    add_matches (self, facts, folder, patterns[i]);

  coheriq_key_file_get_list (info->keys, COHERIQ_PLUGIN_GROUP, "X-Coheriq-Watch-Variables",
                             &variables, NULL);
  for (gsize i = 0; variables != NULL && variables[i] != NULL; i++)
    add_fact (facts, g_getenv (variables[i]));
}

static CoheriqEngineInfo *
find_info (CoheriqBuild *self, const char *engine)
{
  return g_hash_table_lookup (coheriq_search_get_catalog (self->search)->chosen, engine);
}

/* An engine of a source looks different once the program has imported it, so it is known only by
 * the files that its helper listed. */
static void
add_engine (CoheriqBuild *self, GString *facts, const char *engine)
{
  GString *known = g_hash_table_lookup (self->by_engine, engine);

  if (known == NULL)
    {
      const CoheriqEngineInfo *info = find_info (self, engine);

      known = g_string_new (NULL);
      add_fact (known, engine);
      add_fact (known, info != NULL && info->problem == NULL ? "present" : "absent");
      if (info != NULL && info->keys != NULL)
        {
          add_file (self, known, info->origin);
          add_file (self, known, info->library);
          add_watched (self, known, info);
        }
      g_hash_table_insert (self->by_engine, g_strdup (engine), known);
    }

  g_string_append_len (facts, known->str, (gssize) known->len);
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

CoheriqBuild *
coheriq_build_new (CoheriqSearch *search)
{
  const CoheriqDomainRecord *domain = search->domain;
  g_autofree char *library = coheriq_find_domain_library (domain);
  CoheriqBuild *self = g_new0 (CoheriqBuild, 1);

  self->search = search;
  self->by_engine = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_string);
  self->by_file = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_string);

  self->domain_facts = g_string_new (COHERIQ_VERSION);
  add_fact (self->domain_facts, domain->version);
  add_file (self, self->domain_facts, library);
  for (guint i = 0; i < domain->candidates->len; i++)
    add_fact (self->domain_facts, ((const CoheriqCandidate *) domain->candidates->pdata[i])->name);

  return self;
}

void
coheriq_build_free (CoheriqBuild *self)
{
  g_string_free (self->domain_facts, TRUE);
  g_hash_table_unref (self->by_engine);
  g_hash_table_unref (self->by_file);
  g_free (self);
}

/* Appends @engine and its ancestors, as far as they are known without loading them. */
static void
add_ancestry (CoheriqBuild *self, const char *engine, GPtrArray *infos)
{
  CoheriqEngineInfo *info = find_info (self, engine);

  if (info == NULL || g_ptr_array_find (infos, info, NULL))
    return;

  g_ptr_array_add (infos, info);
  for (const char *const *base = coheriq_engine_info_get_bases (info); *base != NULL; base++)
    add_ancestry (self, *base, infos);
}

static GPtrArray *
list_ancestry (CoheriqBuild *self, const char *engine)
{
  GPtrArray *infos = g_ptr_array_new ();

  add_ancestry (self, engine, infos);
  return infos;
}

gboolean
coheriq_build_is_installed (CoheriqBuild *self, const char *engine)
{
  const CoheriqEngineInfo *info = find_info (self, engine);

  return info != NULL && info->problem == NULL;
}

/* A value that cannot be read counts as a refusal. */
gboolean
coheriq_engine_info_allows_auto (CoheriqEngineInfo *info, const char *domain)
{
  gboolean allows = TRUE;

  if (info->keys != NULL && !coheriq_key_file_get_flag (info->keys, COHERIQ_PLUGIN_GROUP,
                                                        "X-Coheriq-Auto", &allows, NULL))
    return FALSE;

  return allows && !coheriq_is_excluded_from_auto (domain, info->name);
}

gboolean
coheriq_build_allows_auto (CoheriqBuild *self, const char *engine)
{
  g_autoptr (GPtrArray) infos = list_ancestry (self, engine);

  for (guint i = 0; i < infos->len; i++)
    if (!coheriq_engine_info_allows_auto (infos->pdata[i], self->search->domain->name))
      return FALSE;

  return infos->len > 0;
}

/* Returns a digest of all that the figures in @entry depend on, but for the machine. */
char *
coheriq_build_get_key (CoheriqBuild *self, const char *engine, JsonObject *entry)
{
  g_autoptr (GString) facts =
      g_string_new_len (self->domain_facts->str, (gssize) self->domain_facts->len);
  g_autoptr (GPtrArray) lineage = coheriq_json_get_strings (entry, "lineage");
  g_autoptr (GPtrArray) files = coheriq_json_get_strings (entry, "files");

  add_engine (self, facts, engine);
  for (guint i = 0; i < lineage->len; i++)
    add_engine (self, facts, lineage->pdata[i]);

  /* An engine that could not be loaded has told no lineage. */
  if (lineage->len == 0)
    {
      g_autoptr (GPtrArray) infos = list_ancestry (self, engine);

      for (guint i = 1; i < infos->len; i++)
        add_engine (self, facts, ((const CoheriqEngineInfo *) infos->pdata[i])->name);
    }

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *path = g_uri_unescape_string (files->pdata[i], NULL);

      add_file (self, facts, path);
    }

  return g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guchar *) facts->str, facts->len);
}
