/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gets the outcome of a run from a workload, and holds it to the reference's. */

#include "config.h"

#include "coheriq-answer-private.h"
#include "coheriq-compare-private.h"
#include "coheriq/core/coheriq-error.h"

#include <glib/gi18n-lib.h>

void
coheriq_answer_clear (CoheriqAnswer *self)
{
  g_clear_pointer (&self->result, g_variant_unref);
  g_clear_pointer (&self->arguments, g_variant_unref);
  g_clear_pointer (&self->changes, g_variant_unref);
  g_clear_pointer (&self->bounds, g_variant_unref);
}

gboolean
coheriq_workload_checks_itself (CoheriqWorkload *workload)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);

  return klass->get_tree == NULL && klass->get_result == NULL;
}

/* Unlike g_variant_equal (), this never falls back on printing both. */
gboolean
coheriq_are_identical (GVariant *a, GVariant *b)
{
  g_autoptr (GBytes) first = g_variant_get_data_as_bytes (a);
  g_autoptr (GBytes) second = g_variant_get_data_as_bytes (b);

  return g_variant_is_of_type (a, g_variant_get_type (b)) && g_bytes_equal (first, second);
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN, message);
  return FALSE;
}

/* Takes over @bytes, and copies them, since they may be the workload's own buffer. */
static GVariant *
take_doubles (GBytes *bytes, GError **error)
{
  g_autoptr (GBytes) owned = bytes;

  if (owned == NULL || (g_bytes_get_size (owned) % sizeof (double) != 0 &&
                        !refuse (error, _ ("A workload must give an array of doubles"))))
    return NULL;

  return g_variant_ref_sink (
      g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, g_bytes_get_data (owned, NULL),
                                 g_bytes_get_size (owned) / sizeof (double), sizeof (double)));
}

/* Takes over @tree. Boxing and serializing it copies whatever memory it shares with the problem. */
static GVariant *
take_tree (GVariant *tree)
{
  g_autoptr (GVariant) owned = tree != NULL ? g_variant_take_ref (tree) : NULL;
  g_autoptr (GVariant) box = tree != NULL ? g_variant_new_variant (owned) : NULL;

  if (box == NULL)
    return NULL;

  g_variant_get_data (g_variant_ref_sink (box));
  return g_variant_get_variant (box);
}

gboolean
coheriq_answer_fetch_result (CoheriqAnswer *self, CoheriqWorkload *workload, GError **error)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);

  if (coheriq_workload_checks_itself (workload))
    return TRUE;

  g_clear_pointer (&self->result, g_variant_unref);
  self->result = klass->get_tree != NULL
                     ? take_tree (klass->get_tree (workload, error))
                     : take_doubles (klass->get_result (workload, error), error);
  return self->result != NULL;
}

/* Call it before the run, and again afterwards. */
gboolean
coheriq_answer_fetch_arguments (CoheriqAnswer *self, CoheriqWorkload *workload, GError **error)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);
  g_auto (GVariantBuilder) changes = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) now =
      take_tree (klass->get_arguments != NULL ? klass->get_arguments (workload, error)
                                              : g_variant_new ("a{sv}", NULL));
  GVariantIter iter;
  const char *name;
  GVariant *after;

  if (now == NULL)
    return FALSE;
  if (!g_variant_is_of_type (now, G_VARIANT_TYPE_VARDICT))
    return refuse (error, _ ("A workload must give its arguments as an “a{sv}”"));

  if (self->arguments == NULL)
    {
      self->arguments = g_steal_pointer (&now);
      return TRUE;
    }

  g_variant_iter_init (&iter, now);
  while (g_variant_iter_loop (&iter, "{&sv}", &name, &after))
    {
      g_autoptr (GVariant) before = g_variant_lookup_value (self->arguments, name, NULL);

      if (before == NULL || !coheriq_are_identical (before, after))
        g_variant_builder_add (&changes, "{sv}", name, after);
    }

  self->changes = g_variant_ref_sink (g_variant_builder_end (&changes));
  return TRUE;
}

gboolean
coheriq_answer_fetch_bounds (CoheriqAnswer *self, CoheriqWorkload *workload, GError **error)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);
  gboolean has_bounds = klass->get_bounds != NULL && klass->get_tree == NULL;

  self->bounds = take_doubles (
      has_bounds ? klass->get_bounds (workload, error) : g_bytes_new (NULL, 0), error);
  if (self->bounds == NULL)
    return FALSE;

  return !has_bounds || g_variant_n_children (self->bounds) == 1 ||
         g_variant_n_children (self->bounds) == g_variant_n_children (self->result) ||
         refuse (error, _ ("A workload must give one bound, or one for each number of its result"));
}

