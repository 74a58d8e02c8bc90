/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is a recording's file, and then its index alone, since few mutations get past a digest.
 */

#include "coheriq/select/coheriq-recording-index-private.h"
#include "fuzz.h"

#include <jansson.h>

static void
check (CoheriqRecording *recording, gsize size)
{
  g_autofree char *text = coheriq_recording_describe (recording);
  json_auto_t *summary = json_loads (text, 0, NULL);

  g_assert_true (json_is_array (json_object_get (summary, "candidates")));
  for (guint i = 0; i < recording->calls->len; i++)
    {
      const CoheriqRecordedCall *call = coheriq_recording_get_call (recording, i);

      g_assert_true (call->offset <= size && call->length <= size - call->offset);
      g_assert_nonnull (call->group->domain->name);
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqRecording) whole = coheriq_recording_open (fuzz_file (data, size), &error);
  g_autoptr (CoheriqRecording) listed = coheriq_recording_new ();

  g_assert_true ((whole == NULL) == (error != NULL));
  if (whole != NULL)
    check (whole, size);
  if (coheriq_recording_read_index (listed, (const char *) data, size, size))
    check (listed, size);

  return 0;
}
