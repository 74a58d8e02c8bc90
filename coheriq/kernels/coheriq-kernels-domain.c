/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-walk-private.h"
#include "reference/reference.h"

/**
 * CoheriqKernelsDomain:
 *
 * The `kernels` domain, from which its engines derive.
 *
 * Each method checks its arguments and then walks the lineage from the entry that it is called on.
 * An engine that fails with `UNSUPPORTED`, `UNAVAILABLE` or `FAILED` hands the call on to the next
 * one. It may do so only before it has written, queued or sent anything.
 *
 * Since: 1.0
 */

#define SLOT(type, name, params, args) \
  { NULL, G_STRUCT_OFFSET (CoheriqKernelsDomainClass, name), NULL },
#define INSTALL(type, name, params, args) klass->name = coheriq_kernels_reference_##name;

static CoheriqSlot slots[] = { COHERIQ_FOR_EACH_CANDIDATE (
    COHERIQ_KERNELS_ALL_CANDIDATES, SLOT, CoheriqKernelsDomain) };

/* A child that was forked during set-up can use a settled domain, but cannot ask for its type. */
static GType defined_type;

static void
define_domain (GType type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (slots); i++)
    slots[i].name = coheriq_kernels_get_candidate_name (slots[i].class_offset);

  coheriq_domain_type_set_oldest_version (type, COHERIQ_KERNELS_OLDEST_VERSION);
  coheriq_define_domain_with_details (type, "kernels", "COHERIQ_KERNELS",
                                      COHERIQ_KERNELS_DOMAIN_VERSION, slots,
                                      coheriq_kernels_slot_details, G_N_ELEMENTS (slots));
  __atomic_store_n (&defined_type, type, __ATOMIC_RELEASE);
}

G_DEFINE_TYPE_WITH_CODE (CoheriqKernelsDomain,
                         coheriq_kernels_domain,
                         COHERIQ_TYPE_DOMAIN,
                         define_domain (g_define_type_id))

static void
coheriq_kernels_domain_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, INSTALL, CoheriqKernelsDomain)
}

static void
coheriq_kernels_domain_init (CoheriqKernelsDomain *self)
{
}

/* Returns the head of the active lineage, settling the domain for a use of @candidate. */
CoheriqKernelsDomain *
coheriq_kernels_use (const char *candidate, GError **error)
{
  static CoheriqEngine *active;
  CoheriqEngine *head = __atomic_load_n (&active, __ATOMIC_ACQUIRE);

  if (G_UNLIKELY (head == NULL))
    {
      GType type = __atomic_load_n (&defined_type, __ATOMIC_ACQUIRE);

      if (type == G_TYPE_INVALID)
        type = coheriq_ensure_domain_type (coheriq_kernels_domain_get_type);

      head = coheriq_use_domain (type, candidate, error);
      if (head != NULL)
        __atomic_store_n (&active, head, __ATOMIC_RELEASE);
    }

  return (CoheriqKernelsDomain *) head;
}
