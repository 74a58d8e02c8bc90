/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-names-private.h"
#include "coheriq-versions-private.h"

#include <glib/gi18n-lib.h>

#define MAX_DIGITS 9

static gboolean
read_number (const char **text, guint64 *number)
{
  gsize n_digits = strspn (*text, G_CSET_DIGITS);

  if (n_digits == 0 || n_digits > MAX_DIGITS)
    return FALSE;

  *number = g_ascii_strtoull (*text, NULL, 10);
  *text += n_digits;
  return TRUE;
}

/* Reads MAJOR or MAJOR.MINOR into one number that orders them. */
static gboolean
read_minor_version (const char **text, guint64 *version)
{
  guint64 major;
  guint64 minor = 0;

  if (!read_number (text, &major))
    return FALSE;

  if (**text == '.')
    {
      (*text)++;
      if (!read_number (text, &minor))
        return FALSE;
    }

  *version = major << 32 | minor;
  return TRUE;
}

/* Reads one end of a range. What follows the minor version, as in 1.2.3rc1, plays no part. */
static gboolean
read_bound (const char **text, guint64 *version)
{
  *text += strspn (*text, " \t");
  if (!read_minor_version (text, version))
    return FALSE;

  if (**text == '.' && g_ascii_isdigit ((*text)[1]))
    *text += strspn (*text, ".+" G_CSET_DIGITS G_CSET_a_2_z);
  *text += strspn (*text, " \t");
  return TRUE;
}

/* Checks that a domain's @version starts with a minor version. */
gboolean
coheriq_version_check (const char *version, GError **error)
{
  const char *rest = version;
  g_autofree char *shown = NULL;
  guint64 number;

  if (read_minor_version (&rest, &number) && g_utf8_validate (rest, -1, NULL))
    return TRUE;

  shown = coheriq_name_for_display (version);
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("“%s” is not a version such as 1.2 or 1.2.3"), shown);
  return FALSE;
}

/* Gives the number that orders a checked @version. No version comes after them all. */
static guint64
get_order (const char *version)
{
  guint64 number = G_MAXUINT64;

  if (version != NULL)
    read_minor_version (&version, &number);

  return number;
}

/* Checks that a domain at the @current version, which may be NULL, can have this @oldest one. */
gboolean
coheriq_version_check_oldest (const char *oldest, const char *current, GError **error)
{
  if (!coheriq_version_check (oldest, error))
    return FALSE;

  if (current == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("A domain with the oldest version %s needs a version too"), oldest);
  else if (get_order (oldest) > get_order (current))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The oldest version, %s, is later than the domain’s version, %s"), oldest,
                 current);
  else
    return TRUE;

  return FALSE;
}

void
coheriq_versions_clear (CoheriqVersions *self)
{
  g_clear_pointer (&self->current, g_free);
  g_clear_pointer (&self->oldest, g_free);
}

/* Tells whether @list, such as "1.2;1.4-1.6", is well formed, and whether it holds a version from
 * @oldest to @current. */
static gboolean
search_list (const char *list, guint64 oldest, guint64 current, gboolean *found)
{
  do
    {
      guint64 low;
      guint64 high;

      if (!read_bound (&list, &low))
        return FALSE;

      high = low;
      if (*list == '-')
        {
          list++;
          if (!read_bound (&list, &high) || high < low)
            return FALSE;
        }

      *found |= low <= current && oldest <= high;

      if (*list != '\0' && *list != ';' && *list != ',')
        return FALSE;
      list += strspn (list, ";, \t");
    }
  while (*list != '\0');

  return TRUE;
}

/* Checks that an engine written for the @supported versions suits its domain. */
gboolean
coheriq_versions_match (const CoheriqVersions *self, const char *supported, GError **error)
{
  g_autofree char *shown = coheriq_name_for_display (supported);
  const char *oldest = self->oldest != NULL ? self->oldest : self->current;
  gboolean found = FALSE;

  if (!search_list (supported, get_order (oldest), get_order (self->current), &found))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_VERSION,
                 _ ("“%s” is not a list of versions such as 1.2;1.4-1.6"), shown);
  else if (self->current == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_VERSION,
                 _ ("It was written for version %s of its domain, which states no version"), shown);
  else if (!found && self->oldest != NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_VERSION,
                 _ ("It was written for version %s of its domain, which is at version %s and "
                    "accepts engines from version %s on"),
                 shown, self->current, self->oldest);
  else if (!found)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_VERSION,
                 _ ("It was written for version %s of its domain, which is at version %s"), shown,
                 self->current);
  else
    return TRUE;

  return FALSE;
}
