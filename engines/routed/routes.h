/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* An engine and circuit that the policy can name. */
typedef struct
{
  /* Both interned. */
  const char *request;
  const char *location;
  /* Its own lineage, which is never activated. */
  CoheriqEngine *head;
  /* Higher for a route that is the fastest in more classes and at more sizes. */
  guint score;
} Route;

/* Returns the routes that some call can take: the owner of the container first, and then by score.
 */
GArray *routes_find (CoheriqPassport *passport);

/* Returns the engines of @routes, less any that is another's ancestor. */
GStrv routes_list_bases (GArray *routes);

static inline gboolean
route_is_on_host (const Route *route)
{
  return g_str_equal (route->location, COHERIQ_KERNELS_HOST);
}
