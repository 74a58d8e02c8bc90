/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Walks two results side by side, by the rules of coheriq_workload_compare (). */

#include "config.h"

#include "coheriq-compare-private.h"
#include "coheriq-result-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* GVariant drops what lies more than 128 containers deep, and a dictionary takes three. */
#define MAX_DEPTH 36
#define SHOWN_BYTES 40

typedef struct
{
  CoheriqComparison *comparison;
  /* Where the walk is, as in `result[2]['name']`. */
  GString *path;
  guint depth;
  /* A miss, or else the first part that could not be compared. */
  GError *verdict;
} Walk;

typedef struct
{
  double real;
  double imaginary;
  /* An integer is exact in these. */
  guint64 bits;
  gboolean is_negative;
} Number;

G_GNUC_PRINTF (2, 3)
static gboolean
miss (Walk *self, const char *format, ...)
{
  va_list arguments;

  g_clear_error (&self->verdict);
  va_start (arguments, format);
  self->verdict =
      g_error_new_valist (COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG, format, arguments);
  va_end (arguments);

  return FALSE;
}

/* The walk goes on, since another part may be wrong. */
static gboolean
skip (Walk *self, const char *reason)
{
  if (self->verdict == NULL)
    self->verdict = g_error_new (COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_UNCHECKED,
                                 _ ("Cannot compare %s. %s"), self->path->str, reason);
  return TRUE;
}

static Number
get_number (const CoheriqNode *node, gsize index)
{
  const gsize size = node->type->size;
  union
  {
    guint8 u8;
    guint16 u16;
    guint32 u32;
    guint64 u64;
    float f[2];
    double d[2];
  } raw = { .d = { 0, 0 } };
  Number number = { 0 };

  memcpy (&raw, node->data + index * size, size);

  if (node->type->kind >= COHERIQ_NUMBER_REAL)
    return size == (node->type->kind == COHERIQ_NUMBER_REAL ? 4 : 8)
               ? (Number){ raw.f[0], raw.f[1] }
               : (Number){ raw.d[0], raw.d[1] };

  number.bits = size == 1 ? raw.u8 : size == 2 ? raw.u16 : size == 4 ? raw.u32 : raw.u64;
  number.is_negative =
      node->type->kind == COHERIQ_NUMBER_SIGNED && number.bits >> (8 * size - 1) != 0;

  if (number.is_negative)
    number.bits |= G_MAXUINT64 << (8 * size - 1);
  if (node->type->kind == COHERIQ_NUMBER_BOOLEAN)
    number.bits = number.bits != 0;

  number.real = number.is_negative ? (double) (gint64) number.bits : (double) number.bits;
  return number;
}

static char *
format_number (const CoheriqNode *node, gsize index, int digits)
{
  Number number = get_number (node, index);

  if (node->type->kind == COHERIQ_NUMBER_BOOLEAN)
    return g_strdup (number.bits != 0 ? "true" : "false");
  if (node->type->kind == COHERIQ_NUMBER_COMPLEX)
    return g_strdup_printf ("%.*g%+.*gi", digits, number.real, digits, number.imaginary);
  if (node->type->kind == COHERIQ_NUMBER_REAL)
    return g_strdup_printf ("%.*g", digits, number.real);

  return g_strdup_printf ("%s%" G_GUINT64_FORMAT, number.is_negative ? "-" : "",
                          number.is_negative ? -number.bits : number.bits);
}

static char *
describe (const CoheriqNode *node)
{
  g_autoptr (GString) shape = g_string_new (NULL);
  g_autofree char *number = NULL;
  const char *message;

  switch (node->kind)
    {
    case COHERIQ_NODE_TEXT:
      return g_strdup (_ ("text"));
    case COHERIQ_NODE_BYTES:
      return g_strdup (_ ("bytes"));
    case COHERIQ_NODE_DICTIONARY:
      return g_strdup (_ ("a dictionary"));
    case COHERIQ_NODE_SEQUENCE:
      return g_strdup_printf (_ ("a sequence of length %zu"), g_variant_n_children (node->value));
    case COHERIQ_NODE_EXCEPTION:
      g_variant_get (node->value, "{s(s&s)}", NULL, NULL, &message);
      return g_strdup_printf (_ ("the exception %s (%s)"), node->text, message);
    case COHERIQ_NODE_OPAQUE:
      return g_strdup_printf (_ ("something that cannot be compared (%s)"), node->text);
    case COHERIQ_NODE_NUMBERS:
      break;
    default:
      return g_strdup (_ ("nothing"));
    }

  for (gsize i = 0; i < node->n_dims; i++)
    g_string_append_printf (shape, "%s%" G_GUINT64_FORMAT, i > 0 ? "×" : "", node->shape[i]);
  if (node->n_dims > 0)
    /* Translators: a shape such as 2×3, and a type such as float32. */
    return g_strdup_printf (_ ("an array of %s %s"), shape->str, node->type->name);

  number = format_number (node, 0, 9);
  return g_strdup_printf ("%s (%s)", number, node->type->name);
}

