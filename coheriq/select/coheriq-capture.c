/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The watcher in a recorded program. It counts and times each thread's outermost calls, and has the
 * domain's hook store those that are sampled, before they run. Nothing here may fail the call. */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-sampling-private.h"
#include "coheriq-timing-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-paths-private.h"
#include "coheriq/core/coheriq-search-path-private.h"
#include "coheriq/core/coheriq-watcher-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_REASON_LENGTH 200

typedef struct
{
  CoheriqWatcher watcher;
  const char *domain;
  const CoheriqRecordingHook *hook;
  guint64 key;
  int is_described;
} Capture;

static struct
{
  char *folder;
  CoheriqTally *tally;
} spool;

static _Thread_local struct
{
  /* The outermost call in progress. Calls that its hook makes are inside it too. */
  const CoheriqCall *call;
  guint64 entered;
  CoheriqTallyRow *group;
  gboolean is_stored;

  gboolean has_rows;
  CoheriqTallyRow *span;
  CoheriqTallyRow *busy;
} thread;

static guint64
now (void)
{
  return (guint64) (coheriq_get_seconds () * 1e9);
}

static void
add_to_counter (CoheriqSpoolCounter counter, guint64 count)
{
  coheriq_tally_add (coheriq_tally_find (spool.tally, counter), count, 0);
}

/* Lists what a helper needs in its environment to find the plugins that this process finds. */
static GStrv
list_variables (void)
{
  const char *path = coheriq_getenv ("COHERIQ_PLUGIN_PATH");
  GStrv variables = coheriq_search_path_pass_on (NULL);

  return path != NULL ? g_environ_setenv (variables, "COHERIQ_PLUGIN_PATH", path, TRUE) : variables;
}

/* The first process to call a domain says how to replay it. */
static void
describe_domain (const Capture *self)
{
  g_autofree char *path = g_strdup_printf ("%s/" COHERIQ_SPOOL_DOMAIN, spool.folder, self->key);
  g_autoptr (CoheriqInventory) inventory = NULL;
  g_autofree char *folder = g_get_current_dir ();
  const char *engine = coheriq_active_engine (self->domain, NULL);
  g_auto (GStrv) variables = list_variables ();
  g_autoptr (GVariant) facts = NULL;
  g_auto (GStrv) helper = NULL;

  if (g_file_test (path, G_FILE_TEST_EXISTS) ||
      (inventory = coheriq_inventory_new (self->domain, NULL)) == NULL)
    return;

  helper = coheriq_launch_get_argv (inventory, NULL);
  facts = g_variant_ref_sink (
      g_variant_new ("(^aay^aay^ay^ay^ay)", helper != NULL ? helper : (char *[]){ NULL }, variables,
                     folder, inventory->variable != NULL ? inventory->variable : "",
                     engine != NULL ? engine : COHERIQ_REFERENCE));
  g_file_set_contents_full (path, g_variant_get_data (facts), (gssize) g_variant_get_size (facts),
                            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                            0600, NULL);
}

static void
count_reason (const char *reason)
{
  g_autofree char *text = g_utf8_make_valid (*reason != '\0' ? reason : "?", -1);
  const char *labels[] = { text, NULL };
  guint64 group = __atomic_load_n (&thread.group->key, __ATOMIC_RELAXED);

  if (g_utf8_strlen (text, -1) > MAX_REASON_LENGTH)
    *g_utf8_offset_to_pointer (text, MAX_REASON_LENGTH) = '\0';

  /* Reasons leave room for the rows of groups. */
  if (coheriq_tally_is_half_full (spool.tally) &&
      coheriq_tally_find (spool.tally, coheriq_tally_hash (group, text)) == NULL)
    labels[0] = _ ("(other reasons)");

  coheriq_tally_add (coheriq_tally_insert (spool.tally, coheriq_tally_hash (group, labels[0]),
                                           group, COHERIQ_SPOOL_ROW_REASON, labels),
                     1, 0);
}

/* The file gets its name when it is whole. */
static gboolean
store (const Capture *self, const CoheriqCall *call, guint64 size, CoheriqPermit *permit)
{
  g_autofree char *path =
      g_strdup_printf ("%s/" COHERIQ_SPOOL_CALL, spool.folder, permit->serial,
                       __atomic_load_n (&thread.group->key, __ATOMIC_RELAXED), size);
  g_autofree char *draft =
      g_strdup_printf ("%s/draft-%" G_GUINT64_FORMAT, spool.folder, permit->serial);
  g_autoptr (GError) error = NULL;
  g_autoptr (GOutputStream) stream = coheriq_sampling_open (spool.tally, permit, draft, &error);

  if (stream != NULL &&
      self->hook->store (self->domain, call->candidate, call->arguments, stream, &error) &&
      g_output_stream_close (stream, NULL, &error) && rename (draft, path) == 0)
    return TRUE;

  if (stream != NULL)
    coheriq_sampling_refund (stream);
  unlink (draft);

  /* A later call that does not fit is merely left out of the sample. */
  if (permit->is_first || !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE))
    count_reason (error != NULL ? error->message : _ ("It gave no reason"));

  return FALSE;
}

