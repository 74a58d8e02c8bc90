/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine.h"

gboolean coheriq_lineage_activate (CoheriqEngine *head, GError **error);
