/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "new-stubs.h"
#include "new-template.h"

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* @signature is NULL if the domain gives none. */
typedef void (*WriteFunc) (const Stubs *self,
                           GString *out,
                           const char *candidate,
                           const char *signature);

/* Returns where the name starts in a C declaration such as `const char *path`. */
static const char *
find_name (const char *declaration)
{
  const char *name = declaration + strlen (declaration);

  while (name > declaration && strchr (WORD, name[-1]) != NULL)
    name--;

  return name;
}

static char *
write_each (const Stubs *self, WriteFunc write)
{
  g_auto (GStrv) candidates = coheriq_domain_list_candidates (self->domain);
  GString *out = g_string_new (NULL);

  for (GStrv candidate = candidates; *candidate != NULL; candidate++)
    {
      const char *signature = coheriq_domain_get_signature (self->domain, *candidate);
      g_autofree char *head = NULL;

      if (g_strcmp0 (*candidate, self->example) == 0)
        continue;

      /* Code names a typed candidate by its slot, which for a container is another word. */
      if (signature != NULL && coheriq_domain_is_typed (self->domain, *candidate))
        head = g_strchomp (g_strndup (signature, strcspn (signature, "(")));

      write (self, out, head != NULL ? find_name (head) : *candidate, signature);
    }

  return g_string_free (out, FALSE);
}

/* Splits a C signature into its return type, which comes first, and its parameters. */
static GStrv
split_c_signature (const char *signature)
{
  g_autofree char *open = g_strndup (signature, strlen (signature) - 1);
  GStrv parts = g_strsplit_set (open, "(,", -1);

  for (GStrv part = parts; *part != NULL; part++)
    g_strstrip (*part);

  parts[0][find_name (parts[0]) - parts[0]] = '\0';
  g_strchomp (parts[0]);

  if (g_strcmp0 (parts[1], "void") == 0)
    g_clear_pointer (&parts[1], g_free);

  return parts;
}

static void
write_c_function (const Stubs *self, GString *out, const char *candidate, const char *signature)
{
  g_auto (GStrv) parts = signature != NULL ? split_c_signature (signature) : NULL;
  int indent = (int) (strlen ("override_ (") + strlen (candidate));

  if (parts == NULL)
    return;

  g_string_append_printf (out, "%sstatic %s\noverride_%s (%s *self",
                          self->is_off ? "G_GNUC_UNUSED " : "", parts[0], candidate,
                          G_OBJECT_TYPE_NAME (self->domain));
  for (GStrv parameter = parts + 1; *parameter != NULL; parameter++)
    g_string_append_printf (out, ",\n%*s%s", indent, "", *parameter);

  g_string_append_printf (out, ")\n{\n  %s%s_%s (engine_next (self)",
                          g_str_equal (parts[0], "void") ? "" : "return ", self->prefix, candidate);
  for (GStrv parameter = parts + 1; *parameter != NULL; parameter++)
    g_string_append_printf (out, ", %s", find_name (*parameter));
  g_string_append (out, ");\n}\n\n");
}

char *
stubs_write_c_functions (const Stubs *self)
{
  return write_each (self, write_c_function);
}

static void
write_c_assignment (const Stubs *self, GString *out, const char *candidate, const char *signature)
{
  gboolean is_off = self->is_off || signature == NULL;

  g_string_append_printf (out, "  %sklass->%s = override_%s;%s\n", is_off ? "/* " : "", candidate,
                          candidate, is_off ? " */" : "");
}

char *
stubs_write_c_assignments (const Stubs *self)
{
  return write_each (self, write_c_assignment);
}

/* Appends the lines of @code with @indent, and as comments if @is_off. */
static void
append_python (GString *out, const char *code, const char *indent, gboolean is_off)
{
  g_auto (GStrv) lines = g_strsplit_set (code, "\n\r", -1);

  for (GStrv line = lines; *line != NULL; line++)
    g_string_append_printf (out, "%s%s%s\n", indent, is_off ? "# " : "", *line);
}

