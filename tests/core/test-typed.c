/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Typed candidates, with engines that the program defines. */

#include "support.h"
#include "toy.h"

#include <sys/wait.h>
#include <unistd.h>

COHERIQ_DEFINE_ENGINE (wrapper, ToyDomain, TOY_TYPE_DOMAIN, "wrapper")

/* A class candidate: wraps the container that the next engine builds. */
static GListModel *
wrapper_make_list (ToyDomain *self, guint length)
{
  g_autoptr (GListModel) inner = toy_domain_make_list (wrapper_next (self), length);
  GListStore *outer = g_list_store_new (G_TYPE_LIST_MODEL);

  g_list_store_append (outer, inner);
  return G_LIST_MODEL (outer);
}

static char *
wrapper_trail (ToyDomain *self)
{
  return toy_extend_trail ("wrapper", wrapper_next (self));
}

static void
wrapper_class_init (ToyDomainClass *klass)
{
  klass->make_list = wrapper_make_list;
  klass->trail = wrapper_trail;
}

/* Chains up as a GObject would, so its base's code runs on an instance of another type. */
COHERIQ_DEFINE_ENGINE (chainer, ToyDomain, TOY_TYPE_DOMAIN, "chainer", "wrapper")

static char *
chainer_trail (ToyDomain *self)
{
  g_autofree char *rest = TOY_DOMAIN_CLASS (chainer_parent_class)->trail (self);

  return g_strconcat ("chainer>", rest, NULL);
}

static void
chainer_class_init (ToyDomainClass *klass)
{
  klass->trail = chainer_trail;
}

/* Claims `add` without changing the slot. */
COHERIQ_DEFINE_ENGINE (keeper, ToyDomain, TOY_TYPE_DOMAIN, "keeper")

static const char *kept_candidate = "add";

static void
keeper_class_init (ToyDomainClass *klass)
{
  coheriq_engine_class_override (COHERIQ_ENGINE_CLASS (klass), kept_candidate);
}

/* A domain whose candidate returns a structure. */

typedef struct
{
  int low;
  int high;
} Span;

#define RULER_CANDIDATES(X, D) X (D, Span, widen, (Span, span), (GError **, error))

G_DECLARE_DERIVABLE_TYPE (RulerDomain, ruler_domain, RULER, DOMAIN, CoheriqDomain)

