/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Parses a formula by recursive descent, with Python's operators and precedence:
 *
 *   formula:  (NAME "=" value BREAK)* value ("," value)*
 *
 * The first error is kept and ends the input, so the functions below need not check for it. Each
 * returns the position of a term, which means nothing after an error. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-error.h"
#include "lexer.h"
#include "syntax.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  const char *text;
  Lexer lexer;
  GArray *terms;
  /* From each name that is defined to the position of its term. */
  GHashTable *names;
  guint depth;
  GError *error;
} Parser;

/* From the loosest binding to the tightest. */
typedef enum
{
  LEVEL_OR = 1,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_BITWISE_OR,
  LEVEL_BITWISE_XOR,
  LEVEL_BITWISE_AND,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_SIGN,
  LEVEL_POWER,
} Level;

typedef struct
{
  const char *spelling;
  Level level;
  OperationId operation;
} Operator;

static const Operator prefixes[] = {
  { "not", LEVEL_NOT, OPERATION_logical_not },
  { "+", LEVEL_SIGN, OPERATION_positive },
  { "-", LEVEL_SIGN, OPERATION_negative },
  { "~", LEVEL_SIGN, OPERATION_invert },
  { NULL },
};

static const Operator infixes[] = {
  { "or", LEVEL_OR, OPERATION_logical_or },
  { "and", LEVEL_AND, OPERATION_logical_and },
  { "<", LEVEL_COMPARISON, OPERATION_less },
  { "<=", LEVEL_COMPARISON, OPERATION_less_equal },
  { ">", LEVEL_COMPARISON, OPERATION_greater },
  { ">=", LEVEL_COMPARISON, OPERATION_greater_equal },
  { "==", LEVEL_COMPARISON, OPERATION_equal },
  { "!=", LEVEL_COMPARISON, OPERATION_not_equal },
  { "|", LEVEL_BITWISE_OR, OPERATION_bitwise_or },
  { "^", LEVEL_BITWISE_XOR, OPERATION_bitwise_xor },
  { "&", LEVEL_BITWISE_AND, OPERATION_bitwise_and },
  { "+", LEVEL_SUM, OPERATION_add },
  { "-", LEVEL_SUM, OPERATION_subtract },
  { "*", LEVEL_PRODUCT, OPERATION_multiply },
  { "/", LEVEL_PRODUCT, OPERATION_divide },
  { "//", LEVEL_PRODUCT, OPERATION_floor_divide },
  { "%", LEVEL_PRODUCT, OPERATION_remainder },
  { "**", LEVEL_POWER, OPERATION_power },
  { NULL },
};

typedef struct
{
  const char *name;
  Term term;
} Word;

static const Word constants[] = {
  { "pi", { TERM_REAL, .value = G_PI } },
  { "e", { TERM_REAL, .value = G_E } },
  { "inf", { TERM_REAL, .value = INFINITY } },
  { "nan", { TERM_REAL, .value = NAN } },
  { "True", { TERM_TRUTH, .value = 1 } },
  { "False", { TERM_TRUTH, .value = 0 } },
  { NULL },
};

static const Word reductions[] = {
  { "sum", { TERM_REDUCTION, COHERIQ_KERNELS_REDUCTION_SUM } },
  { "max", { TERM_REDUCTION, COHERIQ_KERNELS_REDUCTION_MAX } },
  { "min", { TERM_REDUCTION, COHERIQ_KERNELS_REDUCTION_MIN } },
  { "mean", { TERM_MEAN, COHERIQ_KERNELS_REDUCTION_SUM } },
  { NULL },
};

static guint parse_value (Parser *self);

/* Notes a fault of the text at @where, and skips the rest. */
G_GNUC_PRINTF (3, 4)
static guint
fail (Parser *self, const char *where, const char *format, ...)
{
  g_autofree char *problem = NULL;
  va_list arguments;

  if (self->error != NULL)
    return 0;

  va_start (arguments, format);
  problem = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_set_error (&self->error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
               _ ("At character %ld of the formula: %s"),
               g_utf8_pointer_to_offset (self->text, where) + 1, problem);
  lexer_init (&self->lexer, self->text + strlen (self->text));
  return 0;
}

static guint
fail_at_token (Parser *self, const char *wanted)
{
  const Token *token = &self->lexer.token;

  if (token->kind == TOKEN_END || token->kind == TOKEN_BREAK)
    return fail (self, token->start, _ ("it ends where %s should come"), wanted);

  return fail (self, token->start, _ ("“%.*s” stands where %s should come"), (int) token->length,
               token->start, wanted);
}

static gboolean
accept (Parser *self, const char *spelling)
{
  if (!lexer_is_at (&self->lexer, spelling))
    return FALSE;

  lexer_advance (&self->lexer);
  return TRUE;
}

static void
expect (Parser *self, const char *spelling)
{
  if (!accept (self, spelling))
    {
      g_autofree char *quoted = g_strdup_printf (_ ("“%s”"), spelling);

      fail_at_token (self, quoted);
    }
}

