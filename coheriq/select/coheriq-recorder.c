/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-overlap-private.h"
#include "coheriq-recording-file-private.h"
#include "coheriq-spool-private.h"
#include "coheriq-timing-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define DEFAULT_CALLS 10000
#define DEFAULT_BYTES (512 << 20)
#define DEFAULT_SECONDS 10
/* Larger limits are as good as none, and their multiples must not overflow. */
#define MAX_LIMIT (G_GUINT64_CONSTANT (1) << 60)

/**
 * CoheriqRecorder:
 *
 * Makes a [class@Recording] of another program, over all its domains and processes, as `coheriq
 * record` does.
 *
 * The processes write their calls into a temporary folder as they make them, so one that fails or
 * is killed is in the recording too.
 *
 * Since: 1.1
 */
struct _CoheriqRecorder
{
  GObject parent_instance;
  CoheriqRecordingWriter writer;
  char *folder;
  CoheriqTally *tally;
  double started;
};

G_DEFINE_FINAL_TYPE (CoheriqRecorder, coheriq_recorder, G_TYPE_OBJECT)

static void
remove_spool (CoheriqRecorder *self)
{
  g_auto (GStrv) names = self->folder != NULL ? coheriq_list_folder (self->folder) : NULL;

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (self->folder, *name, NULL);

      g_unlink (path);
    }

  if (self->folder != NULL)
    g_rmdir (self->folder);
  g_clear_pointer (&self->folder, g_free);
  g_clear_pointer (&self->tally, coheriq_tally_free);
}

static void
coheriq_recorder_finalize (GObject *object)
{
  remove_spool (COHERIQ_RECORDER (object));
  coheriq_recording_writer_clear (&COHERIQ_RECORDER (object)->writer);

  G_OBJECT_CLASS (coheriq_recorder_parent_class)->finalize (object);
}

static void
coheriq_recorder_class_init (CoheriqRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_recorder_finalize;
}

static void
coheriq_recorder_init (CoheriqRecorder *self)
{
}

static gboolean
make_spool (CoheriqRecorder *self, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("coheriq-recording-XXXXXX", error);
  g_autofree char *counters = NULL;
  g_autofree char *made = NULL;

  if (folder == NULL)
    return FALSE;

  self->folder = g_canonicalize_filename (folder, NULL);
  self->tally = coheriq_tally_create (&made, error);
  counters = g_build_filename (self->folder, COHERIQ_SPOOL_COUNTERS, NULL);
  if (self->tally == NULL || g_rename (made, counters) == 0)
    return self->tally != NULL;

  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror (errno));
  g_unlink (made);
  return FALSE;
}

static void
add_setting (CoheriqRecorder *self, guint64 key, guint64 count, guint64 amount)
{
  coheriq_tally_add (coheriq_tally_insert (self->tally, key, 0, COHERIQ_SPOOL_ROW_SETTING,
                                           (const char *[]){ NULL }),
                     count, amount);
}

/**
 * coheriq_recorder_new:
 * @path: (type filename) (nullable): the file to write, or %NULL for a recording that is not kept
 * @domains: (nullable) (array zero-terminated=1): the domains to record; %NULL or none for all
 * @max_calls: how many calls to keep before sampling; 0 for 10,000
 * @max_bytes: how many bytes to store before sampling; 0 for 512 MiB
 * @max_seconds: how long kept calls may take to store and to run, before sampling; 0 for 10
 * @error: return location for an error
 *
 * Starts a recording. The sample takes at most as many calls and seconds again, and four times the
 * bytes, but for the first call of each candidate at each size.
 *
 * Returns: (transfer full): the recorder
 *
 * Since: 1.1
 */
