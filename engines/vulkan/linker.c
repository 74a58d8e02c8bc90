/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last changes to a shader's SPIR-V, which depend on the device or on an expression.
 *
 * An expression becomes one more function, which only calls functions that were compiled with the
 * engine, and is called in the place of evaluate(). The functions that it does not reach are left
 * out. So no compiler is needed at run time, and the driver sees straight code of any length. */

#include "linker.h"

#include <coheriq/coheriq-kernels.h>
#include <glib/gi18n-lib.h>

#define HEADER_WORDS 5
#define HEADER_NEXT_ID 3
#define DECORATION_NO_CONTRACTION 42
#define MODE_PRESERVE 4461
#define CAPABILITY_PRESERVE 4466

typedef enum
{
  OP_NAME = 5,
  OP_MEMBER_NAME = 6,
  OP_ENTRY_POINT = 15,
  OP_EXECUTION_MODE = 16,
  OP_CAPABILITY = 17,
  OP_TYPE_INT = 21,
  OP_CONSTANT = 43,
  OP_FUNCTION = 54,
  OP_FUNCTION_END = 56,
  OP_FUNCTION_CALL = 57,
  OP_DECORATE = 71,
  OP_LABEL = 248,
  OP_RETURN = 253,
} Opcode;

/* An OP_FUNCTION, which its body follows. */
typedef struct
{
  guint32 opcode;
  guint32 result_type;
  guint32 id;
  guint32 control;
  guint32 type;
} Function;

/* What is known of an identifier. */
typedef struct
{
  const char *name;
  const Function *function;
  gboolean is_reached;
} Symbol;

typedef struct
{
  const guint32 *begin;
  const guint32 *end;
  Symbol *symbols;
  GHashTable *functions; /* from a name without its parameters */
  const guint32 *first_function;
  const Function *evaluate; /* NULL unless it is replaced */
  guint32 entry_point;
  guint32 unsigned_type;
  GArray *code;
} Linker;

#define OPCODE(instruction) ((instruction)[0] & 0xffff)
#define LENGTH(instruction) ((instruction)[0] >> 16)
#define FOR_EACH_INSTRUCTION(at, self) \
  for (const guint32 *(at) = (self)->begin + HEADER_WORDS; (at) < (self)->end; (at) += LENGTH (at))

static void
add_function (Linker *self, const guint32 *at)
{
  Symbol *symbol = &self->symbols[at[2]];

  symbol->function = (gconstpointer) at;
  if (symbol->name != NULL)
    g_hash_table_insert (self->functions, g_strndup (symbol->name, strcspn (symbol->name, "(")),
                         (gpointer) at);
  if (self->first_function == NULL)
    self->first_function = at;
}

static void
read_declarations (Linker *self)
{
  FOR_EACH_INSTRUCTION (at, self)
  if (OPCODE (at) == OP_NAME)
    self->symbols[at[1]].name = (const char *) &at[2];
  else if (OPCODE (at) == OP_ENTRY_POINT)
    self->entry_point = at[2];
  else if (OPCODE (at) == OP_TYPE_INT && at[2] == 32 && at[3] == 0)
    self->unsigned_type = at[1];
  else if (OPCODE (at) == OP_FUNCTION)
    add_function (self, at);
}

/* Marks a function, its values and the functions that it calls. A value is an instruction's second
 * operand; where that is something else, marking it does no harm. */
static void
reach (Linker *self, const Function *function)
{
  g_assert (function != NULL);
  if (function == self->evaluate || self->symbols[function->id].is_reached)
    return;

  for (const guint32 *at = &function->opcode; OPCODE (at) != OP_FUNCTION_END; at += LENGTH (at))
    {
      if (LENGTH (at) > 2 && at[2] < self->begin[HEADER_NEXT_ID] &&
          (OPCODE (at) == OP_FUNCTION || self->symbols[at[2]].function == NULL))
        self->symbols[at[2]].is_reached = TRUE;
      if (OPCODE (at) == OP_FUNCTION_CALL)
        reach (self, self->symbols[at[3]].function);
    }
}

static gboolean
find_callee (Linker *self, const VulkanCall *call, const Function **function, GError **error)
{
  g_autofree char *name =
      call->binding > 0 ? g_strdup_printf ("%s_%u_%u", call->function, call->binding, call->bits)
                        : g_strdup_printf ("%s_%u", call->function, call->bits);

  *function = g_hash_table_lookup (self->functions, name);
  if (*function != NULL)
    reach (self, *function);
  else
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED,
                 _ ("the engine has no operation “%s”"), call->function);

  return *function != NULL;
}

static void
emit (Linker *self, Opcode opcode, const guint32 *operands, guint n_operands)
{
  const guint32 first = (n_operands + 1) << 16 | opcode;

  g_array_append_val (self->code, first);
  g_array_append_vals (self->code, operands, n_operands);
}

