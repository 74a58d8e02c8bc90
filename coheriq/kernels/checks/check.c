/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The running of a check. What it calls never depends on a result, so that the ranks of a job stay
 * in step after a miss. */

#include "config.h"

#include "call.h"
#include "check.h"

#include <glib/gi18n-lib.h>

/* Sizes in elements: up to which the rare forms are tried, all the layouts, and more than one. */
#define MAX_RARE 200
#define MAX_ALL_LAYOUTS 10000
#define MAX_SOME_LAYOUTS (1 << 24)
#define N_REPEATS 130
/* Besides the first. */
#define N_THREADS 3

#define ENGINE PLACE_ENGINE
#define ALIGNED PLACE_ALIGNED
#define UNALIGNED PLACE_UNALIGNED

/* A costly problem takes the first few alone. */
static const Layout layouts[] = {
  { N_ ("engine’s arrays"), { ENGINE, ENGINE, ENGINE }, OUTPUT_NEW },
  { N_ ("unaligned"), { UNALIGNED, UNALIGNED, UNALIGNED }, OUTPUT_GIVEN, UNALIGNED },
  { N_ ("in place"), { ENGINE, ENGINE }, OUTPUT_FIRST_INPUT },
  { N_ ("unaligned, in place"), { UNALIGNED, UNALIGNED }, OUTPUT_FIRST_INPUT },
  { N_ ("engine’s array first"), { ENGINE, UNALIGNED, ALIGNED }, OUTPUT_GIVEN, ALIGNED },
  { N_ ("borrowed array first"), { ALIGNED, ENGINE, ENGINE }, OUTPUT_GIVEN, ENGINE },
  { N_ ("in place of the second input"), { UNALIGNED, ENGINE }, OUTPUT_SECOND_INPUT },
  { N_ ("in place through another array"), { ALIGNED, ALIGNED }, OUTPUT_ALIAS },
};

G_STATIC_ASSERT (G_N_ELEMENTS (layouts) <= MAX_RESULTS);

static gsize
count_elements (const Sample *sample)
{
  return sample->shape.n_rows * sample->shape.n_columns;
}

static gboolean
is_tried (const Check *self, const Sample *sample, Level level)
{
  return sample->level == level &&
         (sample->types == 0 || (sample->types & 1U << self->dtype) != 0) &&
         (sample == self->samples || (self->mode != MODE_SCALES && self->mode != MODE_REPEATED));
}

/* Gives the number of elements in the largest sample of @level, or 0 if there is none. */
gsize
check_get_size (const Check *self, Level level)
{
  gsize size = self->script != NULL && level == LEVEL_QUICK ? 1 : 0;

  for (const Sample *sample = self->samples; sample != NULL && sample->shape.n_dims != 0; sample++)
    if (is_tried (self, sample, level))
      size = MAX (size, count_elements (sample));

  return size;
}

static gsize
count_layouts (const Problem *p)
{
  if (count_elements (&p->sample) > MAX_SOME_LAYOUTS)
    return 1;
  if (p->sample.level == LEVEL_HUGE || p->sample.specials != NULL ||
      (p->form->flags & FORM_RARE) != 0)
    return 3;

  return count_elements (&p->sample) > MAX_ALL_LAYOUTS ? 4 : G_N_ELEMENTS (layouts);
}

static void
try_layouts (Problem model, const Special *special)
{
  g_auto (Problem) p = model;
  g_auto (Judge) judge = { 0 };

  if (!problem_init (&p, special))
    return;

  for (const Layout *layout = layouts; layout < layouts + count_layouts (&p); layout++)
    if (layout_fits (layout, &p))
      {
        g_auto (Call) call = { 0 };
        GError *error = NULL;

        if (call_init (&call, &p, layout, &error) && call_run (&call, &error))
          call_inspect (&call, &judge);
        else
          problem_report (&p, layout->name, &error, 0, 0);
      }

  judge_run (&judge, &p);
}