/* From these, the recorder works out how far calls ran side by side. */
static void
add_thread_rows (void)
{
  const char *labels[] = { NULL };
  guint64 key = coheriq_tally_hash (thread.entered ^ (guint64) gettid () << 40, "span");

  thread.has_rows = TRUE;
  thread.span = thread.busy = NULL;
  if (coheriq_tally_is_half_full (spool.tally))
    return;

  thread.span = coheriq_tally_insert (spool.tally, key, 0, COHERIQ_SPOOL_ROW_SPAN, labels);
  thread.busy = coheriq_tally_insert (spool.tally, coheriq_tally_hash (key, "busy"), key,
                                      COHERIQ_SPOOL_ROW_BUSY, labels);
  coheriq_tally_add (thread.span, thread.entered, 0);
}

/* A call is counted as it begins, since the process may be killed in it. */
static void
begin (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  Capture *self = (Capture *) watcher;
  const char *labels[] = { call->candidate, NULL };
  int saved_errno = errno;
  CoheriqPermit permit;
  guint64 number;
  guint64 size;

  if (thread.call != NULL)
    return;

  thread.call = call;
  thread.entered = now ();
  thread.is_stored = FALSE;
  if (!thread.has_rows)
    add_thread_rows ();

  /* The sizes in a group are within a factor of two. */
  size = self->hook != NULL ? self->hook->get_size (self->domain, call->candidate, call->arguments)
                            : 0;
  size = MIN (size, G_MAXINT64);
  thread.group = coheriq_tally_insert (
      spool.tally, coheriq_tally_hash (self->key + (g_bit_storage (size) << 16), call->candidate),
      self->key, COHERIQ_SPOOL_ROW_GROUP, labels);
  number =
      thread.group != NULL ? __atomic_add_fetch (&thread.group->count, 1, __ATOMIC_RELAXED) : 0;

  if (number > 0 && self->hook != NULL &&
      coheriq_sampling_admit (spool.tally, number, self->hook->stores_data ? size : 0, &permit))
    {
      guint64 spent;

      thread.is_stored = store (self, call, size, &permit);
      spent = now () - thread.entered;
      add_to_counter (COHERIQ_SPOOL_STORING, spent);
      add_to_counter (COHERIQ_SPOOL_NANOSECONDS, spent);
    }

  /* This comes last, since a hook may set the helper as it stores. */
  if (!g_atomic_int_get (&self->is_described) &&
      g_atomic_int_compare_and_exchange (&self->is_described, FALSE, TRUE))
    describe_domain (self);

  errno = saved_errno;
}

static void
end (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  guint64 left;

  if (thread.call != call)
    return;

  thread.call = NULL;
  left = now ();
  coheriq_tally_add (thread.group, 0, call->nanoseconds);
  coheriq_tally_add (thread.busy, call->nanoseconds,
                     MAX (left - thread.entered, call->nanoseconds) - call->nanoseconds);
  if (thread.span != NULL)
    __atomic_store_n (&thread.span->amount, left, __ATOMIC_RELAXED);

  if (call->failed && thread.group != NULL)
    {
      guint64 group = __atomic_load_n (&thread.group->key, __ATOMIC_RELAXED);

      coheriq_tally_add (coheriq_tally_insert (spool.tally, coheriq_tally_hash (group, ""), group,
                                               COHERIQ_SPOOL_ROW_FAILURES,
                                               (const char *[]){ call->candidate, NULL }),
                         1, 0);
    }

  /* Every engine will have to run it again. */
  if (thread.is_stored)
    add_to_counter (COHERIQ_SPOOL_NANOSECONDS, call->nanoseconds);
}

static void
after_fork_in_child (void)
{
  thread.has_rows = FALSE;
  thread.span = thread.busy = NULL;
}

/* A process that cannot reach the spool, as on another machine, must still run. */
static void
join_command (void)
{
  const char *folder = coheriq_getenv (COHERIQ_SPOOL_VARIABLE);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  if (folder == NULL)
    return;

  path = g_build_filename (folder, COHERIQ_SPOOL_COUNTERS, NULL);
  spool.folder = g_strdup (folder);
  spool.tally = coheriq_tally_open (path, &error);
  if (spool.tally == NULL)
    g_message (_ ("This process is missing from the command’s recording. %s"), error->message);

  pthread_atfork (NULL, NULL, after_fork_in_child);
}

static gboolean
is_recorded (const char *domain)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, join_command);

  return spool.tally != NULL &&
         (coheriq_tally_find (spool.tally, COHERIQ_SPOOL_NAMED)->count == 0 ||
          coheriq_tally_find (spool.tally, coheriq_spool_get_name_key (domain)) != NULL);
}

static CoheriqWatcher *
start (const char *domain, gboolean can_be_watched)
{
  Capture *self = g_new0 (Capture, 1);
  const char *labels[] = { domain, NULL, NULL };

  self->watcher = (CoheriqWatcher){ begin, end, .needs_time = TRUE };
  self->domain = domain;
  self->hook = coheriq_get_recording_hook (domain);
  self->key = coheriq_tally_hash (COHERIQ_SPOOL_ROW_DOMAIN, domain);

  if (!can_be_watched)
    labels[1] = _ ("The domain must be rebuilt for its calls to be watched");
  else if (self->hook == NULL)
    labels[1] = _ ("The domain has no recording hook, so its calls are only counted and timed");

  coheriq_tally_add (
      coheriq_tally_insert (spool.tally, self->key, 0, COHERIQ_SPOOL_ROW_DOMAIN, labels), 1, 0);
  return &self->watcher;
}

__attribute__ ((constructor)) static void
install (void)
{
  static const CoheriqCapturer capturer = { is_recorded, start };

  coheriq_set_capturer (&capturer);
}
