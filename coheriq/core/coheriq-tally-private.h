/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A table of labelled counters, of a fixed size, to which any number of threads and processes add
 * without a lock. What a process has added stays there, however it ends. */
typedef struct _CoheriqTally CoheriqTally;

typedef struct
{
  /* A hash of all that tells this row from the others; never zero. */
  guint64 key;
  /* The key of the row that this one belongs to, or zero. */
  guint64 parent;
  guint32 kind;
  /* Where the labels are, plus one; zero until the row is complete. */
  guint32 labels;

  guint64 count;
  guint64 amount;
} CoheriqTallyRow;

CoheriqTally *coheriq_tally_new_private (GError **error);
CoheriqTally *coheriq_tally_create (char **path, GError **error);
CoheriqTally *coheriq_tally_open (const char *path, GError **error);
void coheriq_tally_free (CoheriqTally *self);
void coheriq_tally_reset (CoheriqTally *self);

guint64 coheriq_tally_hash (guint64 seed, const char *text);

CoheriqTallyRow *coheriq_tally_find (CoheriqTally *self, guint64 key);
CoheriqTallyRow *coheriq_tally_insert (
    CoheriqTally *self, guint64 key, guint64 parent, guint kind, const char *const *labels);

gboolean coheriq_tally_is_half_full (CoheriqTally *self);
gboolean coheriq_tally_has_overflowed (CoheriqTally *self);

/* A copy of a complete row. */
typedef struct
{
  CoheriqTallyRow row;
  GStrv labels;
} CoheriqTallyEntry;

GArray *coheriq_tally_read (CoheriqTally *self);

/* A NULL @row is one for which the table had no room. */
static inline void
coheriq_tally_add (CoheriqTallyRow *row, guint64 count, guint64 amount)
{
  if (row != NULL && count != 0)
    __atomic_fetch_add (&row->count, count, __ATOMIC_RELAXED);
  if (row != NULL && amount != 0)
    __atomic_fetch_add (&row->amount, amount, __ATOMIC_RELAXED);
}
