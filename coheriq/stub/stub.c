/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The library of every plugin that has no C code: a hybrid, or an engine in Python. libpeas cannot
 * load a plugin without one. Coheriq itself never opens it. */

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>

static gboolean
stub_register (GError **error)
{
  g_set_error_literal (
      error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
      _ ("Its library is Coheriq’s stub, so its plugin file needs X-Coheriq-Engine, "
         "and either X-Coheriq-Hybrid or X-Coheriq-Python-Module"));
  return FALSE;
}

COHERIQ_DEFINE_PLUGIN (stub)
