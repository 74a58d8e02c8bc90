/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "coheriq/core/coheriq-engine-info-private.h"
#include "coheriq/core/coheriq-plugin-file-private.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (CoheriqEngineInfo) info = coheriq_plugin_file_read (
      fuzz_file (data, size), "toy", &(CoheriqVersions){ (char *) "2.3" });

  g_assert_true (*info->name != '\0' && g_utf8_validate (info->name, -1, NULL));

  if (info->problem != NULL)
    g_assert_true (g_utf8_validate (info->problem->message, -1, NULL));
  else if (info->is_hybrid)
    g_assert_nonnull (info->bases[0]);
  else
    g_assert_null (strchr (info->module, '/'));

  return 0;
}
