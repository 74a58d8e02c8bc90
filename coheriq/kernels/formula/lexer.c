/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "lexer.h"

#include <string.h>

static const char *
skip_blanks (const char *at, gboolean is_in_brackets)
{
  at += strspn (at, is_in_brackets ? " \t\r\n" : " \t");

  while (*at == '#')
    {
      at += strcspn (at, "\r\n");
      at += strspn (at, is_in_brackets ? " \t\r\n" : "");
    }

  return at;
}

/* Appends the digits at @at, which underscores may separate, and returns their end. */
static const char *
take_digits (const char *at, GString *number)
{
  for (; g_ascii_isdigit (*at); at += at[1] == '_' && g_ascii_isdigit (at[2]) ? 2 : 1)
    g_string_append_c (number, *at);

  return at;
}

static const char *
read_number (Token *token)
{
  g_autoptr (GString) number = g_string_new (NULL);
  const char *at = take_digits (token->start, number);

  if (*at == '.')
    at = take_digits (at + 1, g_string_append_c (number, '.'));

  if (g_ascii_tolower (*at) == 'e')
    {
      gsize length = at[1] == '+' || at[1] == '-' ? 2 : 1;

      if (g_ascii_isdigit (at[length]))
        at = take_digits (at + length, g_string_append_len (number, at, (gssize) length));
    }

  token->value = g_ascii_strtod (number->str, NULL);
  token->is_imaginary = g_ascii_tolower (*at) == 'j';

  return token->is_imaginary ? at + 1 : at;
}

static gboolean
is_in_name (const char *at)
{
  gunichar character = g_utf8_get_char (at);

  return character == '_' || g_unichar_isalnum (character) || g_unichar_ismark (character);
}

static const char *
read_sign (const char *at)
{
  static const char *const pairs[] = { "**", "//", "<=", ">=", "==", "!=", "<<", ">>" };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (strncmp (at, pairs[i], 2) == 0)
      return at + 2;

  return g_utf8_next_char (at);
}

void
lexer_advance (Lexer *self)
{
  const char *start =
      skip_blanks (self->token.start + self->token.length, self->n_open_brackets > 0);
  const char *end = start;
  Token *token = &self->token;

  *token = (Token){ .kind = TOKEN_END, .start = start };

  if (*start == '\0')
    return;

  if (strchr (";\r\n", *start) != NULL)
    {
      token->kind = TOKEN_BREAK;
      end++;
    }
  else if (g_ascii_isdigit (*start) || (*start == '.' && g_ascii_isdigit (start[1])))
    {
      token->kind = TOKEN_NUMBER;
      end = read_number (token);
    }
  else if (is_in_name (start))
    {
      token->kind = TOKEN_NAME;
      while (is_in_name (end))
        end = g_utf8_next_char (end);
    }
  else
    {
      token->kind = TOKEN_SIGN;
      end = read_sign (start);
      self->n_open_brackets += (*start == '(') - (*start == ')');
    }

  token->length = (gsize) (end - start);
}

void
lexer_init (Lexer *self, const char *text)
{
  /* An editor may put a byte-order mark before a formula that is kept in a file. */
  *self = (Lexer){ .token.start = g_str_has_prefix (text, "\xef\xbb\xbf") ? text + 3 : text };
  lexer_advance (self);
}

gboolean
lexer_is_at (const Lexer *self, const char *spelling)
{
  return self->token.length == strlen (spelling) &&
         memcmp (self->token.start, spelling, self->token.length) == 0;
}
