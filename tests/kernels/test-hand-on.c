/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What becomes of a call that an engine does not answer. Each case has a process of its own. */

#include "engines.h"

typedef struct
{
  const char *path;
  const char *engine;
  void (*test) (void);
} Case;

static CoheriqKernelsArray *x;
static GPtrArray *messages;

static void
record (const char *domain, GLogLevelFlags level, const char *message, gpointer unused)
{
  g_ptr_array_add (messages, g_strdup (message));
}

static void
answer (int code, const char *message)
{
  g_clear_error (&fussy_answer);
  fussy_answer = g_error_new_literal (COHERIQ_KERNELS_ERROR, code, message);
}

static void
assert_sum (CoheriqKernelsArray *array, double wanted)
{
  g_autoptr (GError) error = NULL;
  double sum;

  coheriq_kernels_sum (array, &sum, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpfloat (sum, ==, wanted);
}

static void
assert_sum_fails (CoheriqKernelsArray *array, GQuark domain, int code, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  double sum;

  g_assert_false (coheriq_kernels_sum (array, &sum, NULL, &error));
  g_assert_error (error, domain, code);
  g_assert_true (g_pattern_match_simple (pattern, error->message));
  g_assert_false (coheriq_kernels_sum (array, &sum, NULL, NULL));
}

static void
test_codes (void)
{
  static const int codes[] = { COHERIQ_KERNELS_ERROR_UNSUPPORTED, COHERIQ_KERNELS_ERROR_UNAVAILABLE,
                               COHERIQ_KERNELS_ERROR_FAILED };

  for (guint i = 0; i < G_N_ELEMENTS (codes); i++)
    {
      double sum;

      answer (codes[i], "100% busy");
      assert_sum (x, 6);
      g_assert_true (coheriq_kernels_sum (x, &sum, NULL, NULL));
      g_assert_cmpstr (coheriq_engine_get_name (coheriq_kernels_get_last_engine ()), ==,
                       "reference");
      g_assert_cmpuint (messages->len, ==, i + 1);
      g_assert_cmpstr (messages->pdata[i], ==,
                       "Engine “fussy” hands sum on to “reference”: 100% busy");
    }

  g_assert_cmpuint (n_fussy_calls, ==, 6);
  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, NULL), ==, 6);
}

static void
test_other_errors (void)
{
  answer (COHERIQ_KERNELS_ERROR_NO_MEMORY, "full");
  assert_sum_fails (x, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY, "full");

  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "same code");
  fussy_answer->domain = G_IO_ERROR;
  assert_sum_fails (x, G_IO_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED, "same code");

  g_clear_error (&fussy_answer);
  assert_sum_fails (x, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED,
                    "*“fussy”*sum*no reason");
  g_assert_null (coheriq_kernels_axpb (1, x, 0, NULL, NULL));

  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, NULL), ==, 0);
  g_assert_cmpuint (messages->len, ==, 0);
}

static void
test_bad_arguments (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (coheriq_kernels_axpb (1, x, 0, x, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_READ_ONLY);
  g_assert_cmpuint (n_fussy_calls, ==, 0);
}

static void
test_causes (void)
{
  g_autoptr (CoheriqKernelsArray) y = NULL;

  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "length 7");
  assert_sum (x, 6);
  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "length 1009");
  assert_sum (x, 6);
  g_assert_cmpuint (messages->len, ==, 1);

  y = coheriq_kernels_axpb (2, x, 1, NULL, NULL);
  g_assert_cmpuint (messages->len, ==, 2);
  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "type");
  assert_sum (y, 15);
  g_assert_cmpuint (messages->len, ==, 3);

  /* An engine with ever new reasons cannot flood the log. */
  for (gsize i = 1; i <= 100; i++)
    {
      g_autofree char *reason = g_strnfill (i, 'x');

      answer (COHERIQ_KERNELS_ERROR_FAILED, reason);
      assert_sum (x, 6);
    }

  g_assert_cmpuint (messages->len, <, 20);
  g_assert_cmpuint (coheriq_kernels_count_hand_ons ("fussy", "sum"), ==, 103);
  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, "axpb"), ==, 1);
  g_assert_cmpuint (coheriq_kernels_count_hand_ons ("reference", NULL), ==, 0);
}