static gboolean
miss_structure (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual)
{
  g_autofree char *wanted = describe (expected);
  g_autofree char *found = describe (actual);

  /* Translators: a place in a result, and two descriptions such as “a dictionary”. */
  return miss (self, _ ("At %s there is %s in place of %s"), self->path->str, found, wanted);
}

static double
get_real_distance (double a, double b)
{
  if (a == b || (isnan (a) && isnan (b)))
    return 0;

  return isfinite (a) && isfinite (b) ? fabs (a - b) : INFINITY;
}

static double
get_distance (const CoheriqNode *expected, const CoheriqNode *actual, gsize index)
{
  Number a = get_number (expected, index);
  Number b = get_number (actual, index);
  double distance = get_real_distance (a.real, b.real);

  if (expected->type->kind == COHERIQ_NUMBER_COMPLEX)
    return hypot (distance, get_real_distance (a.imaginary, b.imaginary));

  /* Doubles cannot tell large integers apart. */
  if (expected->type->kind < COHERIQ_NUMBER_REAL && actual->type->kind < COHERIQ_NUMBER_REAL &&
      a.is_negative == b.is_negative)
    return (double) (MAX (a.bits, b.bits) - MIN (a.bits, b.bits));

  /* Nor may a float that was rounded from the integer pass for it. */
  if (expected->type->kind < COHERIQ_NUMBER_REAL && distance == 0)
    return (double) fabsl ((a.is_negative ? (long double) (gint64) a.bits : a.bits) - b.real);

  return distance;
}

/* Returns the largest finite magnitude among the floats of @node. */
static double
get_scale (const CoheriqNode *node)
{
  double largest = 0;

  for (gsize i = 0; node->type->kind >= COHERIQ_NUMBER_REAL && i < node->n_elements; i++)
    {
      Number number = get_number (node, i);
      double magnitude =
          number.imaginary == 0 ? fabs (number.real) : hypot (number.real, number.imaginary);

      if (isfinite (magnitude))
        largest = MAX (largest, magnitude);
    }

  return largest;
}

/* Returns how far each number of @node may be off. */
static double
get_bound (const CoheriqComparison *comparison, const CoheriqNode *node, double scale)
{
  gboolean is_single = node->type->size == (node->type->kind == COHERIQ_NUMBER_COMPLEX ? 8 : 4);

  return MIN (scale * MAX (comparison->tolerance, is_single ? comparison->single_tolerance : 0),
              G_MAXDOUBLE);
}

static gboolean
miss_number (
    Walk *self, const CoheriqNode *expected, const CoheriqNode *actual, gsize index, gsize n_wrong)
{
  const CoheriqComparison *comparison = self->comparison;
  g_autofree char *wanted = NULL;
  g_autofree char *found = NULL;
  gsize stride = expected->n_elements;

  /* Nine digits, or as many more as it takes to show a difference. */
  for (int digits = 9; digits <= 17 && g_strcmp0 (wanted, found) == 0; digits += 4)
    {
      g_free (wanted);
      g_free (found);
      wanted = format_number (expected, index, digits);
      found = format_number (actual, index, digits);
    }

  for (gsize i = 0; i < expected->n_dims; i++)
    {
      stride /= expected->shape[i];
      g_string_append_printf (self->path, "[%zu]", (gsize) (index / stride % expected->shape[i]));
    }

  return miss (
      self,
      _ ("The error is %.3g where %.3g is allowed: %s in place of %s at %s (wrong numbers: "
         "%zu of %zu)"),
      comparison->error, comparison->bound, found, wanted, self->path->str, n_wrong,
      expected->n_elements);
}

