/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is a domain's version, a line break, and the versions that an engine states. */

#include "coheriq/core/coheriq-versions-private.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) lines = g_strsplit (text, "\n", 2);
  g_autoptr (GError) error = NULL;
  gboolean accepted;

  if (g_strv_length (lines) != 2)
    return 0;

  accepted = coheriq_version_check (lines[0], &error) &&
             coheriq_versions_match (&(CoheriqVersions){ lines[0] }, lines[1], &error);
  g_assert_true (accepted ? error == NULL : g_utf8_validate (error->message, -1, NULL));

  /* A list still holds a version when it grows. */
  if (accepted)
    {
      g_autofree char *longer = g_strconcat ("0.1;", lines[1], NULL);

      g_assert_true (coheriq_versions_match (&(CoheriqVersions){ lines[0] }, longer, NULL));
    }

  return 0;
}
