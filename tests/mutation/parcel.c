/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "parcel.h"

#include <stdlib.h>

/* Each candidate's result, as a tree. */

static GVariant *
call_digest (guint8 *data, gsize n)
{
  return g_variant_new_uint64 (parcel_digest (data, n));
}

static GVariant *
call_reverse (guint8 *data, gsize n)
{
  g_autoptr (GBytes) bytes = parcel_reverse (data, n);

  return g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

static GVariant *
call_describe (guint8 *data, gsize n)
{
  char *text = parcel_describe (data, n);

  return g_variant_new_maybe (G_VARIANT_TYPE_STRING,
                              text != NULL ? g_variant_new_take_string (text) : NULL);
}

static GVariant *
call_count (guint8 *data, gsize n)
{
  g_autoptr (GHashTable) counts = parcel_count (data, n);
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{su}"));
  GHashTableIter iter;
  gpointer key;
  gpointer count;

  g_hash_table_iter_init (&iter, counts);
  while (g_hash_table_iter_next (&iter, &key, &count))
    g_variant_builder_add (&builder, "{su}", key, GPOINTER_TO_UINT (count));

  return g_variant_builder_end (&builder);
}

static GVariant *
call_summarize (guint8 *data, gsize n)
{
  ParcelSummary summary;

  parcel_summarize (data, n, &summary);
  return g_variant_new_parsed ("{'bytes': <%t>, 'shares': <[%d, %d]>, 'even': <%b>}",
                               summary.n_bytes, summary.shares[0], summary.shares[1],
                               summary.is_even);
}

static GVariant *
call_fold (guint8 *data, gsize n)
{
  g_autoptr (GBytes) elements = NULL;
  ParcelMatrix matrix;

  parcel_fold (data, n, &matrix);
  elements = g_bytes_new (matrix.elements, sizeof matrix.elements);
  return coheriq_result_new_array ("float32", matrix.shape, 2, elements);
}

static GVariant *
call_validate (guint8 *data, gsize n)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *type = NULL;

  if (parcel_validate (data, n, &error))
    return g_variant_new_boolean (TRUE);

  type = g_strdup_printf ("%s %d", g_quark_to_string (error->domain), error->code);
  return coheriq_result_new_exception (type, error->message);
}

static GVariant *
call_sort (guint8 *data, gsize n)
{
  return g_variant_new_boolean (parcel_sort (data, n));
}

static GVariant *
call_find_largest (guint8 *data, gsize n)
{
  return g_variant_new_uint64 (parcel_find_largest (data, n));
}

G_DECLARE_FINAL_TYPE (ParcelWorkload, parcel_workload, PARCEL, WORKLOAD, CoheriqWorkload)

struct _ParcelWorkload
{
  CoheriqWorkload parent_instance;
  GVariant *(*call) (guint8 *data, gsize n);
  guint8 data[256];
  gsize n;
  GVariant *result;
};

G_DEFINE_TYPE (ParcelWorkload, parcel_workload, COHERIQ_TYPE_WORKLOAD)

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  ParcelWorkload *self = PARCEL_WORKLOAD (workload);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  self->n = size;
  for (gsize i = 0; i < size; i++)
    self->data[i] = (guint8) g_rand_int_range (rand, 'a', 'i');

  return TRUE;
}

static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  ParcelWorkload *self = PARCEL_WORKLOAD (workload);

  g_clear_pointer (&self->result, g_variant_unref);
  self->result = g_variant_ref_sink (self->call (self->data, self->n));
  return TRUE;
}

static GVariant *
get_tree (CoheriqWorkload *workload, GError **error)
{
  return g_variant_ref (PARCEL_WORKLOAD (workload)->result);
}

static GVariant *
get_arguments (CoheriqWorkload *workload, GError **error)
{
  ParcelWorkload *self = PARCEL_WORKLOAD (workload);

  return g_variant_new_parsed (
      "{'data': <%@ay>}", g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, self->data, self->n, 1));
}

/* Any place of the largest byte is right. */
static gboolean
judge (CoheriqWorkload *workload, GVariant *expected, GVariant *actual, GError **error)
{
  ParcelWorkload *self = PARCEL_WORKLOAD (workload);

  if (self->data[g_variant_get_uint64 (actual)] == self->data[g_variant_get_uint64 (expected)])
    return TRUE;

  g_set_error_literal (error, COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG, "Not the largest");
  return FALSE;
}

static void
parcel_workload_finalize (GObject *object)
{
  g_clear_pointer (&PARCEL_WORKLOAD (object)->result, g_variant_unref);
  G_OBJECT_CLASS (parcel_workload_parent_class)->finalize (object);
}