/* Shows what an engine keeps from one call to the next: a count that overflows, scratch space that
 * stays dirty, or a copy of an array that has changed since. */
static void
try_repeats (Problem model, const Layout *layout, guint n_calls)
{
  g_auto (Problem) p = model;
  g_auto (Call) call = { 0 };
  GError *error = NULL;

  for (guint i = 0; i < n_calls && problem_init (&p, NULL) && layout_fits (layout, &p); i++)
    {
      g_auto (Judge) judge = { 0 };

      if (!(i == 0 ? call_init (&call, &p, layout, &error) : call_refill (&call, &error)) ||
          !call_run (&call, &error))
        {
          problem_report (&p, layout->name, &error, 0, 0);
          return;
        }

      call_inspect (&call, &judge);
      judge_run (&judge, &p);
      problem_clear (&p);

      /* The calls after a wrong one add nothing. */
      if (p.has_missed)
        p.report = NULL;
    }
}

static gpointer
run_caller (gpointer model)
{
  try_repeats (*(Problem *) model, &layouts[0], 2);
  return NULL;
}

/* The one engine that docs/kernels.md excuses from taking calls from several threads at once. */
static gboolean
is_under_mpi (void)
{
  g_autoptr (GList) lineage = coheriq_engine_get_lineage (coheriq_settle_domain ("kernels", NULL));

  for (GList *link = lineage; link != NULL; link = link->next)
    if (g_str_equal (coheriq_engine_get_name (link->data), "mpi"))
      return TRUE;

  return FALSE;
}

static void
try_threads (Problem model)
{
  guint n_threads = is_under_mpi () ? 0 : N_THREADS;
  Problem models[N_THREADS];
  GThread *threads[N_THREADS];

  for (guint i = 0; i < n_threads; i++)
    {
      models[i] = model;
      models[i].seed += i + 1;
      threads[i] = g_thread_new ("caller", run_caller, &models[i]);
    }

  run_caller (&model);
  for (guint i = 0; i < n_threads; i++)
    g_thread_join (threads[i]);
}

static void
try_sample (const Check *self, Problem model)
{
  gboolean is_first_type = g_bit_nth_lsf (self->kernel->types, -1) == (int) self->dtype;

  if (self->mode == MODE_NON_FINITE)
    model.sample.specials = non_finite_specials;

  if (self->mode == MODE_THREADS)
    try_threads (model);
  else if (self->mode == MODE_REPEATED)
    for (gsize i = 0; i < 2; i++)
      try_repeats (model, &layouts[i], is_first_type ? N_REPEATS : 3);
  else if (self->mode == MODE_SCALES)
    for (model.sample.values = VALUES_NEGATIVE; model.sample.values <= VALUES_VAST;
         model.sample.values++)
      try_layouts (model, NULL);
  else if (model.sample.specials == NULL)
    try_layouts (model, NULL);
  else
    for (const Special *special = model.sample.specials; special->elements[0].re != 0; special++)
      try_layouts (model, special);
}

/* Runs the samples of one level. The caller frees the report's text. */
void
check_run (const Check *self, Level level, Report *report)
{
  Problem model = { self->kernel, .dtype = self->dtype, g_str_hash (self->path), report };
  g_autoptr (GError) error = NULL;

  if (self->script != NULL && level == LEVEL_QUICK && !self->script->run (self->dtype, &error))
    *report = (Report){ g_strdup (error->message), error->domain == COHERIQ_RESULT_ERROR };

  for (const Sample *sample = self->samples; sample != NULL && sample->shape.n_dims != 0; sample++)
    for (model.form = self->kernel->forms; model.form->text != NULL; model.form++)
      {
        gboolean is_small = self->mode != MODE_REPEATED && count_elements (sample) < MAX_RARE;

        model.sample = *sample;
        model.seed++;

        if (is_tried (self, sample, level) && (is_small || (model.form->flags & FORM_RARE) == 0))
          try_sample (self, model);
      }
}
