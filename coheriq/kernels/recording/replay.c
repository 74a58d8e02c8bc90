/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The workload that makes a stored call again, on random elements. */

#include "config.h"

#include "candidates.h"
#include "coheriq/kernels/coheriq-kernels-array-private.h"
#include "coheriq/kernels/coheriq-kernels-error.h"
#include "coheriq/kernels/coheriq-kernels-walk-private.h"
#include "expression.h"
#include "replay.h"
#include "stand-in.h"

#include <glib/gi18n-lib.h>

#define SINGLE_TOLERANCE 1e-4
#define DOUBLE_TOLERANCE 1e-10

typedef struct
{
  /* What is passed. */
  union
  {
    guint64 wide;
    guint32 narrow;
    double real;
    gconstpointer pointer;
  } value;
  /* What that points to, where the call gives a result. */
  union
  {
    double real;
    guint64 count;
    gboolean truth;
  } result;
  GVariant *stored;
  /* Only a bank has these. */
  GVariant *zeros;
  CoheriqKernelsArray *arrays[COHERIQ_KERNELS_MAX_INPUTS];
} Argument;

G_DECLARE_FINAL_TYPE (
    CoheriqKernelsReplay, coheriq_kernels_replay, COHERIQ_KERNELS, REPLAY, CoheriqWorkload)

struct _CoheriqKernelsReplay
{
  CoheriqWorkload parent_instance;
  const char *name;
  const Parameter *parameters;
  const Candidate *candidate;
  CoheriqKernelsExpression *expression;
  Filling filling;
  Argument arguments[MAX_PARAMETERS];
  /* The distinct arrays, by their identity. */
  GHashTable *arrays;
};

G_DEFINE_FINAL_TYPE (CoheriqKernelsReplay, coheriq_kernels_replay, COHERIQ_TYPE_WORKLOAD)

static gsize
count_arrays (const CoheriqKernelsReplay *self, guint i)
{
  return self->parameters[i].kind == KIND_ARRAY || self->parameters[i].kind == KIND_ARRAYS
             ? g_variant_n_children (self->arguments[i].stored)
             : 0;
}

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  CoheriqKernelsReplay *self = COHERIQ_KERNELS_REPLAY (workload);

  g_hash_table_remove_all (self->arrays);

  for (guint i = 0; self->parameters[i].kind != KIND_ERROR; i++)
    for (gsize j = 0; j < count_arrays (self, i); j++)
      {
        Argument *argument = &self->arguments[i];
        g_autoptr (GVariant) stored = g_variant_get_child_value (argument->stored, j);
        guint32 identity;

        g_variant_get_child (stored, 0, "u", &identity);
        argument->arrays[j] = g_hash_table_lookup (self->arrays, GUINT_TO_POINTER (identity));
        if (argument->arrays[j] == NULL)
          {
            argument->arrays[j] = stand_in_new (stored, self->filling, error);
            if (argument->arrays[j] == NULL)
              return FALSE;
            g_hash_table_insert (self->arrays, GUINT_TO_POINTER (identity), argument->arrays[j]);
          }

        if (argument->zeros != NULL &&
            !stand_in_restore_zeros (argument->arrays[j], argument->zeros, error))
          return FALSE;

        if (self->parameters[i].kind == KIND_ARRAY)
          argument->value.pointer = argument->arrays[0];
      }

  return TRUE;
}

static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  CoheriqKernelsReplay *self = (CoheriqKernelsReplay *) workload;
  CoheriqKernelsDomain *head = coheriq_kernels_use (self->name, error);
  g_autoptr (CoheriqKernelsArray) made = NULL;
  gconstpointer addresses[MAX_PARAMETERS];

  for (guint i = 0; i < MAX_PARAMETERS; i++)
    {
      if (self->parameters[i].kind == KIND_NEW_ARRAY)
        self->arguments[i].value.pointer = (gconstpointer) &made;
      else if (self->parameters[i].kind == KIND_ERROR)
        self->arguments[i].value.pointer = (gconstpointer) error;
      addresses[i] = &self->arguments[i].value;
    }

  return head != NULL && self->candidate->invoke (head, addresses) &&
         coheriq_kernels_domain_synchronize (head, error);
}

