/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine for the parcel domain, with the bug that MUTANT_BUG names. Without one it is right,
 * though its answers differ from the reference's wherever they may. */

#include "parcel.h"

#include <math.h>

COHERIQ_DEFINE_ENGINE (mutant, ParcelDomain, PARCEL_TYPE_DOMAIN, "mutant")
COHERIQ_DEFINE_PLUGIN (mutant)

#define IS(name) (g_strcmp0 (g_getenv ("MUTANT_BUG"), name) == 0)
#define NEXT mutant_next (self)

static guint64
mutant_digest (ParcelDomain *self, guint8 *data, gsize n)
{
  static guint64 known[256];
  static gsize n_calls;
  guint64 digest = G_GUINT64_CONSTANT (1) << 60;

  for (gsize i = 0; i < n; i++)
    digest += data[i] * (i + 1);

  if (IS ("digest-stale") && known[n] != 0)
    return known[n];
  known[n] = digest;

  if (IS ("digest-changes-input"))
    data[n - 1] = 'z';
  if (IS ("digest-through-double"))
    return (guint64) (double) digest;

  return digest ^ (IS ("digest-flipped-bit") || (IS ("digest-counter") && ++n_calls > 5) ||
                   (IS ("digest-one-byte") && n == 1));
}

static GBytes *
mutant_reverse (ParcelDomain *self, guint8 *data, gsize n)
{
  GByteArray *bytes = g_bytes_unref_to_array (parcel_domain_reverse (NEXT, data, n));

  bytes->data[n / 2] ^= IS ("reverse-flipped-bit");
  if (IS ("reverse-drops-final-zero"))
    g_byte_array_set_size (bytes, bytes->len - 1);

  return g_byte_array_free_to_bytes (bytes);
}

static char *
mutant_describe (ParcelDomain *self, guint8 *data, gsize n)
{
  g_autofree char *text = parcel_domain_describe (NEXT, data, n);

  if (text == NULL)
    return IS ("describe-empty-for-nothing") ? g_strdup ("") : NULL;
  if (IS ("describe-case"))
    return g_ascii_strup (text, -1);

  return g_strconcat (text, IS ("describe-trailing-space") ? " " : "", NULL);
}

static GHashTable *
mutant_count (ParcelDomain *self, guint8 *data, gsize n)
{
  GHashTable *counts = parcel_domain_count (NEXT, data, n);

  /* A table that has grown lists its keys in another order. */
  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < 99; i++)
      {
        g_autofree char *key = g_strdup_printf ("%u", i);

        if (pass == 0)
          g_hash_table_insert (counts, g_steal_pointer (&key), NULL);
        else if (i > 0 || !IS ("count-extra-key"))
          g_hash_table_remove (counts, key);
      }

  if (IS ("count-missing-key"))
    g_hash_table_remove (counts, "a");
  if (IS ("count-value") && g_hash_table_contains (counts, "a"))
    g_hash_table_insert (
        counts, g_strdup ("a"),
        GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, "a")) + 1));

  return counts;
}

static gboolean
mutant_summarize (ParcelDomain *self, guint8 *data, gsize n, ParcelSummary *summary)
{
  parcel_domain_summarize (NEXT, data, n, summary);

  summary->n_bytes += IS ("summarize-integer");
  summary->shares[0] *= IS ("summarize-small-beside-large") ? 1.0001 : 1 + 1e-8;
  summary->is_even ^= IS ("summarize-boolean");
  return TRUE;
}

static gboolean
mutant_fold (ParcelDomain *self, guint8 *data, gsize n, ParcelMatrix *matrix)
{
  parcel_domain_fold (NEXT, data, n, matrix);

  matrix->elements[0] *= IS ("fold-imprecise") ? 1.00001F : 1.0000001F;
  if (IS ("fold-nan"))
    matrix->elements[5] = NAN;
  if (IS ("fold-infinity"))
    matrix->elements[5] = INFINITY;
  if (IS ("fold-shape"))
    memcpy (matrix->shape, (guint64[]){ 3, 2 }, sizeof matrix->shape);

  return TRUE;
}

static gboolean
mutant_validate (ParcelDomain *self, guint8 *data, gsize n, GError **error)
{
  if (IS ("validate-accepts") || (n % 2 == 0 && !IS ("validate-refuses")))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR,
                       IS ("validate-other-error") ? G_IO_ERROR_FAILED : G_IO_ERROR_INVALID_DATA,
                       "Other words");
  return FALSE;
}

static gboolean
mutant_sort (ParcelDomain *self, guint8 *data, gsize n)
{
  return IS ("sort-does-nothing") || parcel_domain_sort (NEXT, data, n - IS ("sort-misses-last"));
}

static gsize
mutant_find_largest (ParcelDomain *self, guint8 *data, gsize n)
{
  gsize place = 0;

  for (gsize i = 0; i < n; i++)
    place = data[i] >= data[place] ? i : place;

  if (IS ("find_largest-changes-input"))
    data[place] = 'z';

  return IS ("find_largest-smallest") && memchr (data, 'a', n) != NULL
             ? (gsize) ((guint8 *) memchr (data, 'a', n) - data)
             : place;
}

#define INSTALL(type, name, params, args) klass->name = mutant_##name;

static void
mutant_class_init (ParcelDomainClass *klass)
{
  COHERIQ_FOR_EACH_CANDIDATE (PARCEL_CANDIDATES, INSTALL, ParcelDomain)
}
