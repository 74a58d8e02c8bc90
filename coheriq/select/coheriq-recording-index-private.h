/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording-private.h"

char *coheriq_recording_write_index (CoheriqRecording *self);

gboolean coheriq_recording_read_index (CoheriqRecording *self,
                                       const char *text,
                                       gsize length,
                                       guint64 data_end);
