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
      _ ("A plugin whose library is Coheriq’s stub needs the keys X-Coheriq-Domain, "
         "X-Coheriq-Engine, and X-Coheriq-Hybrid or X-Coheriq-Python-Module"));
  return FALSE;
}

COHERIQ_DEFINE_PLUGIN (stub)
