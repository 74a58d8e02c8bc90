/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Forks while another thread is stopped at each kind of place in set-up. */

#include "support.h"
#include "toy.h"

#include <coheriq/coheriq-kernels.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t is_stalled;
static sem_t may_go_on;

/* The plugin calls it too. */
void stall (void);

void
stall (void)
{
  sem_post (&is_stalled);
  sem_wait (&may_go_on);
}

static void
run_in_child (GTestFunc func, int expected_status)
{
  pid_t child = fork ();
  int status;

  if (child == 0)
    {
      alarm (60);
      func ();
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFEXITED (status));
  g_assert_cmpint (WEXITSTATUS (status), ==, expected_status);
}

static void
fork_during (GThreadFunc setup, GTestFunc in_child, int expected_status)
{
  GThread *thread = g_thread_new (NULL, setup, NULL);

  sem_wait (&is_stalled);
  run_in_child (in_child, expected_status);
  sem_post (&may_go_on);
  g_assert_true (g_thread_join (thread));
}

static gboolean
stall_as_hook (CoheriqEngine *engine, gpointer data, GError **error)
{
  stall ();
  return TRUE;
}

static gpointer
enable_stalled (gpointer data)
{
  return GINT_TO_POINTER (coheriq_enable_engine ("toy", "stalled", NULL));
}

static void
define_stalled (CoheriqStage stage)
{
  g_autoptr (CoheriqEngineBuilder) builder = start_engine ("toy", "stalled", "", "");
  g_autoptr (GError) error = NULL;

  coheriq_engine_builder_set_hook (builder, stage, stall_as_hook, NULL, NULL);
  assert_works (coheriq_engine_builder_materialize (builder, &error));
}

static gboolean
borrow_array (GError **error)
{
  float element = 0;
  g_autoptr (CoheriqKernelsArray) array = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT32, 1, 1, 1, &element, FALSE, NULL, NULL, error);

  return array != NULL;
}

static void
all_setup_is_refused (void)
{
  g_autoptr (GError) error = NULL;
  int half;

  assert_refused (toy_halve (4, &half, &error), FORKED, "*forked while another thread*");
  assert_refused (coheriq_enable_engine ("toy", "reference", &error), FORKED, "*");
  assert_refused (coheriq_inspect_engine ("toy", "base", &error), FORKED, "*");
  assert_refused (coheriq_list_engines ("toy", &error), FORKED, "*");
  assert_refused (coheriq_engine_builder_new ("toy", "new", &error), FORKED, "*");
  assert_refused (coheriq_domain_builder_new ("new", NULL, NULL, &error), FORKED, "*");
  assert_refused (coheriq_kernels_synchronize (&error), FORKED, "*");
  assert_refused (borrow_array (&error), FORKED, "*");
  assert_refused (coheriq_settle_domain ("kernels", &error), FORKED, "*");
}

static void
toy_works (void)
{
  g_assert_cmpint (toy_add (2, 3), ==, 5);
}

static void
grandchild_is_refused_too (void)
{
  all_setup_is_refused ();
  run_in_child (all_setup_is_refused, 0);
}

static void
test_activation (void)
{
  define_stalled (COHERIQ_STAGE_ACTIVATE);
  fork_during (enable_stalled, grandchild_is_refused_too, 0);

  /* The parent is unharmed, and so is a later child. */
  toy_works ();
  run_in_child (toy_works, 0);
}

static void
test_candidate_without_error (void)
{
  define_stalled (COHERIQ_STAGE_CHECK);
  fork_during (enable_stalled, toy_works, EXIT_FAILURE);
}

static void
kernels_work (void)
{
  g_autoptr (GError) error = NULL;

  assert_works (borrow_array (&error));
  assert_works (coheriq_kernels_synchronize (&error));
  assert_works (coheriq_enable_engine ("kernels", "reference", &error));
}

static void
test_settled_domain (void)
{
  g_autoptr (GError) error = NULL;

  assert_works (coheriq_enable_engine ("kernels", "reference", &error));
  define_stalled (COHERIQ_STAGE_ACTIVATE);
  fork_during (enable_stalled, kernels_work, 0);
}

static void
test_plugin_loading (void)
{
  g_autofree char *root = g_test_build_filename (G_TEST_BUILT, "core", "plugins", NULL);

  coheriq_add_search_path (root);
  fork_during (enable_stalled, all_setup_is_refused, 0);
}

#define LAZY_CANDIDATES(X, D) X (D, gboolean, ping, (GError **, error))

G_DECLARE_DERIVABLE_TYPE (LazyDomain, lazy_domain, LAZY, DOMAIN, CoheriqDomain)

struct _LazyDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (LazyDomain, LAZY_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (LazyDomain, lazy, LAZY_CANDIDATES)
COHERIQ_DEFINE_DOMAIN_WITH_CODE (
    LazyDomain, lazy, LAZY_CANDIDATES, "lazy", NULL, NULL, stall (), {})

static gboolean
lazy_domain_real_ping (LazyDomain *self, GError **error)
{
  return TRUE;
}

static gpointer
ping (gpointer data)
{
  return GINT_TO_POINTER (lazy_ping (NULL));
}

static void
ping_is_refused (void)
{
  g_autoptr (GError) error = NULL;

  assert_refused (lazy_ping (&error), FORKED, "*");
}

static void
test_type_initialization (void)
{
  fork_during (ping, ping_is_refused, 0);
}

static void
other_domain_works (void)
{
  define_domain ("other", NULL, "f");
  g_assert_cmpstr (get_owner ("other", "f"), ==, "reference");
}

static gboolean
fork_as_hook (CoheriqEngine *engine, gpointer data, GError **error)
{
  run_in_child (other_domain_works, 0);
  return TRUE;
}

/* The thread that forks survives, with whatever it holds. */
static void
test_own_setup (void)
{
  g_autoptr (CoheriqEngineBuilder) builder = start_engine ("toy", "forker", "", "");
  g_autoptr (GError) error = NULL;

  coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_ACTIVATE, fork_as_hook, NULL, NULL);
  assert_works (coheriq_engine_builder_materialize (builder, &error));
  assert_works (coheriq_enable_engine ("toy", "forker", &error));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  sem_init (&is_stalled, 0, 0);
  sem_init (&may_go_on, 0, 0);

  add_isolated_test ("/fork/activation", test_activation);
  add_isolated_test ("/fork/candidate-without-error", test_candidate_without_error);
  add_isolated_test ("/fork/settled-domain", test_settled_domain);
  add_isolated_test ("/fork/plugin-loading", test_plugin_loading);
  add_isolated_test ("/fork/type-initialization", test_type_initialization);
  add_isolated_test ("/fork/own-setup", test_own_setup);

  return g_test_run ();
}
