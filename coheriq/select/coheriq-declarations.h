/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/select/coheriq-workload.h>

G_BEGIN_DECLS

/**
 * CoheriqWorkloadsFunc:
 * @workloads: where to append each [class@Workload]
 * @user_data: (closure): the data given with the function
 *
 * Makes a domain's workloads: the same ones, in the same order, in every process.
 */
typedef void (*CoheriqWorkloadsFunc) (GListStore *workloads, gpointer user_data);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_set_workloads (const char *domain,
                            CoheriqWorkloadsFunc func,
                            gpointer user_data,
                            GDestroyNotify destroy);

COHERIQ_AVAILABLE_IN_1_1
GStrv coheriq_list_workload_classes (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_set_helper (const char *domain, const char *const *argv);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_exclude_from_auto (const char *domain, const char *engine);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_watch_file (const char *path);

#ifndef __GI_SCANNER__

/* How a typed domain's calls are recorded and replayed; docs/recording.md has an example.
 *
 * @arguments holds the address of each argument of the candidate, in order. The first two functions
 * run in the recorded program before the call, on its thread. They must change nothing. */
typedef struct
{
  /* Tells quickly about how many bytes of data the call works on. It runs for every call. */
  guint64 (*get_size) (const char *domain, const char *candidate, const gconstpointer *arguments);

  /* Writes all that `replay` needs. If it fails, the call is unchecked, with that reason. */
  gboolean (*store) (const char *domain,
                     const char *candidate,
                     const gconstpointer *arguments,
                     GOutputStream *stream,
                     GError **error);

  /* Returns a new workload that makes the call again, whatever size it is prepared for. Its name
   * should show the arguments. It runs in a helper process, perhaps of a later release, before an
   * engine is enabled: so it must not use the domain, which is for the workload to do. */
  CoheriqWorkload *(*replay) (const char *domain,
                              const char *candidate,
                              GBytes *stored,
                              GError **error);

  /* Whether `store` writes about as many bytes as `get_size` tells, and not just a description. */
  gboolean stores_data;

  /*< private >*/
  gpointer padding[5];
} CoheriqRecordingHook;

/* Call it where the domain is defined. @hook must last as long as the process. */
COHERIQ_AVAILABLE_IN_1_1
void coheriq_set_recording_hook (const char *domain, const CoheriqRecordingHook *hook);

#endif

G_END_DECLS