static gpointer
sum_often (gpointer unused)
{
  for (guint i = 0; i < 2000; i++)
    assert_sum (x, 6);
  return NULL;
}

static void
test_threads (void)
{
  GThread *threads[4];

  answer (COHERIQ_KERNELS_ERROR_UNAVAILABLE, "busy");
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("caller", sum_often, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);

  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, NULL), ==, 8000);
  g_assert_cmpuint (messages->len, ==, 1);
}

static void
test_lineage (void)
{
  answer (COHERIQ_KERNELS_ERROR_FAILED, "no");
  assert_sum (x, 106);

  g_assert_cmpuint (messages->len, ==, 2);
  g_assert_cmpstr (messages->pdata[0], ==, "Engine “fussy” hands sum on to “layer”: no");
  g_assert_cmpstr (messages->pdata[1], ==, "Engine “shy” hands sum on to “reference”: shy");
  g_assert_cmpuint (coheriq_kernels_count_hand_ons ("layer", NULL), ==, 0);
}

/* The error names the engine that declined, and the layer above it does not hand that on. */
static void
test_strict (void)
{
  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "too odd");

  g_setenv ("COHERIQ_STRICT", "1", TRUE);
  assert_sum_fails (x, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_STRICT,
                    "*“fussy”*sum*COHERIQ_STRICT*: too odd");
  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, NULL), ==, 2);
  g_assert_cmpuint (messages->len, ==, 0);

  g_setenv ("COHERIQ_STRICT", "0", TRUE);
  assert_sum (x, 106);
  g_setenv ("COHERIQ_STRICT", "", TRUE);
  assert_sum (x, 106);
}

static void
test_wrapped_arrays (void)
{
  g_autoptr (CoheriqKernelsArray) y = NULL;
  g_autoptr (CoheriqKernelsArray) z = NULL;
  g_autoptr (GError) error = NULL;
  double dot;

  answer (COHERIQ_KERNELS_ERROR_UNSUPPORTED, "foreign");
  y = coheriq_kernels_axpb (2, x, 1, NULL, NULL);
  z = coheriq_kernels_axpb (1, y, 1, NULL, NULL);
  g_assert_cmpstr (coheriq_kernels_array_get_location (x), ==, COHERIQ_KERNELS_HOST);
  g_assert_cmpstr (coheriq_kernels_array_get_location (y), ==, "boxed");
  assert_sum (z, 18);

  /* The first array's mapping must end, although the second's fails. */
  g_object_set_data (G_OBJECT (z), "is-lost", z);
  assert_sum_fails (z, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED, "lost");
  g_assert_false (coheriq_kernels_dot (y, z, &dot, NULL, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED);
  assert_sum (y, 15);
}

static void
test_wrong_array (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (coheriq_kernels_cumsum (x, NULL, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE);
}

static void
run_case (gconstpointer data)
{
  static float elements[] = { 1, 2, 3 };
  const Case *self = data;
  g_autoptr (GError) error = NULL;

  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return;
    }

  g_unsetenv ("COHERIQ_STRICT");
  messages = g_ptr_array_new_with_free_func (g_free);
  g_log_set_handler ("Coheriq", G_LOG_LEVEL_MESSAGE, record, NULL);

  register_engines ();
  coheriq_enable_engine ("kernels", self->engine, &error);
  g_assert_no_error (error);

  x = coheriq_kernels_array_new_borrowed (COHERIQ_KERNELS_DTYPE_FLOAT32, 1, 3, 1, elements, FALSE,
                                          NULL, NULL, NULL);
  self->test ();
  g_object_unref (x);
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "/hand-on/codes", "fussy", test_codes },
    { "/hand-on/other-errors", "fussy", test_other_errors },
    { "/hand-on/bad-arguments", "fussy", test_bad_arguments },
    { "/hand-on/causes", "fussy", test_causes },
    { "/hand-on/threads", "fussy", test_threads },
    { "/hand-on/lineage", "fussy+layer+shy", test_lineage },
    { "/hand-on/strict", "layer+fussy", test_strict },
    { "/hand-on/wrapped-arrays", "boxed+fussy", test_wrapped_arrays },
    { "/hand-on/wrong-array", "liar", test_wrong_array },
  };

  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], run_case);

  return g_test_run ();
}
