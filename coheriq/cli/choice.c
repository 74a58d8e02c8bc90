/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "chart.h"
#include "choice.h"
#include "output.h"
#include "progress.h"

#include <glib/gi18n-lib.h>

/* Does what enabling `auto` would, and keeps the reasons. */
gboolean
choice_gather (Choice *self, const char *domain, GError **error)
{
  Progress progress = { .is_quiet = TRUE };

  self->passport = coheriq_probe (domain, NULL, COHERIQ_PROBE_FLAGS_IF_NEEDED, NULL, progress_show,
                                  &progress, &self->obstacle);
  progress_end (&progress);

  if (self->passport == NULL)
    self->passport = coheriq_passport_load (domain, error);
  if (self->passport != NULL)
    self->request = coheriq_passport_choose (self->passport, NULL, error);
  if (self->request == NULL)
    return FALSE;

  self->ranking = figures_take (coheriq_passport_rank (self->passport, NULL, NULL));
  self->classes = coheriq_passport_list_judged_classes (self->passport);
  return TRUE;
}

void
choice_clear (Choice *self)
{
  g_free (self->request);
  g_clear_error (&self->obstacle);
  g_clear_object (&self->passport);
  g_clear_pointer (&self->ranking, g_ptr_array_unref);
  g_strfreev (self->classes);
}

static const char *
get_reason (const Choice *self)
{
  if (self->obstacle != NULL)
    return self->obstacle->message;

  return self->classes[0] == NULL
             ? _ ("None of the domain’s workloads is timed")
             : _ ("Of the engines that are right, it has the best geometric mean of times");
}

void
choice_print (const Choice *self)
{
  const char *path = coheriq_passport_get_path (self->passport);

  output_line (_ ("“auto” chooses “%s”. %s."), self->request, get_reason (self));

  if (self->ranking->len > 0 && self->classes[0] != NULL)
    {
      g_print ("\n");
      chart_print_choice (self->ranking, (const char *const *) self->classes);
      if (path != NULL)
        output_line (_ ("Passport: %s"), path);
    }

  g_print ("\n");
}

static const char *const *
get_unchecked (const Choice *self)
{
  const Figure *first = self->ranking->len > 0 ? self->ranking->pdata[0] : NULL;

  return first != NULL ? (const char *const *) first->unchecked : NULL;
}

/* Adds the members `chosen` and `choice` to @report. */
void
choice_add_json (const Choice *self, json_t *report)
{
  json_object_update_new (
      report, json_pack ("{so s{so so so so so}}", "chosen", output_json_string (self->request),
                         "choice", "reason", output_json_string (get_reason (self)), "passport",
                         output_json_string (coheriq_passport_get_path (self->passport)), "classes",
                         output_json_strings ((const char *const *) self->classes), "ranking",
                         figures_to_json (self->ranking), "unchecked",
                         output_json_strings (get_unchecked (self))));
}