/* Of the verdicts on an answer's parts, the first miss stands, and failing that the first other. */
static void
keep_worst (GError **verdict, GError *found)
{
  if (found != NULL && found->code == COHERIQ_RESULT_ERROR_WRONG &&
      g_error_matches (*verdict, COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_UNCHECKED))
    g_clear_error (verdict);

  if (*verdict == NULL)
    *verdict = found;
  else
    g_clear_error (&found);
}

/* These return a CoheriqResultError, or NULL if all is well. */
static GError *
compare (CoheriqWorkload *workload,
         CoheriqComparison comparison,
         GVariant *expected,
         GVariant *actual)
{
  CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (workload);
  GError *verdict = NULL;

  comparison.single_tolerance = comparison.tolerance > 0 ? priv->single_tolerance : 0;
  if (!coheriq_compare (&comparison, expected, actual, &verdict) && priv->error == 0)
    {
      priv->error = comparison.error;
      priv->bound = comparison.bound;
    }

  priv->difference = MAX (priv->difference, comparison.difference);
  return verdict;
}

static GError *
check_result (const CoheriqAnswer *self, const CoheriqAnswer *expected, CoheriqWorkload *workload)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);
  CoheriqComparison comparison = { .tolerance =
                                       coheriq_workload_get_private (workload)->tolerance };
  g_autoptr (GError) cause = NULL;

  if (klass->judge == NULL)
    {
      comparison.bounds =
          g_variant_get_fixed_array (expected->bounds, &comparison.n_bounds, sizeof (double));
      return compare (workload, comparison, expected->result, self->result);
    }

  if (klass->judge (workload, expected->result, self->result, &cause) && cause == NULL)
    return NULL;
  if (cause != NULL && cause->domain == COHERIQ_RESULT_ERROR)
    return g_steal_pointer (&cause);

  return g_error_new_literal (COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG,
                              cause != NULL ? cause->message
                                            : _ ("The workload’s judge rejects the result"));
}

/* Where many results are right, many states of an argument that the reference changes are too. */
static GError *
check_argument (const CoheriqAnswer *self,
                const CoheriqAnswer *expected,
                CoheriqWorkload *workload,
                const char *name)
{
  CoheriqComparison comparison = { name, coheriq_workload_get_private (workload)->tolerance };
  g_autoptr (GVariant) wanted =
      expected->changes != NULL ? g_variant_lookup_value (expected->changes, name, NULL) : NULL;
  g_autoptr (GVariant) before = g_variant_lookup_value (self->arguments, name, NULL);
  g_autoptr (GVariant) after = g_variant_lookup_value (self->changes, name, NULL);
  g_autoptr (GError) detail = NULL;

  if (wanted != NULL && COHERIQ_WORKLOAD_GET_CLASS (workload)->judge != NULL)
    return NULL;
  if (wanted != NULL && (after != NULL || before != NULL))
    return compare (workload, comparison, wanted, after != NULL ? after : before);
  if (wanted != NULL)
    return g_error_new (COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG,
                        _ ("It left its argument “%s” alone, which the reference changes"), name);

  if (before != NULL)
    detail = compare (workload, (CoheriqComparison){ name }, before, after);

  return g_error_new (COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG,
                      _ ("It changed its argument “%s”, which the reference leaves alone%s%s"),
                      name, detail != NULL ? ". " : "", detail != NULL ? detail->message : "");
}

/* Fails with a CoheriqResultError. The arguments count only if they were fetched. */
gboolean
coheriq_answer_check (const CoheriqAnswer *self,
                      const CoheriqAnswer *expected,
                      CoheriqWorkload *workload,
                      GError **error)
{
  GVariant *const lists[] = { self->changes, self->changes != NULL ? expected->changes : NULL };
  GError *verdict = check_result (self, expected, workload);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (gsize j = 0; lists[i] != NULL && j < g_variant_n_children (lists[i]); j++)
      {
        const char *name;

        g_variant_get_child (lists[i], j, "{&sv}", &name, NULL);
        keep_worst (&verdict, check_argument (self, expected, workload, name));
      }

  if (verdict == NULL)
    return TRUE;

  g_propagate_error (error, verdict);
  return FALSE;
}
