/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/select/coheriq-measurement.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_PASSPORT (coheriq_passport_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (CoheriqPassport, coheriq_passport, COHERIQ, PASSPORT, GObject)

COHERIQ_AVAILABLE_IN_1_0
CoheriqPassport *coheriq_passport_load (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_passport_get_path (CoheriqPassport *self);

COHERIQ_AVAILABLE_IN_1_0
GListModel *coheriq_passport_list_rows (CoheriqPassport *self);

COHERIQ_AVAILABLE_IN_1_0
GStrv coheriq_passport_list_judged_classes (CoheriqPassport *self);

COHERIQ_AVAILABLE_IN_1_0
GListModel *coheriq_passport_rank (CoheriqPassport *self,
                                   const char *const *classes,
                                   GError **error);

COHERIQ_AVAILABLE_IN_1_0
char *coheriq_passport_choose (CoheriqPassport *self, const char *const *classes, GError **error);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_passport_select (CoheriqPassport *self,
                                     const char *class_name,
                                     guint64 bytes,
                                     const char *location);

G_END_DECLS
