/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-recording-private.h"

#include <unistd.h>

/**
 * CoheriqRecording:
 *
 * The calls that a program made to its domains, as a [class@Recorder] kept them. Engines are
 * checked and timed on these in helper processes, in place of a domain's workloads.
 *
 * Replaying a recording runs the command and the code that it names. Trust it as you would a
 * script.
 *
 * Since: 1.1
 */

G_DEFINE_FINAL_TYPE (CoheriqRecording, coheriq_recording, G_TYPE_OBJECT)

static void
domain_free (gpointer data)
{
  CoheriqRecordedDomain *domain = data;

  g_strfreev (domain->helper);
  g_strfreev (domain->environment);
  g_free (domain->folder);
  g_free (domain);
}

static void
coheriq_recording_finalize (GObject *object)
{
  CoheriqRecording *self = COHERIQ_RECORDING (object);

  g_ptr_array_unref (self->domains);
  g_ptr_array_unref (self->groups);
  g_array_unref (self->calls);
  g_clear_pointer (&self->contents, g_bytes_unref);
  if (self->fd >= 0)
    close (self->fd);

  G_OBJECT_CLASS (coheriq_recording_parent_class)->finalize (object);
}

static void
coheriq_recording_class_init (CoheriqRecordingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_recording_finalize;
}

static void
coheriq_recording_init (CoheriqRecording *self)
{
  self->parallelism = 1;
  self->domains = g_ptr_array_new_with_free_func (domain_free);
  self->groups = g_ptr_array_new_with_free_func (g_free);
  self->calls = g_array_new (FALSE, FALSE, sizeof (CoheriqRecordedCall));
  self->fd = -1;
}

CoheriqRecording *
coheriq_recording_new (void)
{
  return g_object_new (COHERIQ_TYPE_RECORDING, NULL);
}

CoheriqRecordedDomain *
coheriq_recording_add_domain (CoheriqRecording *self, const char *name)
{
  CoheriqRecordedDomain *domain = g_new0 (CoheriqRecordedDomain, 1);

  domain->name = g_intern_string (name);
  domain->engine = g_intern_string (COHERIQ_REFERENCE);
  g_ptr_array_add (self->domains, domain);

  return domain;
}

CoheriqRecordedGroup *
coheriq_recording_add_group (CoheriqRecording *self,
                             const CoheriqRecordedDomain *domain,
                             const char *candidate)
{
  CoheriqRecordedGroup *group = g_new (CoheriqRecordedGroup, 1);

  *group = (CoheriqRecordedGroup){ domain, self->groups->len, g_intern_string (candidate) };
  g_ptr_array_add (self->groups, group);

  return group;
}

/* Returns NULL if the program did not use it. */
const CoheriqRecordedDomain *
coheriq_recording_find_domain (CoheriqRecording *self, const char *name)
{
  for (guint i = 0; i < self->domains->len; i++)
    if (g_str_equal (((CoheriqRecordedDomain *) self->domains->pdata[i])->name, name))
      return self->domains->pdata[i];

  return NULL;
}

/* Returns what the domain's hook stored of @call. */
GBytes *
coheriq_recording_get_stored (CoheriqRecording *self, const CoheriqRecordedCall *call)
{
  return g_bytes_new_from_bytes (self->contents, call->offset, call->length);
}

/* Tells whether any call of @domain is stored. */
gboolean
coheriq_recording_has_calls (CoheriqRecording *self, const CoheriqRecordedDomain *domain)
{
  for (guint i = 0; i < self->calls->len; i++)
    if (coheriq_recording_get_call (self, i)->group->domain == domain)
      return TRUE;

  return FALSE;
}
