/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The C3 linearization: the one order of an engine's ancestors that keeps each engine before its
 * bases, each list of bases in its order, and each base's own lineage in its order. */

#include "config.h"

#include "coheriq-c3-private.h"
#include "coheriq-error.h"
#include "coheriq-limits-private.h"

#include <glib/gi18n-lib.h>

/* What is left of one of the orders to merge. */
typedef struct
{
  gpointer *items;
  guint length;
} Queue;

static gboolean
must_wait (const Queue *queues, guint n_queues, gconstpointer engine)
{
  for (guint i = 0; i < n_queues; i++)
    for (guint j = 1; j < queues[i].length; j++)
      if (queues[i].items[j] == engine)
        return TRUE;

  return FALSE;
}

/* Takes from all queues the first head that none of them has further back. */
static gpointer
take_next (Queue *queues, guint n_queues)
{
  gpointer next = NULL;

  for (guint i = 0; i < n_queues && next == NULL; i++)
    if (queues[i].length > 0 && !must_wait (queues, n_queues, queues[i].items[0]))
      next = queues[i].items[0];

  for (guint i = 0; i < n_queues; i++)
    if (queues[i].length > 0 && queues[i].items[0] == next)
      {
        queues[i].items++;
        queues[i].length--;
      }

  return next;
}

/* Returns the names of the queues' heads, each once: the engines that wait for each other. */
static char *
list_heads (const Queue *queues, guint n_queues)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < n_queues; i++)
    {
      const CoheriqEngineRecord *head = queues[i].length > 0 ? queues[i].items[0] : NULL;

      if (head != NULL && !g_ptr_array_find (names, head->name, NULL))
        g_ptr_array_add (names, head->name);
    }
  g_ptr_array_add (names, NULL);

  return g_strjoinv (", ", (GStrv) names->pdata);
}

void
coheriq_c3_refuse_repeat (const char *engine, const char *base, GError **error)
{
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
               _ ("Engine “%s” lists the base “%s” twice"), engine, base);
}

/* @stuck lists the engines that wait for each other. */
void
coheriq_c3_refuse_order (const char *engine, const char *stuck, GError **error)
{
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
               _ ("The bases of engine “%s” have no consistent order: none of %s can come next. "
                  "List each engine before its own bases"),
               engine, stuck);
}

static gboolean
check_distinct (const CoheriqEngineRecord *engine, GPtrArray *bases, GError **error)
{
  for (guint i = 0; i < bases->len; i++)
    {
      const CoheriqEngineRecord *base = bases->pdata[i];
      guint first;

      if (g_ptr_array_find (bases, base, &first) && first != i)
        {
          coheriq_c3_refuse_repeat (engine->name, base->name, error);
          return FALSE;
        }
    }

  return TRUE;
}

/* Returns the lineage of @engine, given its @bases; it starts with @engine and ends with the
 * reference. */
GPtrArray *
coheriq_c3_linearize (const CoheriqEngineRecord *engine, GPtrArray *bases, GError **error)
{
  g_autoptr (GPtrArray) lineage = g_ptr_array_new ();
  g_autofree Queue *queues = g_new (Queue, bases->len + 2);
  const GPtrArray *reference = engine->domain->reference->lineage;
  g_autofree char *stuck = NULL;
  guint n_queues = 0;

  if (!check_distinct (engine, bases, error))
    return NULL;

  for (guint i = 0; i < bases->len; i++)
    {
      const CoheriqEngineRecord *base = bases->pdata[i];

      queues[n_queues++] = (Queue){ base->lineage->pdata, base->lineage->len };
    }
  queues[n_queues++] = (Queue){ bases->pdata, bases->len };
  queues[n_queues++] = (Queue){ reference->pdata, reference->len };

  for (gpointer next = (gpointer) engine; next != NULL; next = take_next (queues, n_queues))
    {
      if (lineage->len == COHERIQ_MAX_LINEAGE)
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                       _ ("The lineage of engine “%s” is longer than the limit of %d"),
                       engine->name, COHERIQ_MAX_LINEAGE);
          return NULL;
        }

      g_ptr_array_add (lineage, next);
    }

  stuck = list_heads (queues, n_queues);
  if (*stuck != '\0')
    {
      coheriq_c3_refuse_order (engine->name, stuck, error);
      return NULL;
    }

  return g_steal_pointer (&lineage);
}
