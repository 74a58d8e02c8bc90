/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Splits DOMAIN=ENGINE. Either name may hold the sign too, so a known domain decides where. */
static char *
split_choice (const char *choice, const char *const *known, const char **engine)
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

/* Loads the engine, so that a wrong name is refused before the program starts. Whether it can run
 * is for the program to find out: that may depend on how it is launched. */
static gboolean
choose (const char *domain, const char *engine, GStrv *environment, GError **error)
{
  g_autofree char *variable = coheriq_get_engine_variable (domain, error);
  g_autoptr (CoheriqEngine) head =
      variable != NULL ? coheriq_inspect_engine (domain, engine, error) : NULL;

  if (head == NULL)
    return FALSE;

  *environment = g_environ_setenv (*environment, variable, engine, TRUE);
  return TRUE;
}

static int
fail_to_run (const char *program, const char *reason)
{
  g_autoptr (GError) error =
      g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot run “%s”: %s"), program, reason);

  return command_fail (error);
}

static const int awaited[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };

/* How this process was started, and the program should be. */
typedef struct
{
  sigset_t mask;
  struct sigaction actions[G_N_ELEMENTS (awaited)];
} Inherited;

/* GLib resets some signals in a child, which would undo nohup. */
static void
restore_signals (gpointer data)
{
  const Inherited *inherited = data;

  for (gsize i = 0; i < G_N_ELEMENTS (awaited); i++)
    if (inherited->actions[i].sa_handler == SIG_IGN)
      (void) signal (awaited[i], SIG_IGN);

  pthread_sigmask (SIG_SETMASK, &inherited->mask, NULL);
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
static int
pass_on_status (int status)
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

/* Runs the program as a child, and reports on all its processes once it has ended. */
static int
run_traced (char **program, GStrv *environment)
{
  g_autoptr (CoheriqTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  sigset_t signals;
  Inherited inherited;
  int status;
  GPid pid;

  sigemptyset (&signals);
  for (gsize i = 0; i < G_N_ELEMENTS (awaited); i++)
    {
      sigaddset (&signals, awaited[i]);
      sigaction (awaited[i], NULL, &inherited.actions[i]);
    }
  pthread_sigmask (SIG_BLOCK, &signals, &inherited.mask);
  /* If it is ignored, the program's status is thrown away. */
  (void) signal (SIGCHLD, SIG_DFL);

  trace = coheriq_trace_new (&error);
  if (trace == NULL)
    return command_fail (error);

  *environment = coheriq_trace_add_to_environ (trace, *environment);
  if (!g_spawn_async (NULL, program, *environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                          G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN,
                      restore_signals, &inherited, &pid, &error))
    return fail_to_run (program[0], error->message);

  status = wait_for_program (pid, &signals);
  /* A reader that has gone must not cost the program's status, or leave the counters behind. */
  (void) signal (SIGPIPE, SIG_IGN);
  coheriq_trace_report (trace, pid);
  g_clear_object (&trace);

  return pass_on_status (status);
}

int
command_run (int argc, char **argv)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* Taken now, so that the program gets nothing that an engine sets as it loads here. */
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (GStrv) known = coheriq_known_domains ();
  g_autoptr (GError) error = NULL;
  gboolean is_traced = FALSE;
  const GOptionEntry entries[] = {
    { "trace", 0, 0, G_OPTION_ARG_NONE, &is_traced,
      N_ ("Report the calls of every domain, over all of the command’s processes"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree gpointer *domains = NULL;
  char **program;
  int n_own = 1;

  while (n_own < argc && !g_str_equal (argv[n_own], "--"))
    n_own++;
  program = n_own + 1 < argc ? argv + n_own + 1 : NULL;

  if (!command_parse (&n_own, &argv, entries, 0, G_MAXINT))
    return EXIT_USAGE;

  if (n_own == 1 && !is_traced)
    return command_fail_usage (_ ("An argument is missing"));

  if (program == NULL)
    return command_fail_usage (_ ("The command to run is missing; it comes after “--”"));

  for (int i = 1; i < n_own; i++)
    {
      const char *engine;
      char *domain = split_choice (argv[i], (const char *const *) known, &engine);
      gboolean is_usable;

      if (domain == NULL)
        return command_fail_usage (_ ("“%s” is not of the form DOMAIN=ENGINE"), argv[i]);

      if (!g_hash_table_add (chosen, domain))
        return command_fail_usage (_ ("Domain “%s” is given twice; “a+b” combines two engines"),
                                   domain);

      output_divert ();
      is_usable = choose (domain, engine, &environment, &error);
      output_restore ();

      if (!is_usable)
        return command_fail (error);
    }

  if (!is_traced)
    domains = g_hash_table_get_keys_as_array (chosen, NULL);

  output_divert ();
  environment = coheriq_adopt_in_environ (environment, (const char *const *) domains);
  output_restore ();

  if (is_traced)
    return run_traced (program, &environment);

  execvpe (program[0], program, environment);
  return fail_to_run (program[0], g_strerror (errno));
}
