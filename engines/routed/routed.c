/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sends each call to the engine that the passport's policy names for its class, its size and the
 * place of its data. Its bases are the engines that the policy can name. */

#include "routes.h"

#include <math.h>

typedef CoheriqKernelsDomain Domain;
typedef CoheriqKernelsArray Array;

#define KERNEL_ID(type, name, params, args) KERNEL_##name,
#define KERNEL_NAME(type, name, params, args) #name,

typedef enum
{
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, KERNEL_ID, Domain) N_KERNELS
} Kernel;

/* For each kernel, the entry of this lineage that owns it in the route's own. Starting from the
 * route's engine instead could reach a sibling, which is not what was measured. */
typedef struct
{
  const Route *route;
  Domain *owners[N_KERNELS];
} Target;

typedef struct
{
  Target *targets;
  guint n_targets;
} Routed;

/* Found as the plugin loads, and kept for the life of the process. */
static CoheriqPassport *passport;
static GArray *routes;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    routed, Routed, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "routed")

/* A call's size as the class's workload counts it, and where most of its data is. */
typedef struct
{
  guint64 bytes;
  const char *location;
} Load;

static guint64
count_bytes (Array *array)
{
  return array == NULL
             ? 0
             : coheriq_kernels_array_get_n_elements (array) *
                   coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
}

static Load
weigh_lists (Array *const *inputs, gsize n_inputs, Array *const *outputs, gsize n_outputs)
{
  Array *largest = n_inputs > 0 ? inputs[0] : outputs[0];
  guint64 most = 0;
  guint64 total = 0;

  for (gsize i = 0; i < n_inputs + n_outputs; i++)
    {
      Array *array = i < n_inputs ? inputs[i] : outputs[i - n_inputs];
      guint64 bytes = count_bytes (array);

      largest = bytes > most ? array : largest;
      most = MAX (most, bytes);
      total += bytes;
    }

  return (Load){ total, coheriq_kernels_array_get_location (largest) };
}

static Load
weigh (Array *first, Array *second, Array *out)
{
  return weigh_lists ((Array *const[]){ first, second }, 2, &out, 1);
}

/* A product counts as the square one of floats that takes as much arithmetic. */
static Load
weigh_product (Array *a, Array *b, Array *out)
{
  double side = cbrt ((double) count_bytes (a) / sizeof (float) *
                      (double) coheriq_kernels_array_get_n_columns (out));

  return (Load){ (guint64) (3 * sizeof (float) * side * side + 0.5), weigh (a, b, out).location };
}

/* A real transform takes half the arithmetic of a complex one, whose input and output count. */
static Load
weigh_frames (Array *x, Array *window, gsize hop)
{
  return (Load){ 2 * (coheriq_kernels_array_get_n_elements (x) / hop + 1) * count_bytes (window),
                 coheriq_kernels_array_get_location (x) };
}

static Load
weigh_samples (guint64 n, guint dims)
{
  return (Load){ MIN (n, G_MAXUINT64 >> 20) * dims * sizeof (guint32), NULL };
}

static const Target *
find_target (Domain *self, const char *class_name, Load load)
{
  const char *winner = coheriq_passport_select (passport, class_name, load.bytes, load.location);
  const Routed *state = routed_get_state (self);

  for (guint i = 0; i < state->n_targets; i++)
    if (state->targets[i].route->request == winner)
      return &state->targets[i];

  return NULL;
}

static Domain *
pick (Domain *self, Kernel kernel, const char *class_name, Load load)
{
  const Target *target = find_target (self, class_name, load);

  return target != NULL ? target->owners[kernel] : routed_next (self);
}

/* An array that the host would stream through faster than a device stays on the host. Any other is
 * made by the container's owner, which comes next. */
static Domain *
pick_maker (Domain *self, CoheriqKernelsDtype dtype, gsize n_rows, gsize n_columns)
{
  Load load = { 2 * n_rows * n_columns * coheriq_kernels_dtype_get_size (dtype), NULL };
  const Target *target = find_target (self, "elementwise-map", load);

  if (target != NULL && route_is_on_host (target->route))
    return target->owners[KERNEL_create_array];

  return routed_next (self);
}

/* For each candidate, the entry to call, in terms of its parameters. */
#define ENTRY_create_array pick_maker (self, dtype, n_rows, n_columns)
#define ENTRY_gemv pick (self, KERNEL_gemv, "dense-linear", weigh_product (a, x, out))
#define ENTRY_gemm pick (self, KERNEL_gemm, "dense-linear", weigh_product (a, b, out))
#define ENTRY_axpb pick (self, KERNEL_axpb, "elementwise-map", weigh (x, NULL, out))
#define ENTRY_axpy pick (self, KERNEL_axpy, "elementwise-map", weigh (x, y, NULL))
#define ENTRY_multiply pick (self, KERNEL_multiply, "elementwise-map", weigh (x, y, out))
#define ENTRY_abs2 pick (self, KERNEL_abs2, "elementwise-map", weigh (x, NULL, out))
#define ENTRY_log pick (self, KERNEL_log, "elementwise-map", weigh (x, NULL, out))
#define ENTRY_sum pick (self, KERNEL_sum, "reduction", weigh (x, NULL, NULL))
#define ENTRY_dot pick (self, KERNEL_dot, "reduction", weigh (x, y, NULL))
#define ENTRY_max pick (self, KERNEL_max, "reduction", weigh (x, NULL, NULL))
#define ENTRY_laplacian pick (self, KERNEL_laplacian, "stencil", weigh (x, NULL, out))
#define ENTRY_potential pick (self, KERNEL_potential, "all-pairs", weigh (points, NULL, NULL))
#define ENTRY_fft pick (self, KERNEL_fft, "fft", weigh (x, NULL, out))
#define ENTRY_ifft pick (self, KERNEL_ifft, "fft", weigh (x, NULL, out))
#define ENTRY_rfft pick (self, KERNEL_rfft, "fft", weigh (x, NULL, out))
#define ENTRY_spectrogram pick (self, KERNEL_spectrogram, "fft", weigh_frames (x, window, hop))
#define ENTRY_cumsum pick (self, KERNEL_cumsum, "scan", weigh (x, NULL, out))
#define ENTRY_ball_hits pick (self, KERNEL_ball_hits, "divergent", weigh_samples (n, dims))
#define ENTRY_synchronize routed_next (self)
#define ENTRY_is_root routed_next (self)
#define ENTRY_map \
  pick (self, KERNEL_map, "expression", weigh_lists (inputs, n_inputs, outputs, n_outputs))
