/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches a helper process. It polls in the calling thread, since `auto` runs inside any program,
 * which may have no main loop, or its own handler of SIGCHLD. */

#include "config.h"

#include "coheriq-child-private.h"
#include "coheriq-protocol-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_LINE_BYTES (1 << 20)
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
  CoheriqChild *child;
  GPid pid;
  struct pollfd streams[N_STREAMS];
  GString *texts[N_STREAMS];
  gint64 heard_at;
  /* The step that it is in, and its last word. */
  JsonObject *step;
  JsonObject *end;
  JsonObject *outcome;
} Watch;

static void
watch_clear (Watch *self)
{
  for (int i = 0; i < N_STREAMS; i++)
    {
      if (self->streams[i].fd >= 0)
        close (self->streams[i].fd);
      g_string_free (self->texts[i], TRUE);
    }

  g_clear_pointer (&self->step, json_object_unref);
  g_clear_pointer (&self->end, json_object_unref);
  g_clear_pointer (&self->outcome, json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

static gboolean
has_verdict (Watch *self)
{
  return json_object_has_member (self->outcome, "status");
}

/* The first verdict stands. */
G_GNUC_PRINTF (3, 4)
static void
give_verdict (Watch *self, const char *status, const char *format, ...)
{
  g_autofree char *reason = NULL;
  va_list arguments;

  if (has_verdict (self))
    return;

  va_start (arguments, format);
  reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  coheriq_json_set_string (self->outcome, "status", status);
  coheriq_json_set_string (self->outcome, "reason", reason);
  coheriq_json_copy (self->outcome, self->step, "class", "workload", "size", NULL);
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

static gboolean
take_report (Watch *self, const char *line, gsize length)
{
  g_autoptr (JsonObject) message = coheriq_json_parse (line, length);
  const char *event = coheriq_json_get_string (message, "event", "");
  gint64 now = g_get_monotonic_time ();

  self->child->longest_seconds =
      MAX (self->child->longest_seconds, (double) (now - self->heard_at) / G_USEC_PER_SEC);
  self->heard_at = now;

  if (g_str_equal (event, "start"))
    {
      g_clear_pointer (&self->step, json_object_unref);
      self->step = g_steal_pointer (&message);
      self->child->started_step (self->step, self->child->user_data);
    }
  else if (g_str_equal (event, "row"))
    {
      g_clear_pointer (&self->step, json_object_unref);
      json_array_add_object_element (json_object_get_array_member (self->outcome, "rows"),
                                     g_steal_pointer (&message));
    }
  else if (g_str_equal (event, "survey"))
    coheriq_json_copy (self->outcome, message, "lineage", "automatic", "has_plugin", "circuits",
                       NULL);
  else if (g_str_equal (event, "end") && self->end == NULL &&
           coheriq_json_get_string (message, "status", NULL) != NULL)
    self->end = g_steal_pointer (&message);
  else
    return FALSE;

  return TRUE;
}

static void
take_text (Watch *self, int stream)
{
  GString *text = self->texts[stream];
  gboolean is_sound = TRUE;
  const char *end;
  gsize used = 0;

  while (stream == REPORTS && is_sound &&
         (end = memchr (text->str + used, '\n', text->len - used)) != NULL)
    {
      is_sound = take_report (self, text->str + used, (gsize) (end - text->str) - used);
      used = (gsize) (end - text->str) + 1;
    }
  g_string_erase (text, 0, (gssize) used);

  if (stream == REPORTS && (!is_sound || text->len > MAX_LINE_BYTES))
    give_verdict (self, "noisy", _ ("It wrote rubbish into the helper’s report"));

  self->child->has_printed |= stream == OUTPUT;
  if (stream == OUTPUT && !self->child->may_print)
    {
      g_autofree char *words = quote (text);

      give_verdict (self, "noisy", _ ("It printed on standard output: “%s”"), words);
    }

  if (stream != REPORTS && text->len > MAX_LINE_BYTES)
    g_string_erase (text, 0, MAX_LINE_BYTES / 2);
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

  if (info->si_pid != 0 && info->si_code != CLD_EXITED)
    give_verdict (self, "crashed", _ ("It crashed with signal %d (%s)%s%s"), info->si_status,
                  g_strsignal (info->si_status), colon, words);
  else if (info->si_status != 0 || self->end == NULL)
    give_verdict (self, "exited", _ ("It ended the process with status %d%s%s"), info->si_status,
                  colon, words);
  else if (!has_verdict (self))
    coheriq_json_copy (self->outcome, self->end, "status", "reason", NULL);
}

static void
watch_run (Watch *self)
{
  gint64 limit = (gint64) (self->child->limit_seconds * G_USEC_PER_SEC);
  gboolean is_gone = FALSE;
  siginfo_t info = { 0 };

  self->heard_at = g_get_monotonic_time ();

  while (!has_verdict (self) && !g_cancellable_is_cancelled (self->child->cancellable))
    {
      /* Its own children may keep the pipes open after it has gone. */
      gboolean came = read_streams (self, is_gone                         ? 0
                                          : self->streams[REPORTS].fd < 0 ? 1
                                                                          : POLL_MS);

      if (is_gone && !came)
        judge_exit (self, &info);
      else if (g_get_monotonic_time () - self->heard_at > limit)
        give_verdict (self, "timeout", _ ("It did not answer within the time limit of %.3g s"),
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
int
coheriq_move_fd_up (int fd)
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

/* Returns the outcome: its "status" and "reason", the "class", "workload" and "size" that it died
 * in, its "rows" and "files", and what a survey found. It is an error only that the process cannot
 * be started, or that this is cancelled. */
JsonObject *
coheriq_child_run (CoheriqChild *self, GError **error)
{
  g_auto (Watch) watch = { .child = self, .outcome = json_object_new () };
  gboolean is_started;
  int reports[2];

  for (int i = 0; i < N_STREAMS; i++)
    {
      watch.streams[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
      watch.texts[i] = g_string_new (NULL);
    }
  coheriq_json_set_array (watch.outcome, "rows");

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error) ||
      !g_unix_open_pipe (reports, FD_CLOEXEC, error))
    return NULL;

  watch.streams[REPORTS].fd = coheriq_move_fd_up (reports[0]);
  reports[1] = coheriq_move_fd_up (reports[1]);
  is_started = g_spawn_async_with_pipes_and_fds (
      NULL, (const char *const *) self->argv, (const char *const *) self->environment,
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES, set_up_child, NULL,
      -1, -1, -1, (int[]){ reports[1], self->results_fd },
      (int[]){ COHERIQ_REPORT_FD, COHERIQ_RESULTS_FD }, 2, &watch.pid, NULL,
      &watch.streams[OUTPUT].fd, &watch.streams[ERRORS].fd, error);
  close (reports[1]);

  if (!is_started)
    return NULL;

  watch_run (&watch);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  if (watch.texts[ERRORS]->len > 0)
    {
      g_autofree char *errors = g_utf8_make_valid (watch.texts[ERRORS]->str, -1);

      g_debug ("A helper process said: %s", errors);
    }

  coheriq_json_copy (watch.outcome, watch.end, "files", "needs_passport", NULL);
  return g_steal_pointer (&watch.outcome);
}