/* Integers and real numbers may stand for each other. The reference's say how exact they must be.
 */
static gboolean
are_alike (const CoheriqNode *a, const CoheriqNode *b)
{
  CoheriqNumberKind low = MIN (a->type->kind, b->type->kind);
  CoheriqNumberKind high = MAX (a->type->kind, b->type->kind);

  if (a->n_dims != b->n_dims || memcmp (a->shape, b->shape, a->n_dims * sizeof *a->shape) != 0)
    return FALSE;

  return low == high || a->n_elements == 0 ||
         (low != COHERIQ_NUMBER_BOOLEAN && high != COHERIQ_NUMBER_COMPLEX);
}

static gboolean
compare_numbers (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual, double scale)
{
  CoheriqComparison *comparison = self->comparison;
  gsize n = expected->n_elements;
  gsize n_wrong = 0;
  gsize worst = 0;
  double largest = 0;
  double bound;

  if (!are_alike (expected, actual))
    return miss_structure (self, expected, actual);

  if (n == 0 || (expected->type == actual->type &&
                 memcmp (expected->data, actual->data, n * actual->type->size) == 0))
    return TRUE;

  if (isnan (scale))
    scale = get_scale (expected);
  bound = get_bound (comparison, expected, scale);

  for (gsize i = 0; i < n; i++)
    {
      double distance = get_distance (expected, actual, i);

      largest = MAX (largest, distance);
      if (comparison->n_bounds > 0)
        bound = comparison->bounds[comparison->n_bounds == n ? i : 0];
      if (distance == 0 || distance <= bound)
        continue;

      if (n_wrong++ == 0 || distance > comparison->error)
        {
          worst = i;
          comparison->error = distance;
          comparison->bound = bound;
        }
    }

  comparison->difference = MAX (comparison->difference, scale > 0 ? largest / scale : largest);
  return n_wrong == 0 || miss_number (self, expected, actual, worst, n_wrong);
}

/* Returns what @data has from @start on, as far as a message has room for. */
static char *
quote (const char *data, gsize length, gsize start, gboolean is_text)
{
  GString *shown = g_string_new (NULL);

  for (gsize i = start; i < MIN (length, start + (is_text ? SHOWN_BYTES : 8)); i++)
    if (is_text && !g_ascii_iscntrl (data[i]))
      g_string_append_c (shown, data[i]);
    else
      g_string_append_printf (shown, "\\x%02x", (guint8) data[i]);

  return g_string_free (shown, FALSE);
}

static gboolean
compare_strings (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual)
{
  gboolean is_text = expected->kind == COHERIQ_NODE_TEXT;
  const char *a = is_text ? expected->text : (const char *) expected->data;
  const char *b = is_text ? actual->text : (const char *) actual->data;
  gsize a_length = is_text ? strlen (a) : expected->n_elements;
  gsize b_length = is_text ? strlen (b) : actual->n_elements;
  g_autofree char *wanted = NULL;
  g_autofree char *found = NULL;
  gsize at = 0;

  while (at < MIN (a_length, b_length) && a[at] == b[at])
    at++;
  if (at == a_length && at == b_length)
    return TRUE;

  /* Back to the start of the character. */
  while (is_text && (a[at] & 0xc0) == 0x80)
    at--;

  wanted = quote (a, a_length, at, is_text);
  found = quote (b, b_length, at, is_text);
  return miss (self, _ ("From byte %zu, %s has “%s” in place of “%s” (%zu bytes, for %zu)"), at,
               self->path->str, found, wanted, b_length, a_length);
}

static gboolean compare_nodes (Walk *self,
                               const CoheriqNode *expected,
                               const CoheriqNode *actual,
                               double scale);

static gboolean
compare_values (Walk *self, GVariant *expected, GVariant *actual)
{
  g_auto (CoheriqNode) a = { 0 };
  g_auto (CoheriqNode) b = { 0 };

  coheriq_node_init (&a, expected);
  coheriq_node_init (&b, actual);
  return compare_nodes (self, &a, &b, NAN);
}

/* Returns -1 for what has no items. */
static gssize
count_items (const CoheriqNode *node)
{
  if (node->kind == COHERIQ_NODE_SEQUENCE)
    return (gssize) g_variant_n_children (node->value);

  return node->kind == COHERIQ_NODE_NUMBERS && node->n_dims > 0 ? (gssize) node->shape[0] : -1;
}

