/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/select/coheriq-result.h>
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
 * @COHERIQ_PANEL_THOROUGH: further sizes to check, which take too long for [const@AUTO]; verifying
 *   and a full probe run them. Since: 1.1
 *
 * A set of sizes at which a [class@Workload] is run.
 */
typedef enum
{
  COHERIQ_PANEL_CHECK,
  COHERIQ_PANEL_QUICK,
  COHERIQ_PANEL_FULL,
  COHERIQ_PANEL_THOROUGH,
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
 * @get_tree: gives the solution as a tree, in place of @get_result. Since: 1.1
 * @get_arguments: gives the inputs as they are now; optional. Since: 1.1
 * @judge: tells whether a solution is right, where many are; optional. Since: 1.1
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
  GVariant *(*get_tree) (CoheriqWorkload *self, GError **error);
  GVariant *(*get_arguments) (CoheriqWorkload *self, GError **error);
  gboolean (*judge) (CoheriqWorkload *self, GVariant *expected, GVariant *actual, GError **error);

  /*< private >*/
  gpointer padding[5];
};

COHERIQ_AVAILABLE_IN_1_0
void coheriq_workload_set_sizes (CoheriqWorkload *self,
                                 CoheriqPanel panel,
                                 const guint64 *sizes,
                                 gsize n_sizes);

COHERIQ_AVAILABLE_IN_1_1
const guint64 *coheriq_workload_get_sizes (CoheriqWorkload *self,
                                           CoheriqPanel panel,
                                           gsize *n_sizes);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_workload_compare (CoheriqWorkload *self,
                                   GVariant *expected,
                                   GVariant *actual,
                                   GError **error);

G_END_DECLS