#define ENTRY_reduce \
  pick (self, KERNEL_reduce, "expression", weigh_lists (inputs, n_inputs, &out, 1))
#define ENTRY_transform pick (self, KERNEL_transform, "fft", weigh (x, NULL, out))
#define ENTRY_product pick (self, KERNEL_product, "dense-linear", weigh_product (a, b, out))
#define ENTRY_transpose pick (self, KERNEL_transpose, "elementwise-map", weigh (x, NULL, out))
#define ENTRY_stencil pick (self, KERNEL_stencil, "stencil", weigh (x, NULL, out))
#define ENTRY_short_time pick (self, KERNEL_short_time, "fft", weigh_frames (x, window, hop))

#define DEFINE_OVERRIDE(type, name, params, args)                               \
  static type routed_##name params                                              \
  {                                                                             \
    return coheriq_kernels_domain_##name (ENTRY_##name COHERIQ_ARGUMENTS args); \
  }
#define INSTALL(type, name, params, args) klass->name = routed_##name;

COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, DEFINE_OVERRIDE, Domain)

/* An engine runs on one circuit only. Go through its routes backwards, so that the first wins. */
static gboolean
routed_check (CoheriqEngine *self, GError **error)
{
  for (guint i = routes->len; i > 0; i--)
    {
      CoheriqEngine *head = g_array_index (routes, Route, i - 1).head;
      CoheriqEngine *entry = coheriq_engine_get_base_by_name (self, coheriq_engine_get_name (head));
      g_autofree char *circuit = NULL;

      g_object_get (head, "circuit", &circuit, NULL);
      if (entry != NULL)
        g_object_set (entry, "circuit", circuit, NULL);
    }

  return TRUE;
}

static gboolean
routed_activate (CoheriqEngine *self, GError **error)
{
  static const char *const names[] = { COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES,
                                                                   KERNEL_NAME, Domain) };
  Routed *state = routed_get_state (self);

  state->targets = g_new0 (Target, routes->len);

  for (guint i = 0; i < routes->len; i++)
    {
      const Route *route = &g_array_index (routes, Route, i);
      Target *target = &state->targets[state->n_targets];

      if (coheriq_engine_get_base_by_name (self, coheriq_engine_get_name (route->head)) == NULL)
        continue;

      state->n_targets++;
      target->route = route;

      for (int kernel = 0; kernel < N_KERNELS; kernel++)
        {
          CoheriqEngine *owner = coheriq_engine_get_owner (
              route->head, kernel == KERNEL_create_array ? "Array" : names[kernel]);

          target->owners[kernel] = COHERIQ_KERNELS_DOMAIN (
              coheriq_engine_get_base_by_name (self, coheriq_engine_get_name (owner)));
        }
    }

  return TRUE;
}

static void
routed_deactivate (CoheriqEngine *self)
{
  g_clear_pointer (&routed_get_state (self)->targets, g_free);
  routed_get_state (self)->n_targets = 0;
}

static void
routed_class_init (CoheriqKernelsDomainClass *klass)
{
  CoheriqEngineClass *engine_class = COHERIQ_ENGINE_CLASS (klass);
  const CoheriqKernelsDomainClass *parent = routed_parent_class;

  engine_class->check = routed_check;
  engine_class->activate = routed_activate;
  engine_class->deactivate = routed_deactivate;
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, INSTALL, Domain)

  /* These need no routing, so inherit them. */
  klass->synchronize = parent->synchronize;
  klass->is_root = parent->is_root;
  if (routes->len == 0 || route_is_on_host (&g_array_index (routes, Route, 0)))
    klass->create_array = parent->create_array;
}

static gboolean
plugin_register (GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) bases = NULL;

  g_clear_object (&passport);
  g_clear_pointer (&routes, g_array_unref);

  /* In a helper process, where probing is not allowed, this returns the stored figures. */
  passport = coheriq_probe ("kernels", NULL, COHERIQ_PROBE_FLAGS_IF_NEEDED,
                            g_cancellable_get_current (), NULL, NULL, &cause);
  if (passport == NULL &&
      g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return FALSE;
  if (passport == NULL)
    {
      g_message ("%s", cause->message);
      passport = coheriq_passport_load ("kernels", error);
    }
  if (passport == NULL)
    return FALSE;

  routes = routes_find (passport);
  bases = routes_list_bases (routes);

  /* If the winners' bases have no consistent order, drop the least useful winner and retry. */
  for (guint n = g_strv_length (bases); n > 1; n--)
    {
      if (routed_register_with_bases ((const char *const *) bases, NULL))
        return TRUE;

      g_debug ("Routing without “%s”, which cannot share a lineage with the others", bases[n - 1]);
      g_clear_pointer (&bases[n - 1], g_free);
    }

  return routed_register_with_bases ((const char *const *) bases, error);
}

COHERIQ_DEFINE_PLUGIN (plugin)
