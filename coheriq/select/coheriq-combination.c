/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses at most one engine for each domain. An engine may settle another domain, as those of
 * `numpy.fft` do with `kernels`, and a process has only one engine for that. */

#include "config.h"

#include "coheriq-combination-private.h"
#include "coheriq/core/coheriq-activation.h"

typedef struct
{
  const GArray *options;
  const GPtrArray *used;
  /* For each used domain so far, its CoheriqOption, or NULL for the reference. */
  GPtrArray *chosen;
  GPtrArray *best;
  double best_score;
} Search;

/* Whether @a could have what it had in its helper, in a program in which @domain has @b, or with
 * NULL the reference. An engine that merely used that domain, and enabled nothing, takes any. */
static gboolean
allows (const CoheriqOption *a, const char *domain, const CoheriqOption *b)
{
  const char *name, *engine, *other;
  GVariantIter iter;

  g_variant_iter_init (&iter, a->settled);
  while (g_variant_iter_next (&iter, "{&s&s}", &name, &engine))
    {
      gboolean is_own = g_str_equal (name, domain);

      if (g_str_equal (name, a->domain) || (is_own && g_str_equal (engine, COHERIQ_REFERENCE)))
        continue;

      if (b != NULL && g_variant_lookup (b->settled, name, "&s", &other)
              ? !g_str_equal (engine, other)
              : is_own)
        return FALSE;
    }

  return TRUE;
}

static gboolean
fits (const Search *self, const CoheriqOption *option)
{
  const char *domain = self->used->pdata[self->chosen->len];

  for (guint i = 0; i < self->chosen->len; i++)
    {
      const CoheriqOption *other = self->chosen->pdata[i];

      if ((option != NULL && !allows (option, self->used->pdata[i], other)) ||
          (other != NULL && !allows (other, domain, option)))
        return FALSE;
    }

  return TRUE;
}

/* Returns what the domains that are still open could save at most. */
static double
get_ceiling (const Search *self)
{
  double total = 0;

  for (guint i = self->chosen->len; i < self->used->len; i++)
    {
      double most = 0;

      for (guint j = 0; j < self->options->len; j++)
        if (g_array_index (self->options, CoheriqOption, j).domain == self->used->pdata[i])
          most = MAX (most, g_array_index (self->options, CoheriqOption, j).score);
      total += most;
    }

  return total;
}

static void
search (Search *self, double score)
{
  if (score + get_ceiling (self) <= self->best_score)
    return;

  if (self->chosen->len == self->used->len)
    {
      g_ptr_array_set_size (self->best, 0);
      g_ptr_array_extend (self->best, self->chosen, NULL, NULL);
      self->best_score = score;
      return;
    }

  for (guint i = 0; i <= self->options->len; i++)
    {
      CoheriqOption *option =
          i < self->options->len ? &g_array_index (self->options, CoheriqOption, i) : NULL;

      if ((option != NULL && option->domain != self->used->pdata[self->chosen->len]) ||
          !fits (self, option))
        continue;

      g_ptr_array_add (self->chosen, option);
      search (self, score + (option != NULL ? option->score : 0));
      g_ptr_array_set_size (self->chosen, (int) self->chosen->len - 1);
    }
}

/* Returns those of @options that save the most together. @used has the interned names of the
 * domains that the program calls itself. */
GPtrArray *
coheriq_combine (const GArray *options, const GPtrArray *used)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  Search state = { options, used, chosen, g_ptr_array_new () };

  search (&state, 0);
  while (g_ptr_array_remove (state.best, NULL))
    ;

  return state.best;
}