/* Returns an `a{sv}` of the outputs and the scalar results, or else of the other arrays. */
static GVariant *
collect (CoheriqKernelsReplay *self, gboolean wants_results, GError **error)
{
  g_auto (GVariantBuilder) all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  for (guint i = 0; self->parameters[i].kind != KIND_ERROR; i++)
    {
      const Parameter *parameter = &self->parameters[i];
      const Argument *argument = &self->arguments[i];
      gsize n_arrays =
          parameter_is_output (parameter) == wants_results ? count_arrays (self, i) : 0;

      for (gsize j = 0; j < n_arrays; j++)
        {
          g_autofree char *name = g_strdup_printf ("%s %zu", parameter->name, j);
          GVariant *tree = stand_in_to_tree (argument->arrays[j], error);

          if (tree == NULL)
            return NULL;
          g_variant_builder_add (&all, "{sv}", n_arrays > 1 ? name : parameter->name, tree);
          if (wants_results)
            g_object_set (self, "location",
                          coheriq_kernels_array_get_location (argument->arrays[j]), NULL);
        }

      if (wants_results && parameter->kind == KIND_DOUBLE_RESULT)
        g_variant_builder_add_parsed (&all, "{%s, <%d>}", parameter->name, argument->result.real);
      else if (wants_results && parameter->kind > KIND_DOUBLE_RESULT)
        g_variant_builder_add_parsed (&all, "{%s, <%t>}", parameter->name, argument->result.count);
    }

  return g_variant_builder_end (&all);
}

/* The two parts of a complex sum share a scale. */
static GVariant *
get_tree (CoheriqWorkload *workload, GError **error)
{
  g_autoptr (GVariant) tree = collect (COHERIQ_KERNELS_REPLAY (workload), TRUE, error);
  double parts[2];

  if (tree != NULL && g_variant_lookup (g_variant_ref_sink (tree), "real", "d", &parts[0]) &&
      g_variant_lookup (tree, "imag", "d", &parts[1]))
    return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, parts, 2, sizeof *parts);

  return g_steal_pointer (&tree);
}

static GVariant *
get_arguments (CoheriqWorkload *workload, GError **error)
{
  return collect (COHERIQ_KERNELS_REPLAY (workload), FALSE, error);
}

static void
coheriq_kernels_replay_finalize (GObject *object)
{
  CoheriqKernelsReplay *self = COHERIQ_KERNELS_REPLAY (object);

  for (guint i = 0; i < MAX_PARAMETERS; i++)
    {
      g_clear_pointer (&self->arguments[i].stored, g_variant_unref);
      g_clear_pointer (&self->arguments[i].zeros, g_variant_unref);
    }
  g_clear_object (&self->expression);
  g_hash_table_unref (self->arrays);

  G_OBJECT_CLASS (coheriq_kernels_replay_parent_class)->finalize (object);
}

static void
coheriq_kernels_replay_class_init (CoheriqKernelsReplayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_replay_finalize;
  klass->parent_class.prepare = prepare;
  klass->parent_class.run = run;
  klass->parent_class.get_tree = get_tree;
  klass->parent_class.get_arguments = get_arguments;
}

static void
coheriq_kernels_replay_init (CoheriqKernelsReplay *self)
{
  self->arrays = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
}