/* Takes the operator that comes next, if it binds at least as tightly as @level. */
static const Operator *
accept_operator (Parser *self, const Operator *table, Level level)
{
  for (; table->spelling != NULL; table++)
    if (table->level >= level && accept (self, table->spelling))
      return table;

  return NULL;
}

/* Takes `NAME =` if that comes next, and returns the name. */
static char *
accept_assignment (Parser *self)
{
  Token name = self->lexer.token;
  Lexer ahead = self->lexer;

  lexer_advance (&ahead);
  if (name.kind != TOKEN_NAME || !lexer_is_at (&ahead, "="))
    return NULL;

  lexer_advance (&ahead);
  self->lexer = ahead;
  return g_strndup (name.start, name.length);
}

static const Term *
find_word (const Word *table, const char *name)
{
  for (; table->name != NULL; table++)
    if (g_str_equal (table->name, name))
      return &table->term;

  return NULL;
}

static guint
add_term (Parser *self, Term term)
{
  if (self->terms->len == MAX_TERMS)
    return fail (self, self->lexer.token.start, _ ("it has more than the limit of %d terms"),
                 MAX_TERMS);

  g_array_append_val (self->terms, term);
  return self->terms->len - 1;
}

static guint
add_call (Parser *self, OperationId id, guint a, guint b, guint c)
{
  const Term *first = self->error == NULL ? &g_array_index (self->terms, Term, a) : NULL;

  /* A negative literal stays a literal, which the compiler looks for in an exponent. */
  if (id == OPERATION_negative && first != NULL && first->kind == TERM_REAL)
    return add_term (self, (Term){ TERM_REAL, .value = -first->value });

  return add_term (
      self, (Term){ TERM_CALL, id, .n_arguments = operations[id].arity, .arguments = { a, b, c } });
}

static void
parse_axis (Parser *self, Axis *axis)
{
  const Token *token = &self->lexer.token;
  int sign = accept (self, "-") ? -1 : 1;

  if (sign > 0 && accept (self, "None"))
    return;

  if (token->kind != TOKEN_NUMBER || token->is_imaginary || token->value > G_MAXINT ||
      token->value != floor (token->value))
    {
      fail_at_token (self, _ ("an axis, which is one whole number,"));
      return;
    }

  axis->is_given = TRUE;
  axis->number = sign * (int) token->value;
  lexer_advance (&self->lexer);
}

/* NOLINTBEGIN(misc-no-recursion): parse_operation () and parse_value () limit the depth. */

static guint
parse_reduction (Parser *self, Term term)
{
  term.n_arguments = 1;
  term.arguments[0] = parse_value (self);

  for (guint i = 0; accept (self, ",") && !lexer_is_at (&self->lexer, ")"); i++)
    {
      const char *start = self->lexer.token.start;
      g_autofree char *keyword = accept_assignment (self);

      if (keyword != NULL ? g_str_equal (keyword, "axis") : i == 0)
        parse_axis (self, &term.axis);
      else if (g_strcmp0 (keyword, "keepdims") != 0)
        fail (self, start, _ ("a reduction takes only “axis” and “keepdims”"));
      else if (!(term.axis.is_kept = accept (self, "True")))
        expect (self, "False");
    }

  expect (self, ")");
  return add_term (self, term);
}

static guint
parse_call (Parser *self, const char *name, const char *start)
{
  const Term *reduction = find_word (reductions, name);
  guint arguments[3] = { 0 };
  guint count = 0;
  OperationId id;

  if (reduction != NULL)
    return parse_reduction (self, *reduction);

  if (!operation_find (name, &id))
    return fail (self, start, _ ("there is no function “%s”"), name);

  while (count < G_N_ELEMENTS (arguments) && !lexer_is_at (&self->lexer, ")"))
    {
      arguments[count++] = parse_value (self);
      if (!accept (self, ","))
        break;
    }

  expect (self, ")");
  if (count != operations[id].arity)
    return fail (self, start,
                 g_dngettext (GETTEXT_PACKAGE, "“%s” takes %u argument, not %u",
                              "“%s” takes %u arguments, not %u", operations[id].arity),
                 name, operations[id].arity, count);

  return add_call (self, id, arguments[0], arguments[1], arguments[2]);
}

static guint
parse_atom (Parser *self)
{
  Token token = self->lexer.token;
  g_autofree char *name = NULL;
  const Term *constant;
  gpointer position;

  if (accept (self, "("))
    {
      guint inner = parse_value (self);

      expect (self, ")");
      return inner;
    }

  if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_NAME)
    return fail_at_token (self, _ ("a value"));

  lexer_advance (&self->lexer);
  if (token.kind == TOKEN_NUMBER)
    return add_term (
        self, (Term){ token.is_imaginary ? TERM_IMAGINARY : TERM_REAL, .value = token.value });

  name = g_strndup (token.start, token.length);
  if (accept (self, "("))
    return parse_call (self, name, token.start);
  if (g_hash_table_lookup_extended (self->names, name, NULL, &position))
    return GPOINTER_TO_UINT (position);

  constant = find_word (constants, name);
  return constant != NULL ? add_term (self, *constant)
                          : fail (self, token.start, _ ("“%s” has no value"), name);
}

