/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A domain with one candidate of each form, for the tests of the core and the command. */

#include <coheriq/coheriq.h>

#define TOY_CANDIDATES(X, D)                                              \
  X (D, char *, trail)                                                    \
  X (D, int, add, (int, a), (int, b))                                     \
  X (D, void, bump, (int *, counter))                                     \
  X (D, gboolean, halve, (int, value), (int *, half), (GError **, error)) \
  X (D, GListModel *, make_list, (guint, length))

#define TOY_TYPE_DOMAIN (toy_domain_get_type ())
G_DECLARE_DERIVABLE_TYPE (ToyDomain, toy_domain, TOY, DOMAIN, CoheriqDomain)

struct _ToyDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (ToyDomain, TOY_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (ToyDomain, toy, TOY_CANDIDATES)

/* How engines reach the state of the engine `base`, whose header they do not have. */
#define TOY_TYPE_DEVICE (toy_device_get_type ())
G_DECLARE_INTERFACE (ToyDevice, toy_device, TOY, DEVICE, CoheriqEngine)

struct _ToyDeviceInterface
{
  GTypeInterface parent_iface;

  int (*take_ticket) (ToyDevice *self);
};

/* A record of what the engines did, as words with spaces between them. */
void toy_note (const char *event, const char *engine);
char *toy_take_notes (void);

/* Returns "NAME>" and then the trail from @next on. */
char *toy_extend_trail (const char *name, ToyDomain *next);
