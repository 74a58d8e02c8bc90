/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program that uses the sample domain, and its helper, in which time is what the engines say. */

#include "sample.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static gboolean is_helper;
static guint n_allocations;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int
clock_gettime (clockid_t id, struct timespec *now)
{
  if (!is_helper)
    return (int) syscall (SYS_clock_gettime, id, now);

  *now = (struct timespec){ (time_t) (sample_clock / 1e9), (long) fmod (sample_clock, 1e9) };
  return 0;
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && defined(__GLIBC__)
void *__libc_malloc (size_t size);

void *
malloc (size_t size)
{
  __atomic_fetch_add (&n_allocations, 1, __ATOMIC_RELAXED);
  return __libc_malloc (size);
}
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static gboolean
enable (const char *engine, GError **error)
{
  if (!coheriq_enable_engine ("sample", engine, error))
    return FALSE;

  g_print ("%s\n", coheriq_active_engine ("sample", NULL));
  return TRUE;
}

/* Takes triples of a class, bytes and a location, which is empty for none. */
static gboolean
ask_policy (char **words, GError **error)
{
  g_autoptr (CoheriqPassport) passport = coheriq_passport_load ("sample", error);

  for (; passport != NULL && words[0] != NULL; words += 3)
    {
      guint64 bytes = g_ascii_strtoull (words[1], NULL, 10);
      guint before = n_allocations;
      const char *answer =
          coheriq_passport_select (passport, words[0], bytes, *words[2] != '\0' ? words[2] : NULL);

      g_assert_cmpuint (n_allocations, ==, before);
      g_print ("%s\n", answer);
    }

  return passport != NULL;
}

typedef struct
{
  GThread *thread;
  GCancellable *cancellable;
  const char *cancel_at;
  GAsyncResult *result;
  double fraction;
  gboolean is_released;
} Watcher;

static void
on_progress (double fraction, const char *engine, const char *class_name, gpointer data)
{
  Watcher *self = data;

  g_assert_true (g_thread_self () == self->thread);
  g_assert_null (self->result);
  g_assert_true (fraction >= self->fraction && fraction <= 1);
  self->fraction = fraction;
  g_print ("%s %s\n", engine, class_name != NULL ? class_name : "-");

  if (g_strcmp0 (engine, self->cancel_at) == 0 && g_strcmp0 (class_name, "fold") == 0)
    g_cancellable_cancel (self->cancellable);
}

static void
on_release (gpointer data)
{
  ((Watcher *) data)->is_released = TRUE;
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  ((Watcher *) data)->result = g_object_ref (result);
}

static gboolean
probe_in_background (const char *cancel_at, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Watcher watcher = { g_thread_self (), cancellable, cancel_at };
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autofree char *choice = NULL;

  coheriq_probe_async ("sample", NULL, COHERIQ_PROBE_FLAGS_QUICK, cancellable, on_progress,
                       &watcher, on_release, on_done, &watcher);
  while (!watcher.is_released)
    g_main_context_iteration (NULL, TRUE);

  passport = coheriq_probe_finish (watcher.result, error);
  g_object_unref (watcher.result);
  g_assert_null (coheriq_active_engine ("sample", NULL));

  choice = passport != NULL ? coheriq_passport_choose (passport, NULL, error) : NULL;
  if (choice != NULL)
    g_print ("%s\n", choice);

  return choice != NULL;
}

static gboolean
enable_in_background (const char *cancel_at, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Watcher watcher = { g_thread_self (), cancellable, cancel_at };
  g_autoptr (GAsyncResult) result = NULL;

  coheriq_enable_engine_async ("sample", COHERIQ_AUTO, cancellable, on_progress, &watcher,
                               on_release, on_done, &watcher);
  while (!watcher.is_released)
    g_main_context_iteration (NULL, TRUE);

  result = watcher.result;
  return coheriq_enable_engine_finish (result, error);
}

static gboolean
run (const char *command, char **arguments, GError **error)
{
  if (g_str_equal (command, "select"))
    return ask_policy (arguments, error);
  if (g_str_equal (command, "async"))
    return probe_in_background (arguments[0], error);
  if (g_str_equal (command, "enable-async"))
    return enable_in_background (arguments[0], error);
  if (g_str_equal (command, "define"))
    return coheriq_register_engine ("sample", arguments[0], NULL, G_TYPE_NONE, error) &&
           enable (COHERIQ_AUTO, error);

  if (g_str_equal (command, "enable-without-children"))
    (void) signal (SIGCHLD, SIG_IGN);

  return enable (arguments[0], error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  (void) setlocale (LC_ALL, "");
  g_type_ensure (SAMPLE_TYPE_DOMAIN);

  is_helper = g_str_equal (argv[1], "helper");
  if (is_helper)
    return coheriq_run_helper ((const char *const *) argv + 1);

  if (run (argv[1], argv + 2, &error))
    return EXIT_SUCCESS;

  g_printerr ("%s\n", error->message);
  return EXIT_FAILURE;
}
