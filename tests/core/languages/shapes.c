/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A domain and engines that use every public macro, in the part of C that is also C++. It prints
 * what each form of candidate gives. */

#include <coheriq/coheriq-kernels.h>
#include <coheriq/coheriq.h>

G_BEGIN_DECLS

typedef struct
{
  int width;
  int height;
} Box;

#define SHAPES_CANDIDATES(X, D)                        \
  X (D, const char *, name)                            \
  X (D, unsigned int, area, (Box, box))                \
  X (D, void, grow, (Box *, box), (const int, by))     \
  X (D, void, clear, (Box *, box), (GError **, error)) \
  X (D, Box, square, (int, side), (GError **, error))

#define SHAPES_TYPE_DOMAIN (shapes_domain_get_type ())
G_DECLARE_DERIVABLE_TYPE (ShapesDomain, shapes_domain, SHAPES, DOMAIN, CoheriqDomain)

struct _ShapesDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (ShapesDomain, SHAPES_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (ShapesDomain, shapes, SHAPES_CANDIDATES)

G_END_DECLS

COHERIQ_DEFINE_DOMAIN (ShapesDomain, shapes, SHAPES_CANDIDATES, "shapes", "SHAPES", "1.0")

static const char *
shapes_domain_real_name (ShapesDomain *self G_GNUC_UNUSED)
{
  return "box";
}

static unsigned int
shapes_domain_real_area (ShapesDomain *self G_GNUC_UNUSED, Box box)
{
  return (unsigned int) (box.width * box.height);
}

static void
shapes_domain_real_grow (ShapesDomain *self G_GNUC_UNUSED, Box *box, const int by)
{
  box->width += by;
}

static void
shapes_domain_real_clear (ShapesDomain *self G_GNUC_UNUSED, Box *box G_GNUC_UNUSED, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "Cannot clear");
}

static Box
shapes_domain_real_square (ShapesDomain *self G_GNUC_UNUSED, int side, GError **error G_GNUC_UNUSED)
{
  Box box = { side, side };

  return box;
}

typedef struct
{
  unsigned int n_calls;
} Counter;

COHERIQ_DEFINE_ENGINE_WITH_STATE (counter, Counter, ShapesDomain, SHAPES_TYPE_DOMAIN, "counter")
COHERIQ_DEFINE_ENGINE (hybrid, ShapesDomain, SHAPES_TYPE_DOMAIN, "hybrid", "counter")
COHERIQ_DEFINE_PLUGIN (counter)

static unsigned int
counter_area (ShapesDomain *self, Box box)
{
  return shapes_domain_area (counter_next (self), box) + ++counter_get_state (self)->n_calls;
}

static void
counter_class_init (ShapesDomainClass *klass)
{
  klass->area = counter_area;
}

static void
hybrid_class_init (ShapesDomainClass *klass G_GNUC_UNUSED)
{
}

COHERIQ_DEFINE_ENGINE (layer, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "layer")

#define PASS_ON(type, name, parameters, arguments)                                        \
  static type layer_##name parameters                                                     \
  {                                                                                       \
    return coheriq_kernels_domain_##name (layer_next (self) COHERIQ_ARGUMENTS arguments); \
  }
#define INSTALL(type, name, parameters, arguments) klass->name = layer_##name;

COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_CANDIDATES, PASS_ON, CoheriqKernelsDomain)

static void
layer_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_CANDIDATES, INSTALL, CoheriqKernelsDomain)
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  Box box;

  if (!counter_register (NULL) || !hybrid_register (NULL) || !layer_register (NULL))
    return 2;

  box = shapes_square (3, &error);
  if (error != NULL)
    {
      g_print ("refused %d\n", box.width);
      return 0;
    }

  shapes_grow (&box, 1);
  shapes_clear (&box, NULL);
  g_print ("%s %u\n", shapes_name (), shapes_area (box));

#if COHERIQ_VERSION_MAX_ALLOWED >= COHERIQ_VERSION_1_1
  {
    CoheriqDomain *head = COHERIQ_DOMAIN (coheriq_settle_domain ("shapes", NULL));
    g_auto (GStrv) names = coheriq_domain_list_candidates (head);

    for (GStrv name = names; *name != NULL; name++)
      g_print ("%s\n", coheriq_domain_get_signature (head, *name));
  }
#endif

  return 0;
}
