/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-protocol-private.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#define MAGIC 0x71726863

typedef struct
{
  guint32 magic;
  guint32 kind;
  guint64 size;
} Header;

static const char *const types[] = {
  COHERIQ_JOB_TYPE,   COHERIQ_EXPECTED_TYPE, COHERIQ_INSPECTION_TYPE,
  COHERIQ_START_TYPE, COHERIQ_ROW_TYPE,      COHERIQ_END_TYPE,
};

/* Failure sets errno. */
gboolean
coheriq_write_all (int fd, const char *data, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize n = TEMP_FAILURE_RETRY (write (fd, data + done, size - done));

      if (n < 0)
        return FALSE;
      done += (gsize) n;
    }

  return TRUE;
}

/* @value may be floating. Failure sets errno. */
gboolean
coheriq_message_write (int fd, CoheriqMessage kind, GVariant *value)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (value);
  Header header = { MAGIC, kind, g_variant_get_size (owned) };

  return coheriq_write_all (fd, (const char *) &header, sizeof header) &&
         coheriq_write_all (fd, g_variant_get_data (owned), header.size);
}

/* Returns the size of the message that starts @data; 0 if it is not all there, and -1 if that is no
 * message. */
gssize
coheriq_message_parse (const char *data, gsize size, CoheriqMessage *kind, GVariant **value)
{
  g_autoptr (GBytes) bytes = NULL;
  Header header;

  if (size < sizeof header)
    return 0;

  memcpy (&header, data, sizeof header);
  if (header.magic != MAGIC || header.kind >= G_N_ELEMENTS (types))
    return -1;
  if (header.size > size - sizeof header)
    return 0;

  *kind = header.kind;
  bytes = g_bytes_new (data + sizeof header, header.size);
  *value =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (types[*kind]), bytes, FALSE));
  return (gssize) (sizeof header + header.size);
}

/* Returns the message at @offset and moves past it, or NULL if there is none of that @kind. */
GVariant *
coheriq_message_read (GMappedFile *file, gsize *offset, CoheriqMessage kind)
{
  g_autoptr (GVariant) value = NULL;
  CoheriqMessage found;
  gssize used = 0;

  if (file != NULL && *offset < g_mapped_file_get_length (file))
    used = coheriq_message_parse (g_mapped_file_get_contents (file) + *offset,
                                  g_mapped_file_get_length (file) - *offset, &found, &value);
  if (used <= 0 || found != kind)
    return NULL;

  *offset += (gsize) used;
  return g_steal_pointer (&value);
}

GVariant *
coheriq_job_to_variant (const CoheriqJob *self)
{
  GVariantBuilder calls = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(utb)");

  for (guint i = 0; self->calls != NULL && i < self->calls->len; i++)
    {
      const CoheriqReplayed *item = &g_array_index (self->calls, CoheriqReplayed, i);

      g_variant_builder_add (&calls, "(utb)", item->call, item->offset, item->is_timed);
    }

  return g_variant_new (
      "(^ay^ayuubb@asba(utb))", self->domain, self->request, self->task, self->depth,
      self->is_timed, self->is_composed,
      g_variant_new_strv ((const char *const *) self->classes->pdata, self->classes->len),
      self->calls != NULL, &calls);
}

/* The strings stay in @value, and the classes go into the array that @self has. The caller frees
 * the calls. */
void
coheriq_job_init (CoheriqJob *self, GVariant *value)
{
  g_autoptr (GVariant) classes = NULL;
  g_autoptr (GVariantIter) calls = NULL;
  CoheriqReplayed item;
  gboolean has_calls;

  g_variant_get (value, "(^&ay^&ayuubb@asba(utb))", &self->domain, &self->request, &self->task,
                 &self->depth, &self->is_timed, &self->is_composed, &classes, &has_calls, &calls);
  coheriq_set_add_variant (self->classes, classes);

  self->calls = has_calls ? g_array_new (FALSE, FALSE, sizeof item) : NULL;
  while (has_calls &&
         g_variant_iter_next (calls, "(utb)", &item.call, &item.offset, &item.is_timed))
    g_array_append_val (self->calls, item);
}

/* Workloads and engines may give any bytes, and GVariant takes UTF-8 alone. */
static GVariant *
new_text (const char *text)
{
  return g_variant_new_maybe (
      G_VARIANT_TYPE_STRING,
      text != NULL ? g_variant_new_take_string (g_utf8_make_valid (text, -1)) : NULL);
}

GVariant *
coheriq_measurement_to_variant (const CoheriqMeasurement *self)
{
  return g_variant_new ("(u@ms@ms@ms@ms@msttddddbbbutdd@ms)", self->status, new_text (self->reason),
                        new_text (self->class_name), new_text (self->workload),
                        new_text (self->location), new_text (self->answered_by), self->size,
                        self->bytes, self->ms, self->spread, self->error, self->bound,
                        self->is_judged, self->answered_itself, self->handed_on, self->call,
                        self->offset, self->first_ms, self->difference, new_text (self->declined));
}

/* An engine may have written into the pipe, so each value is brought into its range. */
CoheriqMeasurement *
coheriq_measurement_from_variant (GVariant *value)
{
  CoheriqMeasurement *self = coheriq_measurement_new (NULL);
  const char **names[] = { &self->class_name, &self->workload, &self->location, &self->answered_by,
                           &self->declined };
  double *numbers[] = { &self->ms,    &self->spread,   &self->error,
                        &self->bound, &self->first_ms, &self->difference };
  guint32 status;

  g_variant_get (value, "(umsm&sm&sm&sm&sttddddbbbutddm&s)", &status, &self->reason, names[0],
                 names[1], names[2], names[3], &self->size, &self->bytes, numbers[0], numbers[1],
                 numbers[2], numbers[3], &self->is_judged, &self->answered_itself, &self->handed_on,
                 &self->call, &self->offset, numbers[4], numbers[5], names[4]);

  self->status = status <= COHERIQ_STATUS_MISSING ? status : COHERIQ_STATUS_FAILED;
  self->size = MIN (self->size, G_MAXINT64);
  self->bytes = MIN (self->bytes, G_MAXINT64);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    *names[i] = g_intern_string (*names[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    *numbers[i] = fmin (fmax (*numbers[i], 0), G_MAXDOUBLE);

  return self;
}

/* Adds the items of an `as` or an `aay`. */
void
coheriq_set_add_variant (GPtrArray *set, GVariant *strings)
{
  g_autofree const char **items = g_variant_is_of_type (strings, G_VARIANT_TYPE_STRING_ARRAY)
                                      ? g_variant_get_strv (strings, NULL)
                                      : g_variant_get_bytestring_array (strings, NULL);

  for (const char **item = items; *item != NULL; item++)
    coheriq_set_add (set, *item);
}
