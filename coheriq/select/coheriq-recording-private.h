/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording.h"

/* What a recording holds; docs/recording.md describes the file. Constant strings are interned. */

typedef struct
{
  const char *name;
  /* NULL if it has none. */
  const char *variable;
  /* What the program ran on, which is the reference unless it enabled another engine itself. */
  const char *engine;
  /* Why none of its calls is stored, or NULL. */
  const char *reason;
  guint64 n_processes;

  /* How the program would have started a helper. */
  GStrv helper;
  GStrv environment;
  char *folder;
} CoheriqRecordedDomain;

/* A candidate's calls of about one size. */
typedef struct
{
  const CoheriqRecordedDomain *domain;
  guint index;
  const char *candidate;
  guint64 n_calls;
  guint64 n_failed;
  double seconds;
  /* How many could not be stored, and the most frequent reason. */
  guint64 n_unstored;
  const char *reason;
} CoheriqRecordedGroup;

typedef struct
{
  const CoheriqRecordedGroup *group;
  /* How many identical calls it stands for. */
  guint64 count;
  guint64 size;
  guint64 offset;
  guint64 length;
  char md5[33];
} CoheriqRecordedCall;

struct _CoheriqRecording
{
  GObject parent_instance;

  /* How long the command took, less the recording's own time. */
  double seconds;
  /* How many calls ran at once, on average; at least 1. */
  double parallelism;
  GPtrArray *domains;
  GPtrArray *groups;
  GArray *calls;

  /* The file, and whether this process has just made it. */
  int fd;
  GBytes *contents;
  gboolean is_fresh;
};

CoheriqRecording *coheriq_recording_new (void);

CoheriqRecordedDomain *coheriq_recording_add_domain (CoheriqRecording *self, const char *name);

CoheriqRecordedGroup *coheriq_recording_add_group (CoheriqRecording *self,
                                                   const CoheriqRecordedDomain *domain,
                                                   const char *candidate);

const CoheriqRecordedDomain *coheriq_recording_find_domain (CoheriqRecording *self,
                                                            const char *name);

gboolean coheriq_recording_has_calls (CoheriqRecording *self, const CoheriqRecordedDomain *domain);

GBytes *coheriq_recording_get_stored (CoheriqRecording *self, const CoheriqRecordedCall *call);

static inline CoheriqRecordedCall *
coheriq_recording_get_call (CoheriqRecording *self, guint index)
{
  return &g_array_index (self->calls, CoheriqRecordedCall, index);
}
