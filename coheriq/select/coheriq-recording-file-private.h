/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording-private.h"

/* Writes a recording's file. Until it is finished, an earlier file of that name is left alone. */
typedef struct
{
  CoheriqRecording *recording;
  char *path;
  char *draft;
  guint64 length;
  /* From a stored call's group and digest to its index, plus one. */
  GHashTable *known;
} CoheriqRecordingWriter;

gboolean coheriq_recording_writer_init (CoheriqRecordingWriter *self,
                                        const char *path,
                                        GError **error);

gboolean coheriq_recording_writer_add (CoheriqRecordingWriter *self,
                                       const CoheriqRecordedGroup *group,
                                       guint64 size,
                                       GBytes *stored,
                                       GError **error);

CoheriqRecording *coheriq_recording_writer_finish (CoheriqRecordingWriter *self, GError **error);

void coheriq_recording_writer_clear (CoheriqRecordingWriter *self);

CoheriqRecording *coheriq_recording_read (int fd, GError **error);

int coheriq_create_temporary_file (GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqRecordingWriter, coheriq_recording_writer_clear)
