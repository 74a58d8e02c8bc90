/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"

gboolean coheriq_peas_load_library (CoheriqEngineInfo *info, GError **error);

gboolean coheriq_peas_open_python_loader (GError **error);

gboolean coheriq_peas_start_python (const char *folder, const char *module, GError **error);