/* Takes argument @i from @all, and appends it to @text. Fails if it is not of its kind. */
static gboolean
restore (CoheriqKernelsReplay *self, guint i, GVariant *all, GString *text)
{
  static const char *const types[] = {
    "x", "d", "a" STORED_ARRAY, STORED_EXPRESSION, "a" STORED_ARRAY, "ad"
  };
  const Parameter *parameter = &self->parameters[i];
  Argument *argument = &self->arguments[i];
  const Kind before = i > 0 ? parameter[-1].kind : KIND_INTEGER;

  if (parameter->kind >= KIND_NEW_ARRAY)
    {
      argument->value.pointer = &argument->result;
      return TRUE;
    }

  argument->stored =
      g_variant_lookup_value (all, parameter->name, G_VARIANT_TYPE (types[parameter->kind]));
  if (argument->stored == NULL || count_arrays (self, i) > G_N_ELEMENTS (argument->arrays))
    return FALSE;

  if (g_str_equal (parameter->name, BANK))
    argument->zeros = g_variant_lookup_value (all, BANK_ZEROS, G_VARIANT_TYPE_BYTESTRING);

  if (before == KIND_ARRAYS || before == KIND_DOUBLES)
    {
      argument->value.wide = g_variant_n_children (argument[-1].stored);
      return TRUE;
    }

  g_string_append_printf (text, "%s%s=", i > 0 ? ", " : "", parameter->name);
  for (gsize j = 0; j < count_arrays (self, i); j++)
    {
      g_autoptr (GVariant) array = g_variant_get_child_value (argument->stored, j);

      stand_in_describe (array, g_string_append (text, j > 0 ? " " : ""));
    }

  if (parameter->kind == KIND_ARRAYS)
    argument->value.pointer = (gconstpointer) argument->arrays;
  else if (parameter->kind == KIND_ARRAY && count_arrays (self, i) == 0)
    g_string_append (text, "NULL");
  else if (parameter->kind == KIND_EXPRESSION)
    argument->value.pointer = self->expression = expression_restore (argument->stored);
  else if (parameter->kind == KIND_DOUBLES)
    argument->value.pointer =
        g_variant_get_fixed_array (argument->stored, &(gsize){ 0 }, sizeof (double));
  else if (parameter->kind == KIND_DOUBLE)
    argument->value.real = g_variant_get_double (argument->stored);
  else if (parameter->kind == KIND_INTEGER && parameter->size == sizeof (guint64))
    argument->value.wide = (guint64) g_variant_get_int64 (argument->stored);
  else if (parameter->kind == KIND_INTEGER)
    argument->value.narrow = (guint32) g_variant_get_int64 (argument->stored);

  if (parameter->kind == KIND_EXPRESSION && self->expression != NULL)
    expression_describe (self->expression, text);
  else if (parameter->kind <= KIND_DOUBLE || parameter->kind == KIND_DOUBLES)
    g_variant_print_string (argument->stored, text, FALSE);

  return parameter->kind != KIND_EXPRESSION || self->expression != NULL;
}

static Filling
choose_filling (const CoheriqKernelsReplay *self)
{
  static const char *const sums[] = { "sum", "dot", "cumsum", "potential", "reduce", NULL };
  Filling filling = { g_strv_contains (sums, self->name) ? SPREAD_LEANING : SPREAD_CENTRED,
                      self->expression != NULL };

  if (self->expression != NULL && expression_needs_positive_inputs (self->expression))
    filling.spread = SPREAD_POSITIVE;

  return filling;
}

/* The `replay` function of the hook. */
CoheriqWorkload *
replay_new (const char *domain, const char *candidate, GBytes *stored, GError **error)
{
  g_autoptr (CoheriqKernelsReplay) self = g_object_new (coheriq_kernels_replay_get_type (), NULL);
  /* The copy is aligned. */
  g_autoptr (GBytes) bytes =
      g_bytes_new (g_bytes_get_data (stored, NULL), g_bytes_get_size (stored));
  g_autoptr (GVariant) little =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));
  g_autoptr (GVariant) all =
      G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref (little) : g_variant_byteswap (little);
  g_autoptr (GString) text = g_string_append_c (g_string_new (candidate), '(');
  gboolean is_whole;
  gboolean is_single;

  self->name = g_intern_string (candidate);
  self->candidate = candidate_find (candidate);
  is_whole = self->candidate != NULL;
  self->parameters = is_whole ? self->candidate->parameters : NULL;
  for (guint i = 0; is_whole && self->parameters[i].kind != KIND_ERROR; i++)
    is_whole = restore (self, i, all, text);

  if (!is_whole)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("This release of the kernels cannot make the stored call"));
      return NULL;
    }

  /* The description names the type of every array, and of every step of an expression. */
  is_single = strstr (text->str, "float32") != NULL || strstr (text->str, "complex64") != NULL;
  self->filling = choose_filling (self);
  g_object_set (self, "name", g_string_append_c (text, ')')->str, "tolerance",
                is_single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, NULL);

  return COHERIQ_WORKLOAD (g_steal_pointer (&self));
}
