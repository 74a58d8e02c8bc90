/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_MEASUREMENT (coheriq_measurement_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (CoheriqMeasurement, coheriq_measurement, COHERIQ, MEASUREMENT, GObject)

G_END_DECLS
