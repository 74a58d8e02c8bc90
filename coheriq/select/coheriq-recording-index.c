/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The JSON that lists what a recording's file holds. Unknown members are ignored. */

#include "config.h"

#include "coheriq-recording-index-private.h"

#include <jansson.h>
#include <stdlib.h>

/* With these, no sum of a file's figures overflows. */
#define MAX_COUNT (G_GINT64_CONSTANT (1) << 44)
#define MAX_SECONDS 1e12

/* A path or a variable may hold any bytes, and JSON takes UTF-8 alone. */
static json_t *
escape (const char *bytes)
{
  g_autofree char *text =
      g_uri_escape_string (bytes, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " \"[]", TRUE);

  return json_string (text);
}

static json_t *
escape_all (GStrv items)
{
  json_t *array = json_array ();

  for (; items != NULL && *items != NULL; items++)
    json_array_append_new (array, escape (*items));

  return array;
}

/* Returns NULL for anything but an array of such strings. */
static GStrv
unescape_all (json_t *array)
{
  g_autoptr (GStrvBuilder) items = g_strv_builder_new ();

  for (gsize i = 0; i < json_array_size (array); i++)
    {
      g_autofree char *item =
          g_uri_unescape_string (json_string_value (json_array_get (array, i)), NULL);

      if (item == NULL)
        return NULL;
      g_strv_builder_add (items, item);
    }

  return json_is_array (array) ? g_strv_builder_end (items) : NULL;
}

char *
coheriq_recording_write_index (CoheriqRecording *self)
{
  json_t *domains = json_array ();
  json_t *groups = json_array ();
  json_t *calls = json_array ();
  json_auto_t *index =
      json_pack ("{sf sf so so so}", "seconds", self->seconds, "parallelism", self->parallelism,
                 "domains", domains, "groups", groups, "calls", calls);
  char *dump;
  char *text;

  for (guint i = 0; i < self->domains->len; i++)
    {
      const CoheriqRecordedDomain *d = self->domains->pdata[i];

      json_array_append_new (
          domains,
          json_pack ("{ss ss* ss ss* sI so so so}", "name", d->name, "variable", d->variable,
                     "engine", d->engine, "reason", d->reason, "processes",
                     (json_int_t) d->n_processes, "helper", escape_all (d->helper), "environment",
                     escape_all (d->environment), "folder", escape (d->folder ? d->folder : "")));
    }

  for (guint i = 0; i < self->groups->len; i++)
    {
      const CoheriqRecordedGroup *g = self->groups->pdata[i];

      json_array_append_new (
          groups, json_pack ("{ss ss sI sI sf sI ss*}", "domain", g->domain->name, "candidate",
                             g->candidate, "calls", (json_int_t) g->n_calls, "failed",
                             (json_int_t) g->n_failed, "seconds", g->seconds, "unstored",
                             (json_int_t) g->n_unstored, "reason", g->reason));
    }

  for (guint i = 0; i < self->calls->len; i++)
    {
      const CoheriqRecordedCall *c = coheriq_recording_get_call (self, i);

      json_array_append_new (calls, json_pack ("{sI sI sI sI sI ss}", "group",
                                               (json_int_t) c->group->index, "count",
                                               (json_int_t) c->count, "size", (json_int_t) c->size,
                                               "offset", (json_int_t) c->offset, "length",
                                               (json_int_t) c->length, "md5", c->md5));
    }

  dump = json_dumps (index, JSON_COMPACT);
  text = g_strdup (dump);
  free (dump);

  return text;
}

static gboolean
is_count (json_int_t number)
{
  return number >= 0 && number <= MAX_COUNT;
}

static gboolean
is_time (double seconds)
{
  return seconds >= 0 && seconds <= MAX_SECONDS;
}

