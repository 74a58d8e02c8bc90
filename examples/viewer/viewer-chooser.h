/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define VIEWER_ENGINE_VARIABLE "COHERIQ_KERNELS_ENGINE"

#define VIEWER_TYPE_CHOOSER (viewer_chooser_get_type ())
G_DECLARE_FINAL_TYPE (ViewerChooser, viewer_chooser, VIEWER, CHOOSER, GtkBox)

const char *viewer_chooser_get_choice (ViewerChooser *self);

void viewer_chooser_show_outcome (ViewerChooser *self, const char *enabled);

G_END_DECLS
