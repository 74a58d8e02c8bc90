/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-circuit.h>
#include <coheriq/core/coheriq-engine-info.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_ENGINE (coheriq_engine_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (CoheriqEngine, coheriq_engine, COHERIQ, ENGINE, GObject)

/**
 * CoheriqEngineClass:
 * @parent_class: the parent class
 * @check: tells whether the engine can run here, and if not why
 * @activate: takes the engine's resources
 * @deactivate: gives them back, when another engine of the lineage fails to activate
 * @find_circuits: lists the hardware that the engine can run on
 *
 * The virtual functions of an [class@Engine]. Each engine of a lineage has its own called on its
 * own instance, so they are not inherited and never chain up.
 */
struct _CoheriqEngineClass
{
  GObjectClass parent_class;

  gboolean (*check) (CoheriqEngine *self, GError **error);
  gboolean (*activate) (CoheriqEngine *self, GError **error);
  void (*deactivate) (CoheriqEngine *self);
  gboolean (*find_circuits) (CoheriqEngine *self, GListStore *circuits, GError **error);

  /*< private >*/
  gpointer padding[12];
};

COHERIQ_AVAILABLE_IN_1_0
void coheriq_engine_class_override (CoheriqEngineClass *klass, const char *candidate);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_get_name (CoheriqEngine *self);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngineInfo *coheriq_engine_get_info (CoheriqEngine *self);

COHERIQ_AVAILABLE_IN_1_0
GList *coheriq_engine_get_lineage (CoheriqEngine *self);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_engine_get_next (CoheriqEngine *self, GType defining_type);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_engine_get_base (CoheriqEngine *self, GType type);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_engine_get_base_by_name (CoheriqEngine *self, const char *name);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_engine_get_owner (CoheriqEngine *self, const char *candidate);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_check_lineage (CoheriqEngine *self, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_is_activating (CoheriqEngine *self);

COHERIQ_AVAILABLE_IN_1_0
GListModel *coheriq_engine_list_circuits (CoheriqEngine *self, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqCircuit *coheriq_engine_select_circuit (CoheriqEngine *self, GError **error);

#ifndef __GI_SCANNER__

/* One engine's implementation of a typed candidate: call `function` with `engine` as its first
 * argument. `next` is the following one in the lineage, and NULL after the reference. Dispatch
 * reads these fields inline, so their layout is fixed. */
typedef struct _CoheriqImplementation CoheriqImplementation;
struct _CoheriqImplementation
{
  GCallback function;
  CoheriqEngine *engine;
  const CoheriqImplementation *next;
};

COHERIQ_AVAILABLE_IN_1_0
const CoheriqImplementation *coheriq_engine_get_implementation (CoheriqEngine *self,
                                                                gsize class_offset);

#endif

G_END_DECLS
