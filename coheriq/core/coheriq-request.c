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

/* A request, split at its plus signs. */
typedef struct
{
  CoheriqRequest *request;
  /* For each part: the engine's name, and its circuit or NULL. */
  GPtrArray *names;
  GPtrArray *circuits;
  /* The request as written, but with `auto` replaced. */
  GString *text;
} Parts;

static void
parts_clear (Parts *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->circuits);
  g_string_free (self->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parts, parts_clear)

static const CoheriqChooser *installed;

void
coheriq_set_chooser (const CoheriqChooser *chooser)
{
  installed = chooser;
}

static char *
choose (CoheriqRequest *self, GError **error)
{
  if (self->chooser_state == NULL)
    self->chooser_state = installed->begin (self->search.domain->name, self->cancellable,
                                            self->progress, self->progress_data);

  return installed->choose (self->chooser_state, error);
}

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

static gboolean parse (Parts *self, const char *text, GError **error);

static gboolean
add_part (Parts *self, const char *name, const char *circuit, GError **error)
{
  if (g_str_equal (name, COHERIQ_AUTO) && circuit == NULL)
    {
      g_autofree char *choice = choose (self->request, error);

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
parse (Parts *self, const char *text, GError **error)
{
  do
    {
      g_autofree char *name = match_name (&self->request->search, text);
      g_autofree char *circuit = NULL;

      if (name == NULL)
        {
          self->request->unknown = g_strndup (text, strcspn (text, "+@"));
          g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                               self->request->unknown);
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

/* Returns the hybrid of @bases. It has no place among the domain's engines, and is kept only so
 * that asking again makes no new type. */
static const CoheriqEngineRecord *
compose (Parts *self, GPtrArray *bases, GError **error)
{
  CoheriqDomainRecord *domain = self->request->search.domain;
  g_autofree char *name = g_strjoinv ("+", (GStrv) self->names->pdata);
  /* By address, since a domain may get a `trace` of its own after the general one was used. */
  g_autofree char *key =
      g_base64_encode ((const guchar *) bases->pdata, bases->len * sizeof (gpointer));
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
load (Parts *self, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  for (guint i = 0; i < self->names->len; i++)
    {
      const CoheriqEngineRecord *part =
          coheriq_search_load (&self->request->search, self->names->pdata[i], error);

      if (part == NULL)
        return NULL;
      g_ptr_array_add (parts, (gpointer) part);
    }

  return parts->len == 1 ? parts->pdata[0] : compose (self, parts, error);
}

static CoheriqEngine *
instantiate (Parts *self, const CoheriqEngineRecord *record)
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

/* Loads what the request names, and returns the head of a lineage that is neither checked nor
 * activated. coheriq_request_explain () makes a user's message of the @cause. */
CoheriqEngine *
coheriq_request_instantiate (CoheriqRequest *self, GError **cause)
{
  g_auto (Parts) parts = {
    .request = self,
    .names = g_ptr_array_new_null_terminated (2, g_free, TRUE),
    .circuits = g_ptr_array_new_with_free_func (g_free),
    .text = g_string_new (NULL),
  };
  const CoheriqEngineRecord *record;

  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->unknown, g_free);

  if (strnlen (self->text, COHERIQ_MAX_REQUEST_BYTES + 1) > COHERIQ_MAX_REQUEST_BYTES)
    {
      g_set_error (cause, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                   _ ("It is longer than the limit of %d bytes"), COHERIQ_MAX_REQUEST_BYTES);
      return NULL;
    }

  if (!g_utf8_validate (self->text, -1, NULL))
    {
      g_set_error (cause, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                   _ ("It is not valid UTF-8"));
      return NULL;
    }

  record = parse (&parts, self->text, cause) ? load (&parts, cause) : NULL;
  if (record == NULL)
    return NULL;

  self->name = g_strdup (parts.text->str);
  return instantiate (&parts, record);
}

/* Tells whether instantiating again would give another lineage than the one that failed. Nobody
 * asked for the choice of `auto` by name, so the next best may stand in for it. Beside another
 * engine, the failure may be that one's. */
gboolean
coheriq_request_reconsider (CoheriqRequest *self, const GError *cause)
{
  return self->chooser_state != NULL && !g_cancellable_is_cancelled (self->cancellable) &&
         (g_str_equal (self->text, COHERIQ_AUTO) ||
          g_str_equal (self->text, COHERIQ_TRACE_ENGINE "+" COHERIQ_AUTO)) &&
         installed->reconsider (self->chooser_state, cause);
}

/* Says what was asked for, why it failed, and what there is instead. */
void
coheriq_request_explain (CoheriqRequest *self, const GError *cause, GError **error)
{
  const char *domain = self->search.domain->name;
  g_autofree char *asked = NULL;
  g_autofree char *offer = NULL;
  g_autofree char *from = NULL;
  g_autofree char *reason = NULL;
  int code = cause->domain == COHERIQ_ERROR ? cause->code : COHERIQ_ERROR_UNAVAILABLE;
  gboolean is_sentence;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return;

  asked = coheriq_name_for_display (self->unknown != NULL ? self->unknown : self->text);
  offer = coheriq_catalog_offer (coheriq_search_get_catalog (&self->search), self->unknown);
  from =
      self->variable != NULL ? g_strdup_printf (_ (" (from %s)"), self->variable) : g_strdup ("");
  reason = g_strchomp (g_utf8_make_valid (cause->message, -1));
  is_sentence = *reason != '\0' && strchr (".?!", reason[strlen (reason) - 1]) != NULL;

  if (self->unknown != NULL)
    g_set_error (error, COHERIQ_ERROR, code, _ ("No engine “%s” for domain “%s”%s. %s"), asked,
                 domain, from, offer);
  else
    g_set_error (error, COHERIQ_ERROR, code, _ ("Cannot use “%s” for domain “%s”%s. %s%s %s"),
                 asked, domain, from, reason, is_sentence ? "" : ".", offer);
}

void
coheriq_request_clear (CoheriqRequest *self)
{
  if (self->chooser_state != NULL)
    installed->end (self->chooser_state);

  coheriq_search_clear (&self->search);
  g_free (self->name);
  g_free (self->unknown);
}
