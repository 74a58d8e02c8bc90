/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes calls for a trace to report. Each argument is one step, such as `add=3`. */

#include "toy.h"

#include <coheriq/coheriq-kernels.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* It adds small numbers, and has a reason for each kind that it does not. */
COHERIQ_DEFINE_ENGINE (picky, ToyDomain, TOY_TYPE_DOMAIN, "picky")

static const char *reason = "odd";

static int
picky_add (ToyDomain *self, int a, int b)
{
  if (a == 0)
    return b;

  if (a == 99)
    (void) raise (SIGKILL);

  /* It passes on even numbers without a word, and negative ones to the public function. */
  if (a < 0)
    {
      g_usleep (20000);
      return toy_add (a + 1, b) - 1;
    }

  if (a % 2 == 1)
    coheriq_engine_decline_or_exit (COHERIQ_ENGINE (self), "add", reason);
  return toy_domain_add (picky_next (self), a, b);
}

static gboolean
picky_halve (ToyDomain *self, int value, int *half, GError **error)
{
  /* This is no call of `add` from outside. */
  value = toy_domain_add (picky_next (self), value, 0);

  coheriq_engine_count_transfer (COHERIQ_ENGINE (self), 3000, 20);
  return coheriq_engine_decline (COHERIQ_ENGINE (self), "halve", "never learnt", error) &&
         toy_domain_halve (picky_next (self), value, half, error);
}

static void
picky_class_init (ToyDomainClass *klass)
{
  klass->add = picky_add;
  klass->halve = picky_halve;
}

static void
add (int a)
{
  g_assert_cmpint (toy_add (a, 10), ==, a + 10);
}

/* Forks a worker that makes one call, and then ends as @how says. */
static void
run_worker (const char *how)
{
  if (fork () == 0)
    {
      add (g_str_equal (how, "in-call") ? 99 : 0);
      if (g_str_equal (how, "term"))
        (void) raise (SIGTERM);
      _exit (0);
    }

  g_assert_cmpint (wait (NULL), >, 0);
}

static void
decline_often (int n_reasons)
{
  for (int i = 0; i < n_reasons; i++)
    {
      g_autofree char *numbered = g_strdup_printf ("length %d", i);
      g_autofree char *worded = g_strnfill ((gsize) i % 100 + 1, 'x');

      reason = i < n_reasons / 2 ? numbered : worded;
      add (1);
    }
}

static gboolean
step (const char *verb, const char *text, GError **error)
{
  int number = (int) g_ascii_strtoll (text, NULL, 10);
  int half;

  if (g_str_equal (verb, "add"))
    add (number);
  else if (g_str_equal (verb, "halve"))
    return toy_halve (number, &half, error);
  else if (g_str_equal (verb, "halve-quietly"))
    toy_halve (number, &half, NULL);
  else if (g_str_equal (verb, "reason"))
    reason = text;
  else if (g_str_equal (verb, "reasons"))
    decline_often (number);
  else if (g_str_equal (verb, "worker"))
    run_worker (text);
  else if (g_str_equal (verb, "enable"))
    return coheriq_enable_engine ("toy", text, error);
  else if (g_str_equal (verb, "engine"))
    return coheriq_register_engine ("toy", text, NULL, G_TYPE_NONE, error);
  else if (g_str_equal (verb, "hybrid"))
    return coheriq_register_engine ("toy", text, (const char *[]){ "trace", "picky", NULL },
                                    G_TYPE_NONE, error);
  else if (g_str_equal (verb, "kernels"))
    return coheriq_kernels_synchronize (error);
  else if (g_str_equal (verb, "sleep"))
    {
      g_print ("sleeping\n");
      pause ();
    }
  else
    g_assert_not_reached ();

  return TRUE;
}

int
main (int argc, char **argv)
{
  (void) setlocale (LC_ALL, "");
  g_assert_true (picky_register (NULL));

  for (int i = 1; i < argc; i++)
    {
      char *sign = strchr (argv[i], '=');
      g_autoptr (GError) error = NULL;

      if (sign != NULL)
        *sign = '\0';
      if (!step (argv[i], sign != NULL ? sign + 1 : "", &error))
        g_print ("%s\n", error->message);
    }

  return 0;
}
