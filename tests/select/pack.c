/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A domain whose results are not arrays of doubles, and its engine “planted”, which has the bug
 * that PACK_BUG names. PACK_EXTRA adds a workload or an override that cannot be checked. */

#include <coheriq/coheriq.h>
#include <stdlib.h>

/* clang-format off */
#define PACK_CANDIDATES(X, D)                                           \
  X (D, guint64, digest, (const guint8 *, data), (gsize, n))            \
  X (D, char *, spell, (const guint8 *, data), (gsize, n))              \
  X (D, GVariant *, summarize, (const guint8 *, data), (gsize, n))      \
  X (D, gsize, find_odd, (const guint8 *, data), (gsize, n))            \
  X (D, gboolean, sort, (guint8 *, data), (gsize, n), (GError **, error)) \
  X (D, int, spare, (int, x))
/* clang-format on */

G_DECLARE_DERIVABLE_TYPE (PackDomain, pack_domain, PACK, DOMAIN, CoheriqDomain)

struct _PackDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (PackDomain, PACK_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (PackDomain, pack, PACK_CANDIDATES)

static gboolean
is_set (const char *variable, const char *value)
{
  return g_strcmp0 (g_getenv (variable), value) == 0;
}

G_DECLARE_FINAL_TYPE (PackWorkload, pack_workload, PACK, WORKLOAD, CoheriqWorkload)

struct _PackWorkload
{
  CoheriqWorkload parent_instance;
  GVariant *(*call) (PackWorkload *self);
  guint8 data[300];
  gsize n;
  guint n_runs;
  GVariant *result;
};

G_DEFINE_TYPE (PackWorkload, pack_workload, COHERIQ_TYPE_WORKLOAD)

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  PackWorkload *self = PACK_WORKLOAD (workload);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  self->n = size;
  self->n_runs = 0;
  for (gsize i = 0; i < size; i++)
    self->data[i] = (guint8) g_rand_int (rand);

  return TRUE;
}

static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  PackWorkload *self = (PackWorkload *) workload;

  g_clear_pointer (&self->result, g_variant_unref);
  self->result = g_variant_ref_sink (self->call (self));
  self->n_runs++;
  return TRUE;
}

static GVariant *
get_tree (CoheriqWorkload *workload, GError **error)
{
  return g_variant_ref (PACK_WORKLOAD (workload)->result);
}

/* It shares the problem's memory, which must not hide a change. */
static GVariant *
get_arguments (CoheriqWorkload *workload, GError **error)
{
  PackWorkload *self = PACK_WORKLOAD (workload);

  return g_variant_new_parsed (
      "{'data': <%*>}",
      g_variant_new_from_data (G_VARIANT_TYPE_BYTESTRING, self->data, self->n, TRUE, NULL, NULL));
}

static void
pack_workload_finalize (GObject *object)
{
  g_clear_pointer (&PACK_WORKLOAD (object)->result, g_variant_unref);

  G_OBJECT_CLASS (pack_workload_parent_class)->finalize (object);
}

static void
pack_workload_class_init (PackWorkloadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pack_workload_finalize;
  COHERIQ_WORKLOAD_CLASS (klass)->prepare = prepare;
  COHERIQ_WORKLOAD_CLASS (klass)->run = run;
  COHERIQ_WORKLOAD_CLASS (klass)->get_tree = get_tree;
  COHERIQ_WORKLOAD_CLASS (klass)->get_arguments = get_arguments;
}

static void
pack_workload_init (PackWorkload *self)
{
}

/* The place of any odd byte is right. */
static gboolean
judge_odd (CoheriqWorkload *workload, GVariant *expected, GVariant *actual, GError **error)
{
  PackWorkload *self = PACK_WORKLOAD (workload);
  guint64 at = g_variant_get_uint64 (actual);

  return at < self->n ? self->data[at] % 2 == 1 : at == g_variant_get_uint64 (expected);
}

static void
judged_class_init (gpointer klass, gpointer data)
{
  COHERIQ_WORKLOAD_CLASS (klass)->judge = judge_odd;
}