/* The new identifiers are a literal and a value for each call, then the function and its block. */
static guint32
get_new_id (const Linker *self, gsize number)
{
  return self->begin[HEADER_NEXT_ID] + (guint32) number;
}

static void
emit_call (Linker *self, const VulkanCall *call, const Function *function, gsize position)
{
  guint32 operands[4 + G_N_ELEMENTS (call->values)];

  operands[0] = function->result_type;
  operands[1] = get_new_id (self, 2 * position + 1);
  operands[2] = function->id;
  operands[3] = get_new_id (self, 2 * position);
  for (guint i = 0; i < call->n_values; i++)
    operands[4 + i] = get_new_id (self, 2 * (gsize) call->values[i] + 1);
  emit (self, OP_FUNCTION_CALL, operands, 4U + call->n_values);
}

static void
emit_function (Linker *self, const VulkanCall *calls, const Function **callees, gsize n)
{
  const Function *like = self->evaluate;

  emit (self, OP_FUNCTION,
        (guint32[]){ like->result_type, get_new_id (self, 2 * n), like->control, like->type }, 4);
  emit (self, OP_LABEL, (guint32[]){ get_new_id (self, 2 * n + 1) }, 1);

  for (gsize i = 0; i < n; i++)
    emit_call (self, &calls[i], callees[i], i);

  emit (self, OP_RETURN, NULL, 0);
  emit (self, OP_FUNCTION_END, NULL, 0);
  g_array_index (self->code, guint32, HEADER_NEXT_ID) = get_new_id (self, 2 * n + 2);
}

/* Every shader asks that NaN and infinities be kept, which only some devices may be asked. */
static gboolean
is_wanted (const Linker *self, const guint32 *at, gboolean keeps_non_finite)
{
  switch (OPCODE (at))
    {
    case OP_NAME:
    case OP_MEMBER_NAME:
      return FALSE;
    case OP_DECORATE:
      return at[2] != DECORATION_NO_CONTRACTION || self->symbols[at[1]].is_reached;
    case OP_CAPABILITY:
      return at[1] != CAPABILITY_PRESERVE || keeps_non_finite;
    case OP_EXECUTION_MODE:
      return at[2] != MODE_PRESERVE || keeps_non_finite;
    default:
      return TRUE;
    }
}

static void
copy_instruction (Linker *self, const guint32 *at, gsize n_calls)
{
  if (OPCODE (at) == OP_FUNCTION_CALL && self->symbols[at[3]].function == self->evaluate)
    emit (self, OP_FUNCTION_CALL, (guint32[]){ at[1], at[2], get_new_id (self, 2 * n_calls) }, 3);
  else
    g_array_append_vals (self->code, at, LENGTH (at));

  /* GLSL can set this mode for one precision only, and an expression may have both. */
  if (OPCODE (at) == OP_EXECUTION_MODE && at[2] == MODE_PRESERVE && at[3] == 64)
    emit (self, OP_EXECUTION_MODE, (guint32[]){ at[1], MODE_PRESERVE, 32 }, 3);
}

/* Returns the words of a module. Only the shader of expressions takes @calls. The error hands a
 * call on. */
GArray *
vulkan_link (GBytes *spirv,
             const VulkanCall *calls,
             gsize n_calls,
             gboolean keeps_non_finite,
             GError **error)
{
  const guint32 *words = g_bytes_get_data (spirv, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) code = g_array_new (FALSE, FALSE, sizeof *words);
  g_autofree Symbol *symbols = g_new0 (Symbol, words[HEADER_NEXT_ID]);
  g_autofree const Function **callees = g_new0 (const Function *, n_calls + 1);
  Linker self = { words, words + g_bytes_get_size (spirv) / sizeof *words, symbols, functions,
                  .code = code };
  gboolean is_reached = TRUE;

  read_declarations (&self);
  self.evaluate = n_calls > 0 ? g_hash_table_lookup (functions, "evaluate") : NULL;
  reach (&self, symbols[self.entry_point].function);
  for (gsize i = 0; i < n_calls; i++)
    if (!find_callee (&self, &calls[i], &callees[i], error))
      return NULL;

  g_array_append_vals (code, words, HEADER_WORDS);
  FOR_EACH_INSTRUCTION (at, &self)
  {
    for (gsize i = 0; at == self.first_function && i < n_calls; i++)
      emit (&self, OP_CONSTANT,
            (guint32[]){ self.unsigned_type, get_new_id (&self, 2 * i), calls[i].literal }, 3);

    if (OPCODE (at) == OP_FUNCTION)
      is_reached = symbols[at[2]].is_reached;
    if (is_reached && is_wanted (&self, at, keeps_non_finite))
      copy_instruction (&self, at, n_calls);
  }

  if (self.evaluate != NULL)
    emit_function (&self, calls, callees, n_calls);

  return g_steal_pointer (&code);
}
