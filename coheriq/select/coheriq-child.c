/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches a helper process. It polls in the calling thread, since `auto` runs inside any program,
 * which may have no main loop, or its own handler of SIGCHLD. */

#include "config.h"

#include "coheriq-child-private.h"
#include "coheriq/core/coheriq-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_TEXT_BYTES (4 << 20)
#define MAX_QUOTED_BYTES 200
#define POLL_MS 20

enum
{
  REPORTS,
  OUTPUT,
  ERRORS,
  N_STREAMS
};

typedef struct
{
  const CoheriqChild *child;
  GPid pid;
  struct pollfd streams[N_STREAMS];
  GString *texts[N_STREAMS];
  gint64 heard_at;
  /* The step that it is in, and its last word. */
  CoheriqMeasurement *step;
  CoheriqMeasurement *end;
  CoheriqOutcome *outcome;
} Watch;

void
coheriq_outcome_free (CoheriqOutcome *self)
{
  g_clear_object (&self->verdict);
  g_ptr_array_unref (self->rows);
  g_clear_pointer (&self->entry, coheriq_entry_free);
  g_ptr_array_unref (self->installed);
  g_ptr_array_unref (self->automatic);
  g_strfreev (self->unchecked);
  g_clear_pointer (&self->settled, g_variant_unref);
  g_free (self);
}

static void
watch_clear (Watch *self)
{
  for (int i = 0; i < N_STREAMS; i++)
    {
      if (self->streams[i].fd >= 0)
        close (self->streams[i].fd);
      g_string_free (self->texts[i], TRUE);
    }

  g_clear_object (&self->step);
  g_clear_object (&self->end);
  g_clear_pointer (&self->outcome, coheriq_outcome_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

/* The first verdict stands. */
G_GNUC_PRINTF (3, 4)
static void
give_verdict (Watch *self, CoheriqStatus status, const char *format, ...)
{
  g_autofree char *reason = NULL;
  va_list arguments;

  if (self->outcome->verdict != NULL)
    return;

  va_start (arguments, format);
  reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->outcome->verdict =
      self->step != NULL ? g_steal_pointer (&self->step) : coheriq_measurement_new (NULL);
  coheriq_measurement_set_status (self->outcome->verdict, status, reason);
}

/* Returns the start of the last line of @text that is not blank. */
static char *
quote (const GString *text)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (text->str, (gssize) text->len));
  const char *line = strrchr (valid, '\n');

  line = line != NULL ? line + 1 : valid;
  return g_utf8_make_valid (line, (gssize) strnlen (line, MAX_QUOTED_BYTES));
}

static void
take_inspection (CoheriqOutcome *outcome, GVariant *report)
{
  CoheriqEntry *entry = outcome->entry;
  g_autoptr (GVariant) lineage = NULL;
  g_autoptr (GVariant) overrides = NULL;
  g_autoptr (GVariantIter) circuits = NULL;
  g_autoptr (GVariantIter) engines = NULL;
  gboolean is_automatic;
  const char *name;
  const char *driver;
  guint32 index;
  guint32 kind;

  g_variant_get (report, "(@as@asa(usums)bbba(sb))", &lineage, &overrides, &circuits,
                 &entry->has_container, &entry->is_automatic, &outcome->has_plugin_file, &engines);
  coheriq_set_add_variant (entry->lineage, lineage);
  coheriq_set_add_variant (entry->overrides, overrides);

  while (g_variant_iter_next (engines, "(&sb)", &name, &is_automatic))
    {
      coheriq_set_add (outcome->installed, name);
      if (is_automatic)
        coheriq_set_add (outcome->automatic, name);
    }

  while (g_variant_iter_next (circuits, "(u&sum&s)", &index, &name, &kind, &driver))
    coheriq_entry_add_target (
        entry,
        coheriq_circuit_new (index, name, MIN (kind, COHERIQ_CIRCUIT_KIND_SOFTWARE), driver));
}