/* The items of an array keep the @scale of the whole. */
static gboolean
compare_items (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual, double scale)
{
  gssize n = count_items (expected);
  gsize path_length = self->path->len;

  if (n != count_items (actual))
    return miss_structure (self, expected, actual);

  if (expected->kind == COHERIQ_NODE_NUMBERS && isnan (scale))
    scale = get_scale (expected);

  for (gsize i = 0; i < (gsize) n; i++)
    {
      g_auto (CoheriqNode) a = { 0 };
      g_auto (CoheriqNode) b = { 0 };

      coheriq_node_init_item (&a, expected, i);
      coheriq_node_init_item (&b, actual, i);
      g_string_append_printf (self->path, "[%zu]", i);
      if (!compare_nodes (self, &a, &b, scale))
        return FALSE;
      g_string_truncate (self->path, path_length);
    }

  return TRUE;
}

/* Returns the key of an entry as text, and its @value. */
static char *
get_entry (const CoheriqNode *dictionary, gsize index, GVariant **value)
{
  g_autoptr (GVariant) key = NULL;

  g_variant_get_child (dictionary->value, index, "{@?*}", &key, value);
  return g_variant_print (key, FALSE);
}

static gboolean
compare_dictionaries (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual)
{
  g_autoptr (GHashTable) found =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_variant_unref);
  g_autoptr (GList) extra = NULL;
  gsize path_length = self->path->len;

  for (gsize i = 0; i < g_variant_n_children (actual->value); i++)
    {
      GVariant *value;
      char *key = get_entry (actual, i, &value);

      if (!g_hash_table_replace (found, key, value))
        return miss (self, _ ("At %s the key %s is repeated"), self->path->str, key);
    }

  for (gsize i = 0; i < g_variant_n_children (expected->value); i++)
    {
      g_autoptr (GVariant) value = NULL;
      g_autofree char *key = get_entry (expected, i, &value);

      if (!g_hash_table_contains (found, key))
        return miss (self, _ ("At %s the key %s is missing"), self->path->str, key);

      g_string_append_printf (self->path, "[%s]", key);
      if (!compare_values (self, value, g_hash_table_lookup (found, key)))
        return FALSE;
      g_string_truncate (self->path, path_length);
      g_hash_table_remove (found, key);
    }

  extra = g_hash_table_get_keys (found);
  return extra == NULL ||
         miss (self, _ ("At %s there is an extra key %s"), self->path->str, (char *) extra->data);
}

/* @scale is NaN unless @expected is a part of an array. Returns FALSE on a miss. */
static gboolean
compare_nodes (Walk *self, const CoheriqNode *expected, const CoheriqNode *actual, double scale)
{
  gboolean agree = TRUE;

  if (expected->kind == COHERIQ_NODE_OPAQUE)
    return skip (self, expected->text);
  if (self->depth == MAX_DEPTH)
    return skip (self, _ ("It is nested too deeply"));

  self->depth++;

  if (expected->kind == COHERIQ_NODE_SEQUENCE || actual->kind == COHERIQ_NODE_SEQUENCE)
    agree = compare_items (self, expected, actual, scale);
  else if (expected->kind != actual->kind || (expected->kind == COHERIQ_NODE_EXCEPTION &&
                                              !g_str_equal (expected->text, actual->text)))
    agree = miss_structure (self, expected, actual);
  else if (expected->kind == COHERIQ_NODE_NUMBERS)
    agree = compare_numbers (self, expected, actual, scale);
  else if (expected->kind == COHERIQ_NODE_DICTIONARY)
    agree = compare_dictionaries (self, expected, actual);
  else if (expected->kind == COHERIQ_NODE_TEXT || expected->kind == COHERIQ_NODE_BYTES)
    agree = compare_strings (self, expected, actual);

  self->depth--;
  return agree;
}

gboolean
coheriq_compare (CoheriqComparison *self, GVariant *expected, GVariant *actual, GError **error)
{
  g_autoptr (GString) path = g_string_new (self->name != NULL ? self->name : "result");
  Walk walk = { self, path };

  compare_values (&walk, expected, actual);
  if (walk.verdict == NULL)
    return TRUE;

  g_propagate_error (error, walk.verdict);
  return FALSE;
}
