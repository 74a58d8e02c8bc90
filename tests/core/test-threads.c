/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads that race through set-up. `./dev races` runs this under ThreadSanitizer, which sees
 * pthreads but not GLib's own primitives. */

#include "support.h"
#include "toy.h"

#include <pthread.h>

#define N_THREADS 32

static pthread_barrier_t barrier;

static void
race (void *(*func) (void *), guint n_threads, gpointer *results)
{
  pthread_t threads[N_THREADS];

  pthread_barrier_init (&barrier, NULL, n_threads);
  for (guint i = 0; i < n_threads; i++)
    g_assert_cmpint (pthread_create (&threads[i], NULL, func, GUINT_TO_POINTER (i)), ==, 0);
  for (guint i = 0; i < n_threads; i++)
    pthread_join (threads[i], &results[i]);
}

static void *
do_anything_then_use (void *number)
{
  static const char *const requests[] = { "left", "right", "diamond", "fickle+base" };
  guint i = GPOINTER_TO_UINT (number);
  const char *request = requests[i / 4 % G_N_ELEMENTS (requests)];
  g_autoptr (GError) error = NULL;

  pthread_barrier_wait (&barrier);

  if (i % 4 == 0 && coheriq_enable_engine ("toy", request, &error))
    g_assert_cmpstr (coheriq_active_engine ("toy", NULL), ==, request);
  else if (i % 4 == 0)
    g_assert_error (error, COHERIQ_ERROR, COHERIQ_ERROR_SETTLED);
  else if (i % 4 == 1)
    assert_gives (list_available ("toy"), "reference base diamond fickle left right");
  else if (i % 4 == 2)
    g_free (describe_lineage ("toy", request));

  return toy_trail ();
}

static guint
count_occurrences (const char *text, const char *word)
{
  g_auto (GStrv) pieces = g_strsplit (text, word, -1);

  return g_strv_length (pieces) - 1;
}

static void
test_one_engine_wins (void)
{
  gpointer trails[N_THREADS];
  g_autofree char *notes = NULL;

  g_setenv ("TOY_ENGINE", "right+left", TRUE);
  race (do_anything_then_use, N_THREADS, trails);

  for (guint i = 0; i < N_THREADS; i++)
    assert_gives (toy_trail (), trails[i]);
  for (guint i = 0; i < N_THREADS; i++)
    g_free (trails[i]);

  notes = toy_take_notes ();
  g_assert_cmpuint (count_occurrences (notes, "activate:base"), ==, 1);
  g_assert_cmpuint (count_occurrences (notes, "load:base"), ==, 1);
  g_assert_cmpuint (count_occurrences (notes, "load:left"), ==, 1);
}

static void *
load_as_a_base (void *number)
{
  g_autofree char *name = g_strdup_printf ("child-%u", GPOINTER_TO_UINT (number));
  g_autoptr (GError) error = NULL;

  pthread_barrier_wait (&barrier);
  assert_works (define_engine (
      "toy", name, GPOINTER_TO_UINT (number) % 2 ? "left right" : "right left", "", &error));

  return NULL;
}

static void
test_plugins_load_once (void)
{
  gpointer results[N_THREADS];
  g_autofree char *notes = NULL;

  race (load_as_a_base, N_THREADS, results);

  notes = toy_take_notes ();
  g_assert_cmpuint (count_occurrences (notes, "load:"), ==, 3);
}

static const char *const pair[] = { "first", "second" };

/* Uses the other domain, once both are in activation. */
static gboolean
use_the_other (CoheriqEngine *engine, gpointer other, GError **error)
{
  pthread_barrier_wait (&barrier);

  return coheriq_settle_domain (other, error) != NULL;
}

static void *
enable_one_of_the_pair (void *number)
{
  GError *error = NULL;

  coheriq_enable_engine (pair[GPOINTER_TO_UINT (number)], "needy", &error);
  return error;
}

static void
test_domains_that_need_each_other (void)
{
  g_autoptr (GError) error = NULL;
  gpointer errors[2];

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (CoheriqEngineBuilder) builder = NULL;

      define_domain (pair[i], NULL, "f");
      builder = start_engine (pair[i], "needy", "", "f");
      coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_ACTIVATE, use_the_other,
                                       (gpointer) pair[1 - i], NULL);
      assert_works (coheriq_engine_builder_materialize (builder, &error));
    }

  race (enable_one_of_the_pair, 2, errors);

  /* The thread that would have closed the circle gets an error, and the other one goes on. */
  g_assert_true ((errors[0] == NULL) != (errors[1] == NULL));
  error = errors[0] != NULL ? errors[0] : errors[1];
  assert_refused (FALSE, UNAVAILABLE, "*being set up*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_isolated_test ("/threads/one-engine-wins", test_one_engine_wins);
  add_isolated_test ("/threads/plugins-load-once", test_plugins_load_once);
  add_isolated_test ("/threads/domains-that-need-each-other", test_domains_that_need_each_other);

  return g_test_run ();
}
