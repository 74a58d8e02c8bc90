/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <gio/gio.h>

G_BEGIN_DECLS

/**
 * COHERIQ_TRANSFER:
 *
 * The class of a workload that moves its data to an engine's circuit and back, and so measures what
 * that costs. It counts where the data leaves the host, and is no class to rank engines by.
 */
#define COHERIQ_TRANSFER "transfer"

/**
 * CoheriqPanel:
 * @COHERIQ_PANEL_CHECK: awkward sizes, at which results are checked and nothing is timed
 * @COHERIQ_PANEL_QUICK: the sizes that every probe times; a few milliseconds on the reference
 * @COHERIQ_PANEL_FULL: the further sizes that a full probe times
 *
 * A set of sizes at which a [class@Workload] is run.
 */
typedef enum
{
  COHERIQ_PANEL_CHECK,
  COHERIQ_PANEL_QUICK,
  COHERIQ_PANEL_FULL,
} CoheriqPanel;

#define COHERIQ_TYPE_WORKLOAD (coheriq_workload_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (CoheriqWorkload, coheriq_workload, COHERIQ, WORKLOAD, GObject)

/**
 * CoheriqWorkloadClass:
 * @parent_class: the parent class
 * @prepare: makes a problem
 * @run: solves it
 * @get_result: gives the solution as numbers
 * @get_bounds: tells how far each number may be off; optional
 *
 * The virtual functions of a [class@Workload].
 */
struct _CoheriqWorkloadClass
{
  GObjectClass parent_class;

  gboolean (*prepare) (CoheriqWorkload *self, guint64 size, guint32 seed, GError **error);
  gboolean (*run) (CoheriqWorkload *self, GError **error);
  GBytes *(*get_result) (CoheriqWorkload *self, GError **error);
  GBytes *(*get_bounds) (CoheriqWorkload *self, GError **error);

  /*< private >*/
  gpointer padding[8];
};

COHERIQ_AVAILABLE_IN_1_0
void coheriq_workload_set_sizes (CoheriqWorkload *self,
                                 CoheriqPanel panel,
                                 const guint64 *sizes,
                                 gsize n_sizes);

G_END_DECLS
