/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-activation.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_RECORDING (coheriq_recording_get_type ())

COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (CoheriqRecording, coheriq_recording, COHERIQ, RECORDING, GObject)

COHERIQ_AVAILABLE_IN_1_1
CoheriqRecording *coheriq_recording_open (const char *path, GError **error);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_recording_describe (CoheriqRecording *self);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_recording_save_call (CoheriqRecording *self,
                                      guint call,
                                      const char *path,
                                      GError **error);

COHERIQ_AVAILABLE_IN_1_1
GListModel *coheriq_recording_verify (CoheriqRecording *self,
                                      const char *domain,
                                      const char *engine,
                                      GCancellable *cancellable,
                                      CoheriqProgressFunc progress,
                                      gpointer progress_data,
                                      GError **error);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_recording_compare (CoheriqRecording *self,
                                 const char *const *choices,
                                 GCancellable *cancellable,
                                 CoheriqProgressFunc progress,
                                 gpointer progress_data,
                                 GError **error);

#define COHERIQ_TYPE_RECORDER (coheriq_recorder_get_type ())

COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (CoheriqRecorder, coheriq_recorder, COHERIQ, RECORDER, GObject)

COHERIQ_AVAILABLE_IN_1_1
CoheriqRecorder *coheriq_recorder_new (const char *path,
                                       const char *const *domains,
                                       guint64 max_calls,
                                       guint64 max_bytes,
                                       double max_seconds,
                                       GError **error);

COHERIQ_AVAILABLE_IN_1_1
GStrv coheriq_recorder_add_to_environ (CoheriqRecorder *self, GStrv envp);

COHERIQ_AVAILABLE_IN_1_1
CoheriqRecording *coheriq_recorder_finish (CoheriqRecorder *self, GError **error);

G_END_DECLS