static GVariant *
call_digest (PackWorkload *self)
{
  return g_variant_new_uint64 (pack_digest (self->data, self->n));
}

static GVariant *
call_spell (PackWorkload *self)
{
  return g_variant_new_take_string (pack_spell (self->data, self->n));
}

static GVariant *
call_summarize (PackWorkload *self)
{
  return pack_summarize (self->data, self->n);
}

static GVariant *
call_find_odd (PackWorkload *self)
{
  return g_variant_new_uint64 (pack_find_odd (self->data, self->n));
}

/* Its result is in its argument, so only that shows that it needs a fresh problem. */
static GVariant *
call_sort (PackWorkload *self)
{
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (self->n_runs, ==, 0);
  if (pack_sort (self->data, self->n, &error))
    return g_variant_new ("mv", NULL);

  return coheriq_result_new_exception (g_quark_to_string (error->domain), error->message);
}

/* Each run takes another part, as from a generator. */
static GVariant *
call_stream (PackWorkload *self)
{
  return g_variant_new_uint64 (pack_digest (self->data, self->n) + self->n_runs);
}

static GVariant *
call_opaque (PackWorkload *self)
{
  return g_variant_new ("(i*)", pack_spare (1) * 0, coheriq_result_new_opaque ("It is a handle"));
}

static void
add_workload (GListStore *workloads,
              GType type,
              const char *name,
              const char *candidate,
              GVariant *(*call) (PackWorkload *) )
{
  g_autoptr (CoheriqWorkload) workload =
      g_object_new (type, "class-name", name, "candidate", candidate, NULL);

  PACK_WORKLOAD (workload)->call = call;
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_CHECK, (guint64[]){ 0, 7 }, 2);
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_QUICK, (guint64[]){ 64 }, 1);
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_THOROUGH, (guint64[]){ 300 }, 1);
  g_list_store_append (workloads, workload);
}

static void
make_workloads (GListStore *workloads, gpointer user_data)
{
  GType plain = pack_workload_get_type ();
  GType judged = g_type_from_name ("PackJudgedWorkload");

  if (judged == G_TYPE_INVALID)
    judged = g_type_register_static_simple (plain, "PackJudgedWorkload", sizeof (PackWorkloadClass),
                                            judged_class_init, sizeof (PackWorkload), NULL, 0);

  add_workload (workloads, plain, "digest", "digest", call_digest);
  add_workload (workloads, plain, "spell", "spell", call_spell);
  add_workload (workloads, plain, "summarize", NULL, call_summarize);
  add_workload (workloads, judged, "find", "find_odd", call_find_odd);
  add_workload (workloads, plain, "sort", "sort", call_sort);
  add_workload (workloads, plain, "stream", "digest", call_stream);
  if (is_set ("PACK_EXTRA", "opaque"))
    add_workload (workloads, plain, "opaque", "spare", call_opaque);
}

COHERIQ_DEFINE_DOMAIN_WITH_CODE (PackDomain,
                                 pack,
                                 PACK_CANDIDATES,
                                 "pack",
                                 "PACK",
                                 "1.0",
                                 coheriq_set_workloads ("pack", make_workloads, NULL, NULL),
                                 {})

static guint64
digest (const guint8 *data, gsize n)
{
  guint64 hash = G_GUINT64_CONSTANT (0xcbf29ce484222325);

  for (gsize i = 0; i < n; i++)
    hash = (hash ^ data[i]) * G_GUINT64_CONSTANT (0x100000001b3);

  return hash;
}

static guint64
pack_domain_real_digest (PackDomain *self, const guint8 *data, gsize n)
{
  return digest (data, n);
}

static char *
pack_domain_real_spell (PackDomain *self, const guint8 *data, gsize n)
{
  return g_base64_encode (data, n);
}

