/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sample.h"

#define REFERENCE_COST 100

double sample_clock;
double sample_queued;
const char *sample_location;
double sample_transfer_cost;

G_DECLARE_FINAL_TYPE (SampleWorkload, sample_workload, SAMPLE, WORKLOAD, CoheriqWorkload)

struct _SampleWorkload
{
  CoheriqWorkload parent_instance;
  gboolean (*call) (const double *x, double *out, gsize n, GError **error);
  double *x;
  double *out;
  gsize n;
};

G_DEFINE_FINAL_TYPE (SampleWorkload, sample_workload, COHERIQ_TYPE_WORKLOAD)

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  SampleWorkload *self = SAMPLE_WORKLOAD (workload);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  self->n = size;
  self->x = g_renew (double, self->x, size);
  g_free (self->out);
  self->out = g_new0 (double, size);
  for (gsize i = 0; i < size; i++)
    self->x[i] = g_rand_double_range (rand, 1, 2);

  if (g_getenv ("SAMPLE_CHATTER") != NULL)
    g_print ("The domain is talkative\n");

  g_object_set (self, "bytes", size * sizeof (double), NULL);
  return TRUE;
}

static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  SampleWorkload *self = (SampleWorkload *) workload;

  return self->call (self->x, self->out, self->n, error);
}

static GBytes *
get_result (CoheriqWorkload *workload, GError **error)
{
  SampleWorkload *self = SAMPLE_WORKLOAD (workload);

  sample_clock += sample_queued;
  sample_queued = 0;
  g_object_set (self, "location", sample_location, NULL);
  return g_bytes_new (self->out, self->n * sizeof (double));
}

static void
sample_workload_finalize (GObject *object)
{
  g_free (SAMPLE_WORKLOAD (object)->x);
  g_free (SAMPLE_WORKLOAD (object)->out);

  G_OBJECT_CLASS (sample_workload_parent_class)->finalize (object);
}

static void
sample_workload_class_init (SampleWorkloadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sample_workload_finalize;
  COHERIQ_WORKLOAD_CLASS (klass)->prepare = prepare;
  COHERIQ_WORKLOAD_CLASS (klass)->run = run;
  COHERIQ_WORKLOAD_CLASS (klass)->get_result = get_result;
}

static void
sample_workload_init (SampleWorkload *self)
{
}

static gboolean
transfer (const double *x, double *out, gsize n, GError **error)
{
  sample_clock += 1 + sample_transfer_cost * (double) (n * sizeof (double));
  return TRUE;
}

static void
add_workload (GListStore *workloads,
              const char *name,
              gboolean (*call) (const double *, double *, gsize, GError **))
{
  g_autoptr (SampleWorkload) workload =
      g_object_new (sample_workload_get_type (), "class-name", name, "candidate", name, NULL);
  CoheriqWorkload *base = COHERIQ_WORKLOAD (workload);

  workload->call = call;
  coheriq_workload_set_sizes (base, COHERIQ_PANEL_CHECK, (guint64[]){ 1, 7, 33 }, 3);
  if (g_getenv ("SAMPLE_EMPTY") != NULL)
    coheriq_workload_set_sizes (base, COHERIQ_PANEL_CHECK, (guint64[]){ 0, 7 }, 2);
  coheriq_workload_set_sizes (base, COHERIQ_PANEL_QUICK, (guint64[]){ 256, 16 }, 2);
  coheriq_workload_set_sizes (base, COHERIQ_PANEL_FULL, (guint64[]){ 1024, 4096 }, 2);
  g_list_store_append (workloads, workload);
}

static void
make_workloads (GListStore *workloads, gpointer user_data)
{
  add_workload (workloads, "map", sample_map);
  if (g_getenv ("SAMPLE_NO_FOLD") == NULL)
    add_workload (workloads, "fold", sample_fold);
  add_workload (workloads, COHERIQ_TRANSFER, transfer);
}

static void
declare (void)
{
  const char *helper = g_getenv ("SAMPLE_HELPER");

  coheriq_set_workloads ("sample", make_workloads, NULL, NULL);
  if (helper != NULL && *helper != '\0')
    coheriq_set_helper ("sample", (const char *[]){ helper, "helper", NULL });
}

COHERIQ_DEFINE_DOMAIN_WITH_CODE (
    SampleDomain, sample, SAMPLE_CANDIDATES, "sample", "SAMPLE", "1.0", declare (), {})

void
sample_compute_map (const double *x, double *out, gsize n)
{
  for (gsize i = 0; i < n; i++)
    out[i] = x[i] * x[i];
}

void
sample_compute_fold (const double *x, double *out, gsize n)
{
  for (gsize i = 0; i < n; i++)
    out[i] = x[i] + (i > 0 ? out[i - 1] : 0);
}

static gboolean
sample_domain_real_map (SampleDomain *self, const double *x, double *out, gsize n, GError **error)
{
  sample_clock += REFERENCE_COST * (double) n;
  sample_compute_map (x, out, n);
  return TRUE;
}

static gboolean
sample_domain_real_fold (SampleDomain *self, const double *x, double *out, gsize n, GError **error)
{
  if (g_getenv ("SAMPLE_BROKEN") != NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "The reference is broken");
      return FALSE;
    }

  sample_clock += REFERENCE_COST * (double) n;
  sample_compute_fold (x, out, n);
  return TRUE;
}