struct _RulerDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (RulerDomain, RULER_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (RulerDomain, ruler, RULER_CANDIDATES)
COHERIQ_DEFINE_DOMAIN (RulerDomain, ruler, RULER_CANDIDATES, "ruler", "RULER", NULL)

static Span
ruler_domain_real_widen (RulerDomain *self, Span span, GError **error)
{
  return (Span){ span.low - 1, span.high + 1 };
}

static void
test_structure_result (void)
{
  g_autoptr (GError) error = NULL;
  Span span = { 3, 4 };

  g_setenv ("RULER_ENGINE", "absent", TRUE);
  span = ruler_widen (span, &error);
  assert_refused (span.low != 0 || span.high != 0, ENGINE_NOT_FOUND, "*“absent”*");

  g_unsetenv ("RULER_ENGINE");
  span = ruler_widen (span, &error);
  g_assert_no_error (error);
  g_assert_cmpint (span.low, ==, -1);
  g_assert_cmpint (span.high, ==, 1);
}

static void
test_reference (void)
{
  g_autoptr (GError) error = NULL;
  int value = 1;

  toy_bump (&value);
  g_assert_cmpint (value, ==, 2);
  g_assert_cmpint (toy_add (2, 3), ==, 5);
  assert_works (toy_halve (8, &value, &error));
  g_assert_cmpint (value, ==, 4);
  assert_gives (toy_take_notes (), "");

  assert_refused (coheriq_enable_engine ("toy", "left", &error), SETTLED, "*first use of “bump”*");

  g_assert_false (toy_halve (7, &value, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT);
}

static void
test_class_candidate (void)
{
  g_autoptr (GListModel) outer = NULL;
  g_autoptr (GListModel) inner = NULL;
  g_autoptr (GError) error = NULL;

  assert_works (wrapper_register (&error));
  assert_works (coheriq_enable_engine ("toy", "wrapper", &error));

  outer = toy_make_list (3);
  g_assert_cmpuint (g_list_model_get_n_items (outer), ==, 1);
  inner = g_list_model_get_item (outer, 0);
  g_assert_cmpuint (g_list_model_get_n_items (inner), ==, 3);
}

static void
test_next_follows_the_defining_type (void)
{
  g_autoptr (GError) error = NULL;

  assert_works (wrapper_register (&error));
  assert_works (chainer_register (&error));
  g_assert_cmpuint (g_type_parent (chainer_type), ==, wrapper_type);

  assert_works (coheriq_enable_engine ("toy", "chainer+base", &error));
  assert_gives (toy_trail (), "chainer>wrapper>base>reference");
}

static void
test_override_by_name (void)
{
  g_autoptr (GError) error = NULL;

  kept_candidate = "ad";
  assert_refused (keeper_register (&error), ENGINE, "*“ad”*Did you mean “add”?");

  kept_candidate = "add";
  assert_works (keeper_register (&error));
  assert_works (coheriq_enable_engine ("toy", "keeper+left", &error));
  g_assert_cmpstr (get_owner ("toy", "add"), ==, "keeper");
  g_assert_cmpint (toy_add (2, 3), ==, 5);
}

static void
test_hybrid_in_code (void)
{
  g_autoptr (GError) error = NULL;

  assert_works (wrapper_register (&error));
  assert_works (coheriq_register_engine (
      "toy", "mix", (const char *const[]){ "right", "wrapper", NULL }, G_TYPE_NONE, &error));
  g_setenv ("TOY_ENGINE", "mix", TRUE);
  assert_gives (toy_trail (), "right>base>wrapper>reference");
}

static void
test_given_class (void)
{
  g_autoptr (GError) error = NULL;
  GType child;

  assert_works (wrapper_register (&error));
  child = g_type_register_static_simple (wrapper_type, "Child", sizeof (ToyDomainClass), NULL,
                                         sizeof (ToyDomain), NULL, 0);

  assert_refused (coheriq_register_engine ("toy", "e", NULL, G_TYPE_OBJECT, &error), ENGINE,
                  "*not a concrete subclass of ToyDomain");
  assert_refused (coheriq_register_engine ("toy", "e", NULL, wrapper_type, &error), ENGINE,
                  "*already that of another engine");
  assert_refused (
      coheriq_register_engine ("toy", "e", (const char *const[]){ "base", NULL }, child, &error),
      INHERITANCE, "*must then be its first base");

  assert_works (coheriq_register_engine ("toy", "e", NULL, child, &error));
  assert_gives (describe_lineage ("toy", "e"), "e wrapper reference");
}

static void
test_failed_first_use_with_error (void)
{
  g_autoptr (GError) error = NULL;
  int half;

  g_setenv ("TOY_ENGINE", "lfet", TRUE);
  assert_refused (toy_halve (2, &half, &error), ENGINE_NOT_FOUND,
                  "*(from TOY_ENGINE)*Did you mean “left”?");
  g_assert_false (toy_halve (2, &half, NULL));
  assert_refused (coheriq_settle_domain ("toy", &error), ENGINE_NOT_FOUND, "*lfet*");

  assert_works (coheriq_enable_engine ("toy", "left", &error));
  assert_works (toy_halve (2, &half, &error));
}

static void
test_failed_first_use_without_error (void)
{
  if (g_test_subprocess ())
    {
      g_setenv ("TOY_ENGINE", "lfet", TRUE);
      toy_add (1, 2);
      return;
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*No engine “lfet”*TOY_ENGINE*Did you mean “left”*");
}

static void
test_name_taken (void)
{
  g_autoptr (GError) error = NULL;
  int half;

  define_domain ("toy", NULL, "f");
  assert_refused (toy_halve (2, &half, &error), DOMAIN, "*already a domain called “toy”");
}

static void
test_described_container (void)
{
  g_autoptr (CoheriqEngine) head = coheriq_inspect_engine ("toy", "left", NULL);

  g_assert_true (coheriq_domain_is_container (COHERIQ_DOMAIN (head), "make_list"));
  g_assert_false (coheriq_domain_is_container (COHERIQ_DOMAIN (head), "add"));
}

static void
test_fork (void)
{
  g_autoptr (GError) error = NULL;
  int status;
  pid_t child;

  assert_works (coheriq_enable_engine ("toy", "left", &error));

  child = fork ();
  if (child == 0)
    {
      g_setenv ("TOY_ENGINE", "right", TRUE);
      assert_gives (toy_trail (), "left>base>reference");
      assert_refused (coheriq_enable_engine ("toy", "right", &error), SETTLED, "*“left”*");
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_isolated_test ("/typed/reference", test_reference);
  add_isolated_test ("/typed/structure-result", test_structure_result);
  add_isolated_test ("/typed/class-candidate", test_class_candidate);
  add_isolated_test ("/typed/described-container", test_described_container);
  add_isolated_test ("/typed/next-follows-the-defining-type", test_next_follows_the_defining_type);
  add_isolated_test ("/typed/override-by-name", test_override_by_name);
  add_isolated_test ("/typed/hybrid-in-code", test_hybrid_in_code);
  add_isolated_test ("/typed/given-class", test_given_class);
  add_isolated_test ("/typed/failed-first-use/with-error", test_failed_first_use_with_error);
  g_test_add_func ("/typed/failed-first-use/without-error", test_failed_first_use_without_error);
  add_isolated_test ("/typed/name-taken", test_name_taken);
  add_isolated_test ("/typed/fork", test_fork);

  return g_test_run ();
}
