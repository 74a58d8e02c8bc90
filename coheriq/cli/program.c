/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "program.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* Returns the words after “--”, or NULL if there are none, and leaves @argc counting those before.
 */
char **
program_take (int *argc, char **argv)
{
  int n_all = *argc;

  *argc = 1;
  while (*argc < n_all && !g_str_equal (argv[*argc], "--"))
    (*argc)++;

  return *argc + 1 < n_all ? argv + *argc + 1 : NULL;
}

/* Splits DOMAIN=ENGINE. Either name may hold the sign too, so a known domain decides where. */
char *
program_split_choice (const char *choice, const char *const *known, const char **engine)
{
  const char *sign = strchr (choice, '=');

  for (const char *at = sign; at != NULL; at = strchr (at + 1, '='))
    {
      g_autofree char *domain = g_strndup (choice, (gsize) (at - choice));

      if (g_strv_contains (known, domain))
        sign = at;
    }

  *engine = sign != NULL ? sign + 1 : "";
  return sign != NULL && sign != choice && **engine != '\0'
             ? g_strndup (choice, (gsize) (sign - choice))
             : NULL;
}

int
program_fail_to_run (const char *name, const char *reason)
{
  g_autoptr (GError) error =
      g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot run “%s”: %s"), name, reason);

  return command_fail (error);
}

static const int awaited[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };

/* How this process was started, and the program should be. */
static struct
{
  sigset_t mask;
  struct sigaction actions[G_N_ELEMENTS (awaited)];
} inherited;

static sigset_t held;

/* GLib resets some signals in a child, which would undo nohup. */
static void
restore_signals (gpointer data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (awaited); i++)
    if (inherited.actions[i].sa_handler == SIG_IGN)
      (void) signal (awaited[i], SIG_IGN);

  pthread_sigmask (SIG_SETMASK, &inherited.mask, NULL);
}

/* Waits for the program, and passes on to it the blocked @signals that a process sends here. Those
 * of the terminal reach the program by themselves. Returns its wait status. */
static int
wait_for_program (GPid pid, const sigset_t *signals)
{
  /* A library's thread, which has not blocked SIGCHLD, may swallow it. */
  const struct timespec interval = { .tv_nsec = 200000000 };
  int status = 0;

  while (waitpid (pid, &status, WNOHANG) == 0)
    {
      siginfo_t info;
      int number = sigtimedwait (signals, &info, &interval);

      if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != pid)
        kill (pid, number);
    }

  return status;
}

/* Ends as the program did, so that a shell or a job scheduler sees no difference. */
int
program_pass_on_status (int status)
{
  sigset_t fatal;

  if (!WIFSIGNALED (status))
    return WEXITSTATUS (status);

  /* A second core file would replace the program's. */
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  (void) signal (WTERMSIG (status), SIG_DFL);
  sigemptyset (&fatal);
  sigaddset (&fatal, WTERMSIG (status));
  pthread_sigmask (SIG_UNBLOCK, &fatal, NULL);
  (void) raise (WTERMSIG (status));

  return 128 + WTERMSIG (status);
}

/* From now on, a signal leaves this process time to report and to remove its files. */
void
program_hold_signals (void)
{
  sigemptyset (&held);
  for (gsize i = 0; i < G_N_ELEMENTS (awaited); i++)
    {
      sigaddset (&held, awaited[i]);
      sigaction (awaited[i], NULL, &inherited.actions[i]);
    }

  pthread_sigmask (SIG_BLOCK, &held, &inherited.mask);
  /* If it is ignored, the program's status is thrown away. */
  (void) signal (SIGCHLD, SIG_DFL);
}

/* The signals that came meanwhile were meant for the program, and are dropped. */
void
program_release_signals (void)
{
  while (sigtimedwait (&held, NULL, &(struct timespec){ 0 }) > 0)
    ;

  pthread_sigmask (SIG_SETMASK, &inherited.mask, NULL);
}

/* Runs the program as a child while signals are held, and gives its wait @status. If it cannot be
 * started, this says why. */
gboolean
program_run (char **program, GStrv environment, GPid *pid, int *status)
{
  g_autoptr (GError) error = NULL;

  if (!g_spawn_async (NULL, program, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                          G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN,
                      restore_signals, NULL, pid, &error))
    {
      program_fail_to_run (program[0], error->message);
      return FALSE;
    }

  *status = wait_for_program (*pid, &held);
  /* A reader that has gone must not cost the program's status, or leave files behind. */
  (void) signal (SIGPIPE, SIG_IGN);
  return TRUE;
}
