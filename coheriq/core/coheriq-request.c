/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns what a user asks for, such as `mpi+vulkan@1`, into the instances of a lineage. */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-auto-private.h"
#include "coheriq-c3-private.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-engine-private.h"
#include "coheriq-limits-private.h"
#include "coheriq-names-private.h"
#include "coheriq-request-private.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  CoheriqSearch *search;
  /* For each part between plus signs: the engine's name, and its circuit or NULL. */
  GPtrArray *names;
  GPtrArray *circuits;
  /* The request as written, but with `auto` replaced. */
  GString *text;
  char *unknown;
} Request;

static void
request_clear (Request *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->circuits);
  g_string_free (self->text, TRUE);
  g_free (self->unknown);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

/* Returns the longest name of an engine that starts @text and ends at a separator. Names may hold
 * separators themselves. */
static char *
match_name (CoheriqSearch *search, const char *text)
{
  for (gsize length = strnlen (text, COHERIQ_MAX_NAME_BYTES); length > 0; length--)
    {
      g_autofree char *name = NULL;

      if (text[length] != '\0' && text[length] != '+' && text[length] != '@')
        continue;

      name = g_strndup (text, length);
      if (g_str_equal (name, COHERIQ_AUTO) || coheriq_search_has (search, name))
        return g_steal_pointer (&name);
    }

  return NULL;
}

static gboolean parse (Request *self, const char *text, GError **error);

static gboolean
add_part (Request *self, const char *name, const char *circuit, GError **error)
{
  if (g_str_equal (name, COHERIQ_AUTO) && circuit == NULL)
    {
      g_autofree char *choice = coheriq_auto_choose (self->search, error);

      return choice != NULL && parse (self, choice, error);
    }

  if (g_str_equal (name, COHERIQ_AUTO))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE, _ ("“%s” picks its circuit itself"),
                 name);
  else if (circuit != NULL && *circuit == '\0')
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                 _ ("The circuit after “%s@” is missing"), name);
  else if (self->names->len == COHERIQ_MAX_BASES)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("It has more bases than the limit of %d"), COHERIQ_MAX_BASES);
  else
    {
      g_string_append_printf (self->text, "%s%s", self->names->len > 0 ? "+" : "", name);
      if (circuit != NULL)
        g_string_append_printf (self->text, "@%s", circuit);

      g_ptr_array_add (self->names, g_strdup (name));
      g_ptr_array_add (self->circuits, g_strdup (circuit));
      return TRUE;
    }

  return FALSE;
}

static gboolean
parse (Request *self, const char *text, GError **error)
{
  do
    {
      g_autofree char *name = match_name (self->search, text);
      g_autofree char *circuit = NULL;

      if (name == NULL)
        {
          self->unknown = g_strndup (text, strcspn (text, "+@"));
          g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND, self->unknown);
          return FALSE;
        }

      text += strlen (name);
      if (*text == '@')
        {
          circuit = g_strndup (text + 1, strcspn (text + 1, "+"));
          text += 1 + strlen (circuit);
        }

      if (!add_part (self, name, circuit, error))
        return FALSE;
    }
  while (*text++ == '+');

  return TRUE;
}

static char *
join_names (GPtrArray *names, const char *separator)
{
  return g_strjoinv (separator, (GStrv) names->pdata);
}

/* Returns the hybrid of @bases. It has no place among the domain's engines, and is kept only so
 * that asking again makes no new type. */
static const CoheriqEngineRecord *
compose (Request *self, GPtrArray *bases, GError **error)
{
  CoheriqDomainRecord *domain = self->search->domain;
  g_autofree char *name = join_names (self->names, "+");
  /* No name holds this byte. */
  g_autofree char *key = join_names (self->names, "\xff");
  CoheriqEngineRecord *hybrid;

  coheriq_lock ();
  hybrid = g_hash_table_lookup (domain->compositions, key);
  coheriq_unlock ();

  if (hybrid != NULL)
    return hybrid;

  hybrid = coheriq_engine_record_new (domain, name);
  hybrid->lineage = coheriq_c3_linearize (hybrid, bases, error);
  if (hybrid->lineage == NULL)
    {
      coheriq_registry_release_engine (hybrid);
      return NULL;
    }

  coheriq_engine_record_derive_type (hybrid, NULL);
  hybrid->info = coheriq_engine_info_new (name, NULL, NULL, NULL);
  hybrid->info->bases = g_strdupv ((GStrv) self->names->pdata);

  coheriq_lock ();
  g_hash_table_insert (domain->compositions, g_steal_pointer (&key), hybrid);
  coheriq_unlock ();

  return hybrid;
}

static const CoheriqEngineRecord *
load (Request *self, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  for (guint i = 0; i < self->names->len; i++)
    {
      const CoheriqEngineRecord *part =
          coheriq_search_load (self->search, self->names->pdata[i], error);

      if (part == NULL)
        return NULL;
      g_ptr_array_add (parts, (gpointer) part);
    }

  return parts->len == 1 ? parts->pdata[0] : compose (self, parts, error);
}

static CoheriqEngine *
instantiate (Request *self, const CoheriqEngineRecord *record)
{
  CoheriqEngine *head = NULL;

  for (guint i = record->lineage->len; i > 0; i--)
    head = coheriq_engine_new (record->lineage->pdata[i - 1], head);

  for (guint i = 0; i < self->names->len; i++)
    if (self->circuits->pdata[i] != NULL)
      g_object_set (coheriq_engine_get_base_by_name (head, self->names->pdata[i]), "circuit",
                    self->circuits->pdata[i], NULL);

  return head;
}

/* Loads what @request names, and returns the head of a lineage that is neither checked nor
 * activated. @name gets what to call it. If a part names no engine, @unknown gets that part. */
CoheriqEngine *
coheriq_request_instantiate (
    CoheriqSearch *search, const char *request, char **name, char **unknown, GError **error)
{
  g_auto (Request) self = {
    .search = search,
    .names = g_ptr_array_new_null_terminated (2, g_free, TRUE),
    .circuits = g_ptr_array_new_with_free_func (g_free),
    .text = g_string_new (NULL),
  };
  const CoheriqEngineRecord *record;

  if (strnlen (request, COHERIQ_MAX_REQUEST_BYTES + 1) > COHERIQ_MAX_REQUEST_BYTES)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                   _ ("It is longer than the limit of %d bytes"), COHERIQ_MAX_REQUEST_BYTES);
      return NULL;
    }

  if (!g_utf8_validate (request, -1, NULL))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                   _ ("It is not valid UTF-8"));
      return NULL;
    }

  if (!parse (&self, request, error))
    {
      *unknown = g_steal_pointer (&self.unknown);
      return NULL;
    }

  record = load (&self, error);
  if (record == NULL)
    return NULL;

  *name = g_strdup (self.text->str);
  return instantiate (&self, record);
}