static GVariant *
summarize (gsize n, const char *bug)
{
  g_autoptr (GBytes) cells = g_bytes_new ((float[]){ 1, 2, 3, 4, 5, 6 }, 6 * sizeof (float));
  const guint64 *shape = g_str_equal (bug, "shape") ? (guint64[]){ 3, 2 } : (guint64[]){ 2, 3 };

  return g_variant_new_parsed (
      "{'large': <1e12>, 'small': <%d>, %s: <%*>, 'empty': <%*>}",
      g_str_equal (bug, "small") ? 0.5 : 0.25, g_str_equal (bug, "key") ? "Cells" : "cells",
      coheriq_result_new_array ("float32", shape, 2, cells),
      g_str_equal (bug, "type") ? g_variant_new_double (n == 0) : g_variant_new_boolean (n == 0));
}

static GVariant *
pack_domain_real_summarize (PackDomain *self, const guint8 *data, gsize n)
{
  return summarize (n, "");
}

static gsize
pack_domain_real_find_odd (PackDomain *self, const guint8 *data, gsize n)
{
  gsize at = 0;

  while (at < n && data[at] % 2 == 0)
    at++;

  return at;
}

static int
compare_bytes (const void *a, const void *b)
{
  return *(const guint8 *) a - *(const guint8 *) b;
}

static gboolean
pack_domain_real_sort (PackDomain *self, guint8 *data, gsize n, GError **error)
{
  if (n == 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "There is nothing to sort");

  qsort (data, n, 1, compare_bytes);
  return n > 0;
}

static int
pack_domain_real_spare (PackDomain *self, int x)
{
  return x;
}

COHERIQ_DEFINE_ENGINE (planted, PackDomain, pack_domain_get_type (), "planted")

static const char *bug;

static gboolean
has (const char *name)
{
  return g_str_equal (bug, name);
}

static guint64
planted_digest (PackDomain *self, const guint8 *data, gsize n)
{
  static guint64 kept[301];
  static guint n_calls;
  guint64 hash = has ("stale") && kept[n] != 0 ? kept[n] : digest (data, n);

  kept[n] = hash;
  if (has ("bit") || (has ("large") && n > 100) || (has ("repeat") && ++n_calls > 6))
    hash ^= 1;
  if (has ("input"))
    qsort ((guint8 *) data, n, 1, compare_bytes);

  return hash;
}

static char *
planted_spell (PackDomain *self, const guint8 *data, gsize n)
{
  char *text;

  if (has ("declines"))
    coheriq_engine_decline_or_exit (COHERIQ_ENGINE (self), "spell", "it is shy");
  if (has ("declines") || has ("passes"))
    return pack_domain_spell (planted_next (self), data, n);

  text = g_base64_encode (data, n);
  if (has ("text") && n > 0)
    text[strlen (text) - 1] = '\0';

  return text;
}

static GVariant *
planted_summarize (PackDomain *self, const guint8 *data, gsize n)
{
  return has ("handle") ? coheriq_result_new_opaque ("It is a handle") : summarize (n, bug);
}

/* It finds the last, where the reference finds the first. */
static gsize
planted_find_odd (PackDomain *self, const guint8 *data, gsize n)
{
  for (gsize at = n; at > 0; at--)
    if (data[at - 1] % 2 == (has ("even") ? 0 : 1))
      return at - 1;

  return n;
}

static gboolean
planted_sort (PackDomain *self, guint8 *data, gsize n, GError **error)
{
  if (n == 0 && !has ("no-error"))
    g_set_error_literal (error, has ("other-error") ? G_FILE_ERROR : G_IO_ERROR, 0, "Empty");

  qsort (data, has ("idle") ? 0 : has ("half") ? n / 2 : n, 1, compare_bytes);
  return *error == NULL;
}

static int
planted_spare (PackDomain *self, int x)
{
  return 666;
}

static void
planted_class_init (PackDomainClass *klass)
{
  bug = g_getenv ("PACK_BUG") != NULL ? g_getenv ("PACK_BUG") : "";

  klass->digest = planted_digest;
  klass->spell = planted_spell;
  klass->summarize = planted_summarize;
  klass->find_odd = planted_find_odd;
  klass->sort = planted_sort;
  if (g_getenv ("PACK_EXTRA") != NULL)
    klass->spare = planted_spare;
}

COHERIQ_DEFINE_PLUGIN (planted)
