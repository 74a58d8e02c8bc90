/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out from the passport which engines `routed` needs. */

#include "routes.h"

/* The policy's answer can change only at 4, 5, 6 and 7 times a power of two. */
#define N_OCTAVES 46

static const char *const classes_with_data[] = {
  "dense-linear", "elementwise-map", "reduction", "stencil", "all-pairs", "fft", "scan",
};

static void
route_clear (gpointer data)
{
  g_clear_object (&((Route *) data)->head);
}

static GArray *
list_usable_routes (CoheriqPassport *passport)
{
  g_autoptr (GListModel) rows = coheriq_passport_list_rows (passport);
  GArray *routes = g_array_new (FALSE, TRUE, sizeof (Route));

  g_array_set_clear_func (routes, route_clear);

  /* The rows of one engine and circuit come together. */
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (CoheriqMeasurement) row = g_list_model_get_item (rows, i);
      g_autofree char *location = NULL;
      g_autofree char *request = NULL;
      Route route = { 0 };

      g_object_get (row, "request", &request, "location", &location, NULL);
      route.request = g_intern_string (request);
      route.location = g_intern_string (location != NULL ? location : COHERIQ_KERNELS_HOST);

      if (routes->len == 0 ||
          g_array_index (routes, Route, routes->len - 1).request != route.request)
        g_array_append_val (routes, route);
    }

  return routes;
}

static void
count_wins (GArray *routes, CoheriqPassport *passport, const char *class_name, const char *location)
{
  /* Wins with data on the host count most, since only they move data to a device. */
  guint weight = location == NULL || g_str_equal (location, COHERIQ_KERNELS_HOST) ? 1 << 16 : 1;

  for (guint step = 0; step < 4 * N_OCTAVES; step++)
    {
      const char *winner = coheriq_passport_select (passport, class_name,
                                                    (guint64) (4 + step % 4) << step / 4, location);

      for (guint i = 0; i < routes->len; i++)
        if (g_array_index (routes, Route, i).request == winner)
          g_array_index (routes, Route, i).score += weight;
    }
}

/* Count a device's wins on its own data only if it also wins a call whose data is on the host. */
static void
count_all_wins (GArray *routes, CoheriqPassport *passport)
{
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();

  count_wins (routes, passport, "divergent", NULL);
  g_ptr_array_add (reached, (gpointer) g_intern_string (COHERIQ_KERNELS_HOST));

  for (guint place = 0; place < reached->len; place++)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (classes_with_data); i++)
        count_wins (routes, passport, classes_with_data[i], reached->pdata[place]);

      for (guint i = 0; i < routes->len; i++)
        {
          const Route *route = &g_array_index (routes, Route, i);

          if (route->score > 0 && !g_ptr_array_find (reached, route->location, NULL))
            g_ptr_array_add (reached, (gpointer) route->location);
        }
    }
}

static int
get_precedence (const Route *route)
{
  const char *owner = coheriq_engine_get_name (coheriq_engine_get_owner (route->head, "Array"));

  return g_str_equal (owner, COHERIQ_REFERENCE) ? 0 : route_is_on_host (route) ? 1 : 2;
}

static int
compare_routes (gconstpointer a, gconstpointer b)
{
  int order = get_precedence (b) - get_precedence (a);

  return order != 0 ? order : (int) ((const Route *) b)->score - (int) ((const Route *) a)->score;
}

GArray *
routes_find (CoheriqPassport *passport)
{
  GArray *routes = list_usable_routes (passport);

  count_all_wins (routes, passport);

  for (guint i = routes->len; i > 0; i--)
    {
      Route *route = &g_array_index (routes, Route, i - 1);
      g_autoptr (GError) error = NULL;

      if (route->score > 0)
        route->head = coheriq_inspect_engine ("kernels", route->request, &error);
      if (error != NULL)
        g_message ("%s", error->message);
      if (route->head == NULL)
        g_array_remove_index (routes, i - 1);
    }

  g_array_sort (routes, compare_routes);
  return routes;
}

/* An engine is enabled on one device only, so keep the first of its routes. A route is also
 * needless if its engine is a base of another's. */
static gboolean
is_covered (GArray *routes, guint index)
{
  const char *name = coheriq_engine_get_name (g_array_index (routes, Route, index).head);

  for (guint i = 0; i < routes->len; i++)
    {
      CoheriqEngine *other = g_array_index (routes, Route, i).head;
      CoheriqEngine *found = coheriq_engine_get_base_by_name (other, name);

      if (found != NULL && (found != other || i < index))
        return TRUE;
    }

  return g_str_equal (name, COHERIQ_REFERENCE);
}

GStrv
routes_list_bases (GArray *routes)
{
  g_autoptr (GStrvBuilder) bases = g_strv_builder_new ();

  for (guint i = 0; i < routes->len; i++)
    if (!is_covered (routes, i))
      g_strv_builder_add (bases, coheriq_engine_get_name (g_array_index (routes, Route, i).head));

  return g_strv_builder_end (bases);
}