static gboolean
take_report (Watch *self, CoheriqMessage kind, GVariant *report)
{
  CoheriqOutcome *outcome = self->outcome;
  gint64 now = g_get_monotonic_time ();
  g_autoptr (GVariant) files = NULL;
  g_autoptr (GVariant) row = NULL;
  guint32 index;
  guint32 n_steps;

  outcome->longest_seconds =
      MAX (outcome->longest_seconds, (double) (now - self->heard_at) / G_USEC_PER_SEC);
  self->heard_at = now;
  g_clear_object (&self->step);

  if (kind == COHERIQ_MESSAGE_START)
    {
      g_variant_get (report, "(uu@r)", &index, &n_steps, &row);
      self->step = coheriq_measurement_from_variant (row);
      self->child->on_step ((double) index / MAX (n_steps, 1), self->step->class_name,
                            self->child->user_data);
    }
  else if (kind == COHERIQ_MESSAGE_ROW)
    g_ptr_array_add (outcome->rows, coheriq_measurement_from_variant (report));
  else if (kind == COHERIQ_MESSAGE_INSPECTION)
    take_inspection (outcome, report);
  else if (kind == COHERIQ_MESSAGE_END && self->end == NULL)
    {
      g_variant_get (report, "(@r@aay^asbbd@a{ss})", &row, &files, &outcome->unchecked,
                     &outcome->is_watched, &outcome->needs_passport, &outcome->startup_seconds,
                     &outcome->settled);
      outcome->startup_seconds = fmin (fmax (outcome->startup_seconds, 0), G_MAXINT);
      self->end = coheriq_measurement_from_variant (row);
      coheriq_set_add_variant (outcome->entry->files, files);
    }
  else
    return FALSE;

  return TRUE;
}

/* Takes the whole messages out of @text. Fails if it holds anything but reports. */
static gboolean
take_reports (Watch *self, GString *text)
{
  for (;;)
    {
      g_autoptr (GVariant) report = NULL;
      CoheriqMessage kind;
      gssize used = coheriq_message_parse (text->str, text->len, &kind, &report);

      if (used <= 0 || !take_report (self, kind, report))
        return used == 0 && text->len <= MAX_TEXT_BYTES;
      g_string_erase (text, 0, used);
    }
}

static void
take_text (Watch *self, int stream)
{
  GString *text = self->texts[stream];

  if (stream == REPORTS && !take_reports (self, text))
    give_verdict (self, COHERIQ_STATUS_NOISY, _ ("It wrote rubbish into the helper’s report"));

  self->outcome->has_printed |= stream == OUTPUT;
  if (stream == OUTPUT && !self->child->may_print)
    {
      g_autofree char *words = quote (text);

      give_verdict (self, COHERIQ_STATUS_NOISY, _ ("It printed on standard output: “%s”"), words);
    }

  if (stream != REPORTS && text->len > MAX_TEXT_BYTES)
    g_string_erase (text, 0, MAX_TEXT_BYTES / 2);
}

/* Tells whether anything came. */
static gboolean
read_streams (Watch *self, int timeout_ms)
{
  if (poll (self->streams, N_STREAMS, timeout_ms) <= 0)
    return FALSE;

  for (int i = 0; i < N_STREAMS; i++)
    if (self->streams[i].revents != 0)
      {
        char buffer[16384];
        gssize n = TEMP_FAILURE_RETRY (read (self->streams[i].fd, buffer, sizeof buffer));

        if (n > 0)
          {
            g_string_append_len (self->texts[i], buffer, n);
            take_text (self, i);
          }
        else
          {
            close (self->streams[i].fd);
            self->streams[i].fd = -1;
          }
      }

  return TRUE;
}

/* Leaves it to be reaped, so that its number cannot go to another process meanwhile. A program that
 * reaps all its children itself leaves @info empty. */
static gboolean
has_exited (Watch *self, siginfo_t *info)
{
  *info = (siginfo_t){ 0 };

  return waitid (P_PID, (id_t) self->pid, info, WEXITED | WNOHANG | WNOWAIT) == 0
             ? info->si_pid != 0
             : errno == ECHILD;
}

static void
judge_exit (Watch *self, const siginfo_t *info)
{
  g_autofree char *words = quote (self->texts[ERRORS]);
  const char *colon = *words != '\0' ? ": " : "";
  gboolean has_signal = info->si_pid != 0 && info->si_code != CLD_EXITED;

  /* These signals come from outside: from a user, a batch system or a lack of memory. */
  if (has_signal &&
      (info->si_status == SIGKILL || info->si_status == SIGTERM || info->si_status == SIGINT ||
       info->si_status == SIGHUP || info->si_status == SIGXCPU))
    {
      give_verdict (self, COHERIQ_STATUS_CRASHED,
                    _ ("Its helper process was killed by signal %d (%s)"), info->si_status,
                    g_strsignal (info->si_status));
      self->outcome->verdict->was_killed = TRUE;
    }
  else if (has_signal)
    give_verdict (self, COHERIQ_STATUS_CRASHED, _ ("It crashed with signal %d (%s)%s%s"),
                  info->si_status, g_strsignal (info->si_status), colon, words);
  else if (info->si_status != 0 || self->end == NULL)
    give_verdict (self, COHERIQ_STATUS_EXITED, _ ("It ended the process with status %d%s%s"),
                  info->si_status, colon, words);
  else
    self->outcome->verdict = g_object_ref (self->end);
}

