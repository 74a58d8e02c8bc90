/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <adwaita.h>
#include <coheriq/coheriq.h>

G_BEGIN_DECLS

#define VIEWER_TYPE_PASSPORT (viewer_passport_get_type ())
G_DECLARE_FINAL_TYPE (ViewerPassport, viewer_passport, VIEWER, PASSPORT, GtkBox)

void viewer_passport_reload (ViewerPassport *self);

void viewer_passport_probe (ViewerPassport *self, CoheriqProbeFlags flags);

void viewer_passport_cancel (ViewerPassport *self);

G_END_DECLS