static void
parcel_workload_class_init (ParcelWorkloadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = parcel_workload_finalize;
  klass->parent_class.prepare = prepare;
  klass->parent_class.run = run;
  klass->parent_class.get_tree = get_tree;
  klass->parent_class.get_arguments = get_arguments;
}

static void
parcel_workload_init (ParcelWorkload *self)
{
}

typedef ParcelWorkload ParcelJudged;
typedef ParcelWorkloadClass ParcelJudgedClass;

GType parcel_judged_get_type (void);
G_DEFINE_TYPE (ParcelJudged, parcel_judged, parcel_workload_get_type ())

static void
parcel_judged_class_init (ParcelJudgedClass *klass)
{
  klass->parent_class.judge = judge;
}

static void
parcel_judged_init (ParcelJudged *self)
{
}

static void
add_workload (GListStore *workloads, const char *name, GVariant *(*call) (guint8 *, gsize))
{
  GType type = call == call_find_largest ? parcel_judged_get_type () : parcel_workload_get_type ();
  g_autoptr (CoheriqWorkload) workload =
      g_object_new (type, "class-name", name, "candidate", name, "tolerance", 1e-6, NULL);

  PARCEL_WORKLOAD (workload)->call = call;
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_CHECK, (guint64[]){ 1, 7 }, 2);
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_QUICK, (guint64[]){ 200 }, 1);
  g_list_store_append (workloads, workload);
}

#define ADD_WORKLOAD(type, name, params, args) add_workload (workloads, #name, call_##name);

static void
make_workloads (GListStore *workloads, gpointer user_data){
  COHERIQ_FOR_EACH_CANDIDATE (PARCEL_CANDIDATES, ADD_WORKLOAD, ParcelDomain)
}

COHERIQ_DEFINE_DOMAIN_WITH_CODE (ParcelDomain,
                                 parcel,
                                 PARCEL_CANDIDATES,
                                 "parcel",
                                 "PARCEL",
                                 "1.0",
                                 coheriq_set_workloads ("parcel", make_workloads, NULL, NULL),
                                 {})

    /* It is slow, so that `auto` has a reason to choose an engine that overrides it. */
    static guint64 parcel_domain_real_digest (ParcelDomain *self, guint8 *data, gsize n)
{
  guint64 digest = G_GUINT64_CONSTANT (1) << 60;

  g_usleep (2000);
  for (gsize i = 0; i < n; i++)
    digest += data[i] * (i + 1);

  return digest;
}

static GBytes *
parcel_domain_real_reverse (ParcelDomain *self, guint8 *data, gsize n)
{
  guint8 *reversed = g_malloc0 (n + 1);

  for (gsize i = 0; i < n; i++)
    reversed[i] = data[n - 1 - i];

  return g_bytes_new_take (reversed, n + 1);
}

static char *
parcel_domain_real_describe (ParcelDomain *self, guint8 *data, gsize n)
{
  return n > 1 ? g_strdup_printf ("%zu bytes, from “%c”", n, data[0]) : NULL;
}

static GHashTable *
parcel_domain_real_count (ParcelDomain *self, guint8 *data, gsize n)
{
  GHashTable *counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gsize i = 0; i < n; i++)
    {
      char *key = g_strndup ((char *) &data[i], 1);

      g_hash_table_insert (
          counts, key, GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1));
    }

  return counts;
}

static gboolean
parcel_domain_real_summarize (ParcelDomain *self, guint8 *data, gsize n, ParcelSummary *summary)
{
  *summary =
      (ParcelSummary){ (guint64) n << 40, { data[0] / 256., 1 - data[0] / 256. }, n % 2 == 0 };
  return TRUE;
}

static gboolean
parcel_domain_real_fold (ParcelDomain *self, guint8 *data, gsize n, ParcelMatrix *matrix)
{
  *matrix = (ParcelMatrix){ { 2, 3 } };
  for (gsize i = 0; i < n; i++)
    matrix->elements[i % 6] += (float) data[i] / 7;

  return TRUE;
}

static gboolean
parcel_domain_real_validate (ParcelDomain *self, guint8 *data, gsize n, GError **error)
{
  if (n % 2 == 1)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%zu is odd", n);

  return n % 2 == 0;
}

static int
compare_bytes (const void *a, const void *b)
{
  return *(const guint8 *) a - *(const guint8 *) b;
}

static gboolean
parcel_domain_real_sort (ParcelDomain *self, guint8 *data, gsize n)
{
  qsort (data, n, 1, compare_bytes);
  return TRUE;
}

static gsize
parcel_domain_real_find_largest (ParcelDomain *self, guint8 *data, gsize n)
{
  gsize place = 0;

  for (gsize i = 0; i < n; i++)
    place = data[i] > data[place] ? i : place;

  return place;
}