static void
watch_run (Watch *self)
{
  gint64 limit = (gint64) (self->child->limit_seconds * G_USEC_PER_SEC);
  gboolean is_gone = FALSE;
  siginfo_t info = { 0 };

  self->heard_at = g_get_monotonic_time ();

  while (self->outcome->verdict == NULL && !g_cancellable_is_cancelled (self->child->cancellable))
    {
      /* Its own children may keep the pipes open after it has gone. */
      gboolean came = read_streams (self, is_gone                         ? 0
                                          : self->streams[REPORTS].fd < 0 ? 1
                                                                          : POLL_MS);

      if (is_gone && !came)
        judge_exit (self, &info);
      else if (g_get_monotonic_time () - self->heard_at > limit)
        give_verdict (self, COHERIQ_STATUS_TIMEOUT,
                      _ ("It did not answer within the time limit of %.3g s"),
                      self->child->limit_seconds);
      else if (!is_gone && !came)
        is_gone = has_exited (self, &info);
    }

  if (!has_exited (self, &info) || info.si_pid != 0)
    {
      kill (-self->pid, SIGKILL);
      kill (self->pid, SIGKILL);
      (void) TEMP_FAILURE_RETRY (waitpid (self->pid, NULL, 0));
    }
}

/* With a group of its own, it can be ended along with whatever it started. It must not outlive this
 * process, nor leave a core file in the user's folder. */
static void
set_up_child (gpointer data)
{
  setpgid (0, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

/* In a program that has closed its standard streams, a new descriptor gets one of their numbers,
 * and would be lost as the child's own are set up. */
static int
move_fd_up (int fd)
{
  int moved;

  if (fd < 0 || fd > STDERR_FILENO)
    return fd;

  moved = fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved < 0)
    return fd;

  close (fd);
  return moved;
}

int
coheriq_create_memory_file (GError **error)
{
  int fd = move_fd_up (memfd_create ("coheriq", MFD_CLOEXEC));

  if (fd < 0)
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, g_strerror (errno));

  return fd;
}

static gboolean
watch_start (Watch *self, const CoheriqJob *job, GError **error)
{
  const CoheriqChild *child = self->child;
  int job_fd = coheriq_create_memory_file (error);
  gboolean is_started = FALSE;
  int reports[2];

  if (job_fd < 0)
    return FALSE;

  if (!coheriq_message_write (job_fd, COHERIQ_MESSAGE_JOB, coheriq_job_to_variant (job)))
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, g_strerror (errno));
  else if (g_unix_open_pipe (reports, FD_CLOEXEC, error))
    {
      self->streams[REPORTS].fd = move_fd_up (reports[0]);
      reports[1] = move_fd_up (reports[1]);
      is_started = g_spawn_async_with_pipes_and_fds (
          child->folder, (const char *const *) child->argv,
          (const char *const *) child->environment,
          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES, set_up_child,
          NULL, -1, -1, -1, (int[]){ reports[1], child->results_fd, job_fd, child->recording_fd },
          (int[]){ COHERIQ_REPORT_FD, COHERIQ_RESULTS_FD, COHERIQ_JOB_FD, COHERIQ_RECORDING_FD },
          job->calls != NULL ? 4 : 3, &self->pid, NULL, &self->streams[OUTPUT].fd,
          &self->streams[ERRORS].fd, error);
      close (reports[1]);
    }

  close (job_fd);
  return is_started;
}

/* It is an error only that the process cannot be started, or that this is cancelled. */
CoheriqOutcome *
coheriq_child_run (const CoheriqChild *self, const CoheriqJob *job, GError **error)
{
  g_auto (Watch) watch = { .child = self, .outcome = g_new0 (CoheriqOutcome, 1) };

  for (int i = 0; i < N_STREAMS; i++)
    {
      watch.streams[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
      watch.texts[i] = g_string_new (NULL);
    }

  watch.outcome->rows = g_ptr_array_new_with_free_func (g_object_unref);
  watch.outcome->installed = g_ptr_array_new ();
  watch.outcome->automatic = g_ptr_array_new ();
  watch.outcome->is_watched = TRUE;
  watch.outcome->entry = coheriq_entry_new (job->request);
  watch.outcome->entry->is_composed = job->is_composed;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error) ||
      !watch_start (&watch, job, error))
    return NULL;

  watch_run (&watch);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  if (watch.texts[ERRORS]->len > 0)
    {
      g_autofree char *errors = g_utf8_make_valid (watch.texts[ERRORS]->str, -1);

      g_debug ("A helper process said: %s", errors);
    }

  return g_steal_pointer (&watch.outcome);
}