/* Tells whether a C parameter is a pointer, to anything but a string or an object. */
static gboolean
is_indirect (const char *parameter)
{
  return g_regex_match_simple ("\\*\\s*(const\\s*)?\\*|^(?!const g?char\\b)[a-z0-9_ ]+\\*",
                               parameter, 0, 0);
}

/* Tells whether a C parameter points to a number or a pointer that the function may write. */
static gboolean
is_result (const char *parameter)
{
  return g_regex_match_simple (
      "^(?!const ).*\\*\\s*\\*|"
      "^(unsigned |g?u?(int\\d*|long|short|s?size|float|double|boolean)(_t)? )+\\*",
      parameter, 0, 0);
}

/* Returns the parameters that PyGObject passes to a method, as `, a, b`. It leaves out results and
 * the error, which come last. Returns NULL where only the typelib's annotations could tell. */
static char *
list_python_parameters (const char *signature)
{
  g_auto (GStrv) parts = split_c_signature (signature);
  g_autoptr (GString) list = g_string_new (NULL);
  guint length = g_strv_length (parts);

  while (length > 1 && is_result (parts[length - 1]))
    length--;

  for (guint i = 1; i < length; i++)
    {
      const char *name = find_name (parts[i]);

      if (is_indirect (parts[i]) || strstr (parts[i], "pointer ") != NULL)
        return NULL;

      g_string_append_printf (list, ", %s%s", name, template_is_taken (name) ? "_" : "");
    }

  return g_string_free (g_steal_pointer (&list), FALSE);
}

static void
write_python_method (const Stubs *self, GString *out, const char *candidate, const char *signature)
{
  g_autofree char *known = signature != NULL ? list_python_parameters (signature) : NULL;
  const char *parameters = known != NULL ? known : ", *arguments";
  g_autofree char *code =
      g_strdup_printf ("def do_%s(self%s):\n    \"\"\"In C: %s\"\"\"\n    return super().do_%s(%s)",
                       candidate, parameters, signature != NULL ? signature : candidate, candidate,
                       *parameters != '\0' ? parameters + strlen (", ") : "");

  g_string_append_c (out, '\n');
  append_python (out, code, "    ", self->is_off || known == NULL);
}

char *
stubs_write_python_methods (const Stubs *self)
{
  return write_each (self, write_python_method);
}

/* A named candidate's signature is a declaration: `def`, `async def` or `class`, and the rest. */
static void
write_python_function (const Stubs *self,
                       GString *out,
                       const char *candidate,
                       const char *signature)
{
  const char *declaration = signature != NULL ? signature : "def function(*args, **kwargs)";
  const char *rest = declaration + strcspn (declaration, "(");
  gboolean is_function = g_str_has_prefix (declaration, "def ");
  g_autofree char *own = g_strdup_printf (" %s(", candidate);
  g_autofree char *literal = template_make_literal (candidate, "python");
  g_autofree char *word = template_make_identifier (candidate);
  g_autofree char *other = g_strconcat ("override_", word, NULL);
  gboolean keeps_name = strstr (declaration, own) == rest + 1 - strlen (own) &&
                        candidate[strspn (candidate, WORD)] == '\0' &&
                        !g_str_equal (candidate, "engine") && !g_str_equal (candidate, "coheriq");
  const char *name = keeps_name ? candidate : other;
  g_autoptr (GString) code = g_string_new ("@engine.override");

  if (!keeps_name)
    g_string_append_printf (code, "(name=%s)", literal);

  /* A container or a coroutine cannot decline, so those are left as comments. */
  if (g_str_has_prefix (declaration, "class "))
    g_string_append_printf (code, "\nclass %s:\n    def __init__(self%s%s: ...", name,
                            g_str_has_prefix (rest, "()") ? "" : ", ",
                            *rest != '\0' ? rest + 1 : "*args, **kwargs)");
  else if (!is_function)
    g_string_append_printf (code, "\nasync def %s%s: ...", name, rest);
  else
    g_string_append_printf (code, "\ndef %s%s:\n    raise coheriq.Decline(\"not written yet\")",
                            name, rest);

  append_python (out, code->str, "", self->is_off || !is_function);
  g_string_append (out, "\n\n");
}

char *
stubs_write_python_functions (const Stubs *self)
{
  return write_each (self, write_python_function);
}
