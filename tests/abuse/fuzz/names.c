/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is a request for an engine, and the name of a domain's folder. */

#include "coheriq/core/coheriq-names-private.h"
#include "coheriq/core/coheriq-paths-private.h"
#include "fuzz.h"

#include <coheriq/coheriq.h>

static void
define_engines (void)
{
  static const char *const bases[] = { "a", NULL };
  g_autoptr (CoheriqDomainBuilder) domain = coheriq_domain_builder_new ("fuzz", NULL, NULL, NULL);

  g_assert_true (coheriq_domain_builder_materialize (domain, NULL));
  g_assert_true (coheriq_register_engine ("fuzz", "a", NULL, G_TYPE_NONE, NULL));
  g_assert_true (coheriq_register_engine ("fuzz", "b", bases, G_TYPE_NONE, NULL));
  g_assert_true (coheriq_register_engine ("fuzz", "c++", bases, G_TYPE_NONE, NULL));
  g_assert_true (coheriq_register_engine ("fuzz", "d@", NULL, G_TYPE_NONE, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static gboolean is_defined;
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autofree char *file_name = coheriq_name_to_file_name (text);
  g_autofree char *name = coheriq_name_from_file_name (file_name);
  g_autoptr (CoheriqEngine) head = NULL;
  g_autoptr (GError) error = NULL;

  if (!is_defined)
    define_engines ();
  is_defined = TRUE;

  g_assert_true (file_name[0] != '.' && strchr (file_name, '/') == NULL);
  g_assert_true (name == NULL || g_str_equal (name, text));

  head = coheriq_inspect_engine ("fuzz", text, &error);
  if (head != NULL && coheriq_engine_check_lineage (head, &error))
    g_assert_nonnull (coheriq_engine_get_base_by_name (head, COHERIQ_REFERENCE));
  else
    g_assert_true (g_utf8_validate (error->message, -1, NULL));

  return 0;
}