static gboolean
enter (Parser *self)
{
  if (++self->depth > MAX_DEPTH)
    fail (self, self->lexer.token.start, _ ("it is nested deeper than the limit of %d"), MAX_DEPTH);

  return self->error == NULL;
}

/* Parses a value whose operators bind at least as tightly as @level. */
static guint
parse_operation (Parser *self, Level level)
{
  const Operator *operator;
  gboolean is_chained = FALSE;
  guint middle = 0;
  guint left;

  if (!enter (self))
    return 0;

  operator= accept_operator (self, prefixes, level);
  left = operator!= NULL
             ? add_call (self, operator->operation, parse_operation (self, operator->level), 0, 0)
             : parse_atom (self);

  while ((operator= accept_operator (self, infixes, level)) != NULL)
    {
      /* A power binds to the right, and its exponent may have a sign. */
      guint right =
          parse_operation (self, operator->level == LEVEL_POWER ? LEVEL_SIGN : operator->level + 1);

      /* `a < b < c` means `(a < b) & (b < c)`. */
      if (is_chained && operator->level == LEVEL_COMPARISON)
        left = add_call (self, OPERATION_bitwise_and, left,
                         add_call (self, operator->operation, middle, right, 0), 0);
      else
        left = add_call (self, operator->operation, left, right, 0);

      is_chained = operator->level == LEVEL_COMPARISON;
      middle = right;
    }

  self->depth--;
  return left;
}

static guint
parse_value (Parser *self)
{
  guint value = parse_operation (self, LEVEL_OR);
  guint condition;

  if (!accept (self, "if") || !enter (self))
    return value;

  condition = parse_operation (self, LEVEL_OR);
  expect (self, "else");
  value = add_call (self, OPERATION_where, condition, value, parse_value (self));

  self->depth--;
  return value;
}

/* NOLINTEND(misc-no-recursion) */

static void
skip_breaks (Parser *self)
{
  while (self->lexer.token.kind == TOKEN_BREAK)
    lexer_advance (&self->lexer);
}

static void
parse_formula (Parser *self, Syntax *syntax)
{
  char *name;

  for (skip_breaks (self); (name = accept_assignment (self)) != NULL; skip_breaks (self))
    {
      g_hash_table_insert (self->names, name, GUINT_TO_POINTER (parse_value (self)));
      if (self->lexer.token.kind != TOKEN_BREAK && self->lexer.token.kind != TOKEN_END)
        fail_at_token (self, _ ("an operator"));
    }

  do
    if (syntax->n_results == COHERIQ_KERNELS_MAX_OUTPUTS)
      fail (self, self->lexer.token.start, _ ("it has more than the limit of %d results"),
            COHERIQ_KERNELS_MAX_OUTPUTS);
    else
      syntax->results[syntax->n_results++] = parse_value (self);
  while (accept (self, ","));

  skip_breaks (self);
  if (self->lexer.token.kind != TOKEN_END)
    fail_at_token (self, _ ("an operator or the end"));
}

static gboolean
check_text (const char *text, GError **error)
{
  if (strnlen (text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                 _ ("The formula is longer than the limit of %d bytes"), MAX_TEXT_BYTES);
  else if (!g_utf8_validate (text, -1, NULL))
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                 _ ("The formula is not valid UTF-8"));
  else
    return TRUE;

  return FALSE;
}

/* The first terms are the variables, in the order of @names. Clear @self even if this fails. */
gboolean
syntax_parse (Syntax *self, const char *text, const char *const *names, GError **error)
{
  g_autoptr (GHashTable) defined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = { .text = text, .names = defined };

  *self = (Syntax){ .terms = g_array_new (FALSE, FALSE, sizeof (Term)) };
  if (!check_text (text, error))
    return FALSE;

  parser.terms = self->terms;
  lexer_init (&parser.lexer, text);

  for (guint i = 0; names[i] != NULL; i++)
    if (!g_hash_table_insert (defined, g_strdup (names[i]),
                              GUINT_TO_POINTER (add_term (&parser, (Term){ TERM_VARIABLE, i }))))
      {
        g_autofree char *shown = g_utf8_make_valid (names[i], -1);

        g_clear_error (&parser.error);
        g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                     _ ("The formula’s variable “%s” is named twice"), shown);
        return FALSE;
      }

  parse_formula (&parser, self);
  if (parser.error == NULL)
    return TRUE;

  g_propagate_error (error, parser.error);
  return FALSE;
}

void
syntax_clear (Syntax *self)
{
  g_clear_pointer (&self->terms, g_array_unref);
}
