/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef enum
{
  TOKEN_END,
  /* A semicolon, or the end of a line outside brackets. */
  TOKEN_BREAK,
  TOKEN_NUMBER,
  TOKEN_NAME,
  /* An operator, a bracket, or any other character. */
  TOKEN_SIGN,
} TokenKind;

typedef struct
{
  TokenKind kind;
  const char *start;
  gsize length;
  /* Of a number. */
  double value;
  gboolean is_imaginary;
} Token;

/* Cuts valid UTF-8 into the tokens of Python's expressions. A copy of it can look ahead. */
typedef struct
{
  Token token;
  int n_open_brackets;
} Lexer;

void lexer_init (Lexer *self, const char *text);

void lexer_advance (Lexer *self);

gboolean lexer_is_at (const Lexer *self, const char *spelling);
