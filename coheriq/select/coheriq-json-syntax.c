/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks text before JSON-GLib sees it. On text that is not strict JSON, its parser may leak, abort
 * or recurse without a limit, or accept what it cannot write back. */

#include "config.h"

#include "coheriq-json-private.h"

#include <math.h>

#define MAX_DEPTH 64
#define MAX_NUMBER_LENGTH 63

typedef struct
{
  const char *at;
  const char *end;
} Cursor;

/* Returns the code unit that the escape at @text stands for, or 0 if that is no \uXXXX. */
static guint
read_code_unit (const char *text, gsize length)
{
  guint unit = 0;

  if (length < 6 || text[0] != '\\' || text[1] != 'u')
    return 0;

  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (text[i]))
        return 0;
      unit = unit * 16 + (guint) g_ascii_xdigit_value (text[i]);
    }

  return unit;
}

/* Returns the length of the escape at @text, or 0 if it stands for no character. */
static gsize
measure_escape (const char *text, gsize length)
{
  guint unit = read_code_unit (text, length);

  if (unit == 0)
    return length >= 2 && text[1] != '\0' && strchr ("\"\\/bfnrt", text[1]) != NULL ? 2 : 0;

  if ((unit & 0xfc00) == 0xd800)
    return (read_code_unit (text + 6, length - 6) & 0xfc00) == 0xdc00 ? 12 : 0;

  return (unit & 0xfc00) == 0xdc00 ? 0 : 6;
}

/* Steps over one character, if it is among @wanted. */
static gboolean
take (Cursor *self, const char *wanted)
{
  if (self->at == self->end || *self->at == '\0' || strchr (wanted, *self->at) == NULL)
    return FALSE;

  self->at++;
  return TRUE;
}

/* Steps over all such characters, and tells whether there were any. */
static gboolean
take_all (Cursor *self, const char *wanted)
{
  const char *start = self->at;

  while (take (self, wanted))
    continue;

  return self->at > start;
}

static gboolean
take_token (Cursor *self, const char *token)
{
  gsize length = strlen (token);

  take_all (self, " \t\r\n");
  if ((gsize) (self->end - self->at) < length || memcmp (self->at, token, length) != 0)
    return FALSE;

  self->at += length;
  return TRUE;
}

/* Takes what follows a string's opening quote. */
static gboolean
take_string (Cursor *self)
{
  while (self->at < self->end && *self->at != '"')
    {
      gsize used = *self->at == '\\' ? measure_escape (self->at, (gsize) (self->end - self->at))
                                     : (guchar) *self->at >= ' ';

      if (used == 0)
        return FALSE;
      self->at += used;
    }

  return take (self, "\"");
}

/* An infinite number would be written back as `inf`. */
static gboolean
take_number (Cursor *self)
{
  const char *start = self->at;
  char text[MAX_NUMBER_LENGTH + 1] = "";

  take (self, "-");
  if (!take (self, "0") && !take_all (self, G_CSET_DIGITS))
    return FALSE;

  if (take (self, ".") && !take_all (self, G_CSET_DIGITS))
    return FALSE;

  if (take (self, "eE"))
    {
      take (self, "+-");
      if (!take_all (self, G_CSET_DIGITS))
        return FALSE;
    }

  if (self->at - start > MAX_NUMBER_LENGTH)
    return FALSE;

  memcpy (text, start, (gsize) (self->at - start));
  return isfinite (g_ascii_strtod (text, NULL));
}

static gboolean take_value (Cursor *self, int depth);

/* Takes what follows an object's or an array's opening bracket. */
static gboolean
take_contents (Cursor *self, gboolean is_object, int depth)
{
  const char *closing = is_object ? "}" : "]";

  if (depth > MAX_DEPTH)
    return FALSE;

  if (take_token (self, closing))
    return TRUE;

  do
    {
      /* JSON-GLib 1.6 refuses an empty name. */
      if (is_object && (!take_token (self, "\"") || take (self, "\"") || !take_string (self) ||
                        !take_token (self, ":")))
        return FALSE;

      if (!take_value (self, depth))
        return FALSE;
    }
  while (take_token (self, ","));

  return take_token (self, closing);
}

static gboolean
take_value (Cursor *self, int depth)
{
  if (take_token (self, "{"))
    return take_contents (self, TRUE, depth + 1);
  if (take_token (self, "["))
    return take_contents (self, FALSE, depth + 1);
  if (take_token (self, "\""))
    return take_string (self);

  return take_token (self, "true") || take_token (self, "false") || take_token (self, "null") ||
         take_number (self);
}

/* Tells whether @text is one JSON object, and nothing else. */
gboolean
coheriq_json_is_sound (const char *text, gsize length)
{
  Cursor cursor;

  if (length == 0 || !g_utf8_validate_len (text, length, NULL))
    return FALSE;

  cursor = (Cursor){ text, text + length };
  return take_token (&cursor, "{") && take_contents (&cursor, TRUE, 1) &&
         take_token (&cursor, "") && cursor.at == cursor.end;
}
