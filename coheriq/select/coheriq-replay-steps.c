/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a recording's calls into steps, in a helper process. */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-recording-file-private.h"
#include "coheriq-replay-steps-private.h"
#include "coheriq-workload-private.h"
#include "coheriq/core/coheriq-error.h"

#include <glib/gi18n-lib.h>

/* A workload's author chooses a tolerance for its data. A program may bring any precision. */
#define SINGLE_TOLERANCE 5e-5

static void
make_workload (CoheriqStep *step,
               const CoheriqRecordingHook *hook,
               const char *domain,
               GBytes *stored)
{
  const CoheriqWorkloadClass *klass;

  step->workload = hook->replay (domain, step->candidate, stored, &step->refusal);
  klass = step->workload != NULL ? COHERIQ_WORKLOAD_GET_CLASS (step->workload) : NULL;

  if (klass != NULL && klass->prepare != NULL && klass->run != NULL &&
      (klass->get_tree != NULL || klass->get_result != NULL || klass->judge != NULL))
    {
      g_object_set (step->workload, "class-name", step->candidate, "candidate", step->candidate,
                    NULL);
      coheriq_workload_get_private (step->workload)->single_tolerance = SINGLE_TOLERANCE;
      return;
    }

  g_clear_object (&step->workload);
  if (step->refusal == NULL)
    g_set_error (&step->refusal, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The domain’s recording hook gave no workload that can run"));
}

/* Adds a CoheriqStep for each of the job's calls. It leaves the domain unsettled. */
gboolean
coheriq_plan_replay (const CoheriqJob *job, GArray *steps, GError **error)
{
  const CoheriqRecordingHook *hook = coheriq_get_recording_hook (job->domain);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (CoheriqRecording) recording = NULL;

  if (hook == NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("The domain supplies no recording hook to a helper process"));
      return FALSE;
    }

  recording = coheriq_recording_read (COHERIQ_RECORDING_FD, error);
  for (guint i = 0; recording != NULL && i < job->calls->len; i++)
    {
      const CoheriqReplayed *replayed = &g_array_index (job->calls, CoheriqReplayed, i);
      const CoheriqRecordedCall *call = coheriq_recording_get_call (recording, replayed->call);
      g_autoptr (GBytes) stored = coheriq_recording_get_stored (recording, call);
      CoheriqStep step = {
        .size = call->size,
        .panel = replayed->is_timed ? COHERIQ_PANEL_QUICK : COHERIQ_PANEL_CHECK,
        .is_first = g_hash_table_add (seen, (gpointer) call->group),
        .replayed = replayed,
        .candidate = call->group->candidate,
        .may_raise = call->group->n_failed > 0,
      };

      make_workload (&step, hook, job->domain, stored);
      g_array_append_val (steps, step);
    }

  return recording != NULL;
}