CoheriqRecorder *
coheriq_recorder_new (const char *path,
                      const char *const *domains,
                      guint64 max_calls,
                      guint64 max_bytes,
                      double max_seconds,
                      GError **error)
{
  g_autoptr (CoheriqRecorder) self = NULL;
  guint64 n_bytes = max_bytes > 0 ? MIN (max_bytes, MAX_LIMIT) : DEFAULT_BYTES;
  double nanoseconds = (max_seconds > 0 ? max_seconds : DEFAULT_SECONDS) * 1e9;

  g_return_val_if_fail (max_seconds >= 0, NULL);

  self = g_object_new (COHERIQ_TYPE_RECORDER, NULL);
  if (!coheriq_recording_writer_init (&self->writer, path, error) || !make_spool (self, error))
    return NULL;

  add_setting (self, COHERIQ_SPOOL_CALLS, 0, max_calls > 0 ? max_calls : DEFAULT_CALLS);
  add_setting (self, COHERIQ_SPOOL_BYTES, 0, n_bytes);
  add_setting (self, COHERIQ_SPOOL_SAMPLE_BYTES, 0, COHERIQ_SAMPLE_FACTOR * n_bytes);
  for (CoheriqSpoolCounter i = COHERIQ_SPOOL_NANOSECONDS; i <= COHERIQ_SPOOL_STORING; i++)
    add_setting (self, i, 0, (guint64) CLAMP (nanoseconds, 1, (double) MAX_LIMIT));

  add_setting (self, COHERIQ_SPOOL_NAMED, domains != NULL && *domains != NULL, 0);
  for (; domains != NULL && *domains != NULL; domains++)
    add_setting (self, coheriq_spool_get_name_key (*domains), 0, 0);

  return g_steal_pointer (&self);
}

/**
 * coheriq_recorder_add_to_environ:
 * @self: a recorder
 * @envp: (transfer full) (array zero-terminated=1) (element-type filename): an environment
 *
 * Changes an environment so that each process that starts with it is recorded, and ignores the
 * recorded domains' variables. The run is timed from now.
 *
 * Returns: (transfer full) (array zero-terminated=1) (element-type filename): the new environment
 *
 * Since: 1.1
 */
GStrv
coheriq_recorder_add_to_environ (CoheriqRecorder *self, GStrv envp)
{
  g_return_val_if_fail (COHERIQ_IS_RECORDER (self) && self->tally != NULL, envp);

  self->started = coheriq_get_seconds ();
  return g_environ_setenv (envp, COHERIQ_SPOOL_VARIABLE, self->folder, TRUE);
}

static const char *
intern_text (const char *bytes)
{
  g_autofree char *text = g_utf8_make_valid (bytes, -1);

  return *text != '\0' ? g_intern_string (text) : NULL;
}

static gpointer
add_domain (CoheriqRecorder *self, const CoheriqTallyEntry *entry)
{
  g_autofree char *path =
      g_strdup_printf ("%s/" COHERIQ_SPOOL_DOMAIN, self->folder, entry->row.key);
  CoheriqRecordedDomain *domain =
      coheriq_recording_add_domain (self->writer.recording, entry->labels[0]);
  g_autoptr (GVariant) facts = NULL;
  const char *variable, *engine;
  char *contents;
  gsize length;

  domain->reason = g_intern_string (entry->labels[1]);
  domain->n_processes = entry->row.count;
  if (!g_file_get_contents (path, &contents, &length, NULL))
    return domain;

  facts = g_variant_ref_sink (g_variant_new_from_data (G_VARIANT_TYPE (COHERIQ_SPOOL_DOMAIN_TYPE),
                                                       contents, length, FALSE, g_free, contents));
  g_variant_get (facts, "(^aay^aay^ay^&ay^&ay)", &domain->helper, &domain->environment,
                 &domain->folder, &variable, &engine);
  domain->variable = intern_text (variable);
  if (*engine != '\0')
    domain->engine = intern_text (engine);

  return domain;
}

/* Adds the domains and groups, and returns the groups by their keys, which stay in @entries. */
static GHashTable *
add_groups (CoheriqRecorder *self, GArray *entries)
{
  g_autoptr (GHashTable) domains = g_hash_table_new (g_int64_hash, g_int64_equal);
  GHashTable *groups = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < entries->len; i++)
    {
      CoheriqTallyEntry *entry = &g_array_index (entries, CoheriqTallyEntry, i);
      const CoheriqRecordedDomain *domain = g_hash_table_lookup (domains, &entry->row.parent);
      CoheriqRecordedGroup *group = g_hash_table_lookup (groups, &entry->row.parent);

      if (entry->labels[0] == NULL)
        continue;

      if (entry->row.kind == COHERIQ_SPOOL_ROW_DOMAIN)
        g_hash_table_insert (domains, &entry->row.key, add_domain (self, entry));
      else if (entry->row.kind == COHERIQ_SPOOL_ROW_GROUP && domain != NULL)
        {
          group = coheriq_recording_add_group (self->writer.recording, domain, entry->labels[0]);
          group->n_calls = entry->row.count;
          group->seconds = (double) entry->row.amount * 1e-9;
          g_hash_table_insert (groups, &entry->row.key, group);
        }
      else if (entry->row.kind == COHERIQ_SPOOL_ROW_FAILURES && group != NULL)
        group->n_failed = entry->row.count;
      else if (entry->row.kind == COHERIQ_SPOOL_ROW_REASON && group != NULL)
        {
          if (entry->row.count > group->n_unstored)
            group->reason = g_intern_string (entry->labels[0]);
          group->n_unstored += entry->row.count;
        }
    }

  return groups;
}

