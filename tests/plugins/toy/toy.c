/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "toy.h"

#include <pthread.h>

COHERIQ_DEFINE_DOMAIN (ToyDomain, toy, TOY_CANDIDATES, "toy", "TOY", "2.3.1")

static char *
toy_domain_real_trail (ToyDomain *self)
{
  return g_strdup ("reference");
}

static int
toy_domain_real_add (ToyDomain *self, int a, int b)
{
  return a + b;
}

static void
toy_domain_real_bump (ToyDomain *self, int *counter)
{
  (*counter)++;
}

static gboolean
toy_domain_real_halve (ToyDomain *self, int value, int *half, GError **error)
{
  if (value % 2 != 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "%d is odd", value);
      return FALSE;
    }

  *half = value / 2;
  return TRUE;
}

static GListModel *
toy_domain_real_make_list (ToyDomain *self, guint length)
{
  GListStore *list = g_list_store_new (G_TYPE_OBJECT);

  for (guint i = 0; i < length; i++)
    g_list_store_append (list, self);

  return G_LIST_MODEL (list);
}

G_DEFINE_INTERFACE (ToyDevice, toy_device, COHERIQ_TYPE_ENGINE)

static void
toy_device_default_init (ToyDeviceInterface *iface)
{
}

static pthread_mutex_t notes_mutex = PTHREAD_MUTEX_INITIALIZER;
static GString *notes;

void
toy_note (const char *event, const char *engine)
{
  pthread_mutex_lock (&notes_mutex);
  if (notes == NULL)
    notes = g_string_new (NULL);
  g_string_append_printf (notes, "%s%s:%s", notes->len > 0 ? " " : "", event, engine);
  pthread_mutex_unlock (&notes_mutex);
}

char *
toy_take_notes (void)
{
  GString *taken;

  pthread_mutex_lock (&notes_mutex);
  taken = g_steal_pointer (&notes);
  pthread_mutex_unlock (&notes_mutex);

  return taken != NULL ? g_string_free (taken, FALSE) : g_strdup ("");
}

char *
toy_extend_trail (const char *name, ToyDomain *next)
{
  g_autofree char *rest = toy_domain_trail (next);

  return g_strconcat (name, ">", rest, NULL);
}