static gboolean
read_domain (CoheriqRecording *self, json_t *item)
{
  const char *name, *engine, *folder;
  const char *variable = NULL;
  const char *reason = NULL;
  json_t *helper, *environment;
  CoheriqRecordedDomain *domain;
  json_int_t n_processes;

  if (json_unpack (item, "{ss s?s ss s?s sI so so ss}", "name", &name, "variable", &variable,
                   "engine", &engine, "reason", &reason, "processes", &n_processes, "helper",
                   &helper, "environment", &environment, "folder", &folder) != 0 ||
      !is_count (n_processes) || coheriq_recording_find_domain (self, name) != NULL)
    return FALSE;

  domain = coheriq_recording_add_domain (self, name);
  domain->variable = g_intern_string (variable);
  domain->engine = g_intern_string (engine);
  domain->reason = g_intern_string (reason);
  domain->n_processes = (guint64) n_processes;
  domain->helper = unescape_all (helper);
  domain->environment = unescape_all (environment);
  domain->folder = g_uri_unescape_string (folder, NULL);

  return domain->helper != NULL && domain->environment != NULL && domain->folder != NULL;
}

static gboolean
read_group (CoheriqRecording *self, json_t *item)
{
  const CoheriqRecordedDomain *domain;
  const char *name, *candidate;
  const char *reason = NULL;
  json_int_t n_calls, n_failed, n_unstored;
  CoheriqRecordedGroup *group;
  double seconds;

  if (json_unpack (item, "{ss ss sI sI sF sI s?s}", "domain", &name, "candidate", &candidate,
                   "calls", &n_calls, "failed", &n_failed, "seconds", &seconds, "unstored",
                   &n_unstored, "reason", &reason) != 0 ||
      !is_count (n_calls) || !is_count (n_failed) || !is_count (n_unstored) || !is_time (seconds) ||
      (domain = coheriq_recording_find_domain (self, name)) == NULL)
    return FALSE;

  group = coheriq_recording_add_group (self, domain, candidate);
  group->n_calls = (guint64) n_calls;
  group->n_failed = (guint64) n_failed;
  group->seconds = seconds;
  group->n_unstored = (guint64) n_unstored;
  group->reason = g_intern_string (reason);

  return TRUE;
}

static gboolean
read_call (CoheriqRecording *self, json_t *item, guint64 data_end)
{
  json_int_t group, count, size, offset, length;
  CoheriqRecordedCall call;
  const char *md5;

  if (json_unpack (item, "{sI sI sI sI sI ss}", "group", &group, "count", &count, "size", &size,
                   "offset", &offset, "length", &length, "md5", &md5) != 0 ||
      group < 0 || group >= self->groups->len || !is_count (count) || count == 0 || size < 0 ||
      (guint64) offset > data_end || (guint64) length > data_end - (guint64) offset ||
      strlen (md5) != sizeof call.md5 - 1)
    return FALSE;

  call = (CoheriqRecordedCall){ self->groups->pdata[group], (guint64) count, (guint64) size,
                                (guint64) offset, (guint64) length };
  g_strlcpy (call.md5, md5, sizeof call.md5);
  g_array_append_val (self->calls, call);

  return TRUE;
}

/* Fills an empty recording. Fails unless the index is whole, with all calls before @data_end. */
gboolean
coheriq_recording_read_index (CoheriqRecording *self,
                              const char *text,
                              gsize length,
                              guint64 data_end)
{
  json_auto_t *index = json_loadb (text, length, 0, NULL);
  json_t *domains, *groups, *calls;
  gboolean is_whole = json_unpack (index, "{sF sF so so so}", "seconds", &self->seconds,
                                   "parallelism", &self->parallelism, "domains", &domains, "groups",
                                   &groups, "calls", &calls) == 0 &&
                      is_time (self->seconds) && self->parallelism >= 1 &&
                      json_is_array (domains) && json_is_array (groups) && json_is_array (calls);

  for (gsize i = 0; is_whole && i < json_array_size (domains); i++)
    is_whole = read_domain (self, json_array_get (domains, i));
  for (gsize i = 0; is_whole && i < json_array_size (groups); i++)
    is_whole = read_group (self, json_array_get (groups, i));
  for (gsize i = 0; is_whole && i < json_array_size (calls); i++)
    is_whole = read_call (self, json_array_get (calls, i), data_end);

  return is_whole;
}