static void
add_times (CoheriqRecorder *self, GArray *entries, double seconds)
{
  g_autoptr (GArray) calling = g_array_new (FALSE, FALSE, sizeof (CoheriqSpan));
  g_autoptr (GArray) recording = g_array_new (FALSE, FALSE, sizeof (CoheriqSpan));
  double in_calls = 0;
  double elapsed;

  for (guint i = 0; i < entries->len; i++)
    {
      const CoheriqTallyRow *busy = &g_array_index (entries, CoheriqTallyEntry, i).row;
      const CoheriqTallyRow *row = busy->kind == COHERIQ_SPOOL_ROW_BUSY && busy->parent != 0
                                       ? coheriq_tally_find (self->tally, busy->parent)
                                       : NULL;
      CoheriqSpan span;

      if (row == NULL || row->amount <= row->count)
        continue;

      span = (CoheriqSpan){ (double) row->count, (double) row->amount, (double) busy->count };
      in_calls += span.busy;
      g_array_append_val (calling, span);
      span.busy = (double) busy->amount;
      g_array_append_val (recording, span);
    }

  elapsed = coheriq_spans_get_elapsed (calling);
  self->writer.recording->parallelism = elapsed > 0 ? MAX (in_calls / elapsed, 1) : 1;
  self->writer.recording->seconds =
      MAX (seconds - coheriq_spans_get_elapsed (recording) * 1e-9, elapsed * 1e-9);
}

/* Each file goes once it is copied, so that the disk never holds much twice. */
static gboolean
add_calls (CoheriqRecorder *self, GHashTable *groups, GError **error)
{
  g_auto (GStrv) names = coheriq_list_folder (self->folder);

  for (GStrv name = names; *name != NULL; name++)
    {
      g_auto (GStrv) fields = g_strsplit (*name, "-", -1);
      g_autofree char *path = g_build_filename (self->folder, *name, NULL);
      guint64 key = g_strv_length (fields) == 4 ? g_ascii_strtoull (fields[2], NULL, 16) : 0;
      const CoheriqRecordedGroup *group = g_hash_table_lookup (groups, &key);
      g_autoptr (GMappedFile) file = NULL;
      g_autoptr (GBytes) stored = NULL;

      if (group == NULL)
        continue;

      file = g_mapped_file_new (path, FALSE, error);
      stored = file != NULL ? g_mapped_file_get_bytes (file) : NULL;
      if (stored == NULL ||
          !coheriq_recording_writer_add (&self->writer, group,
                                         g_ascii_strtoull (fields[3], NULL, 10), stored, error))
        return FALSE;

      g_unlink (path);
    }

  return TRUE;
}

/**
 * coheriq_recorder_finish:
 * @self: a recorder
 * @error: return location for an error
 *
 * Writes the recording of all calls so far. Call it once, when the program has ended.
 *
 * Returns: (transfer full): the recording
 *
 * Since: 1.1
 */
CoheriqRecording *
coheriq_recorder_finish (CoheriqRecorder *self, GError **error)
{
  g_autoptr (GHashTable) groups = NULL;
  g_autoptr (GArray) entries = NULL;
  CoheriqRecording *recording = NULL;
  double seconds;

  g_return_val_if_fail (COHERIQ_IS_RECORDER (self) && self->tally != NULL, NULL);

  seconds = self->started > 0 ? coheriq_get_seconds () - self->started : 0;
  entries = coheriq_tally_read (self->tally);
  groups = add_groups (self, entries);
  add_times (self, entries, seconds);
  self->writer.recording->is_fresh = TRUE;

  if (coheriq_tally_has_overflowed (self->tally))
    g_message (_ ("The program made too many kinds of call, so the recording lacks some"));
  if (add_calls (self, groups, error))
    recording = coheriq_recording_writer_finish (&self->writer, error);

  remove_spool (self);
  return recording;
}
