/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The hand-on of calls that an engine does not answer, its records, and the walk's watched form. */

#include "config.h"

#include "coheriq-kernels-error.h"
#include "coheriq-kernels-walk-private.h"

#include <glib/gi18n-lib.h>

/* An engine's reasons past this many, for one candidate, count as one. */
#define MAX_REASONS 16

/* Causes form a list that only grows, so that no lock is needed, in a forked child least of all. */
typedef struct _Cause
{
  struct _Cause *next;
  const char *engine;
  const char *candidate;
  guint reason;
  guint64 count;
} Cause;

static Cause *causes;
static _Thread_local CoheriqEngine *last_engine;

#define OFFSET_OF(name) G_STRUCT_OFFSET (CoheriqKernelsDomainClass, name)
#define NAME(type, name, params, args) #name,

static guint
index_of (gsize class_offset)
{
  return (guint) ((class_offset - OFFSET_OF (create_array)) / sizeof (GCallback));
}

const char *
coheriq_kernels_get_candidate_name (gsize class_offset)
{
  static const char *const names[] = { COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES,
                                                                   NAME, CoheriqKernelsDomain) };

  /* The class candidate goes by its class's name. */
  return class_offset == OFFSET_OF (create_array) ? "Array" : names[index_of (class_offset)];
}

CoheriqKernelsWalk
coheriq_kernels_walk_begin (CoheriqKernelsDomain *self, gsize class_offset)
{
  const CoheriqImplementation *first =
      coheriq_engine_get_implementation ((CoheriqEngine *) self, class_offset);

  last_engine = first->engine;

  return (CoheriqKernelsWalk){ .current = first, .class_offset = class_offset };
}

/* Messages that differ only in their numbers, such as a length, give one reason. */
static guint
hash_reason (const GError *error)
{
  guint hash = (guint) error->code;

  for (const char *c = error->message; *c != '\0'; c++)
    if (!g_ascii_isdigit (*c))
      hash = hash * 33 + (guchar) *c;

  return hash;
}

static Cause *
find_cause (Cause *list, const Cause *wanted)
{
  guint n_reasons = 0;

  for (; list != NULL; list = list->next)
    if (list->engine == wanted->engine && list->candidate == wanted->candidate &&
        (list->reason == wanted->reason || ++n_reasons == MAX_REASONS))
      break;

  return list;
}

/* Counts a hand-on, and tells whether its cause is new. */
static gboolean
count (const char *engine, const char *candidate, const GError *error)
{
  const Cause wanted = { NULL, engine, candidate, hash_reason (error), 1 };
  Cause *head = __atomic_load_n (&causes, __ATOMIC_ACQUIRE);
  Cause *known;

  while ((known = find_cause (head, &wanted)) == NULL)
    {
      Cause *added = g_memdup2 (&wanted, sizeof wanted);

      added->next = head;
      if (__atomic_compare_exchange_n (&causes, &head, added, FALSE, __ATOMIC_RELEASE,
                                       __ATOMIC_ACQUIRE))
        return TRUE;
      g_free (added);
    }

  __atomic_fetch_add (&known->count, 1, __ATOMIC_RELAXED);
  return FALSE;
}

static gboolean
hands_on (const GError *error)
{
  return error->domain == COHERIQ_KERNELS_ERROR &&
         (error->code == COHERIQ_KERNELS_ERROR_UNSUPPORTED ||
          error->code == COHERIQ_KERNELS_ERROR_UNAVAILABLE ||
          error->code == COHERIQ_KERNELS_ERROR_FAILED);
}

/* Deals with the failure of the current implementation. Returns TRUE to try the next one. */
gboolean
coheriq_kernels_walk_hand_on (CoheriqKernelsWalk *walk, GError **error)
{
  g_autoptr (GError) cause = g_steal_pointer (&walk->error);
  const char *engine = coheriq_engine_get_name (walk->current->engine);
  const char *candidate = coheriq_kernels_get_candidate_name (walk->class_offset);
  const CoheriqImplementation *next = walk->current->next;
  g_autoptr (GError) refusal = NULL;
  gboolean is_new;

  /* A binding may fail without an error, and we cannot tell what it wrote before that. */
  if (cause == NULL)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED,
                   _ ("Engine “%s” failed in %s, and gave no reason"), engine, candidate);
      return FALSE;
    }

  /* A watching function has walked the rest of the lineage already. */
  if (!hands_on (cause) || next == NULL ||
      walk->current->function ==
          coheriq_kernels_slot_details[index_of (walk->class_offset)].watched)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  is_new = count (engine, candidate, cause);

  if (!coheriq_engine_decline (walk->current->engine, candidate, cause->message, &refusal))
    {
      g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_STRICT,
                           refusal->message);
      return FALSE;
    }

  if (is_new)
    g_message (_ ("Engine “%s” hands %s on to “%s”: %s"), engine, candidate,
               coheriq_engine_get_name (next->engine), cause->message);

  walk->current = next;
  last_engine = next->engine;
  return TRUE;
}

static CoheriqKernelsWalk
begin_watched (CoheriqCall *call, gsize class_offset)
{
  const CoheriqImplementation *found = coheriq_call_get_implementation (call);

  last_engine = found->engine;

  return (CoheriqKernelsWalk){ .current = found, .class_offset = class_offset };
}

/* In a watched lineage the walk finds one of these in place of any implementation. It runs the
 * real one as a watched call, and hands on by calling itself, so that the calls nest. */
#define WATCHED(TypeName, prefix, type, name, ...)                                                \
  static gboolean watched_##name (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__))              \
  {                                                                                               \
    gconstpointer arguments[] = { _COHERIQ_EACH (_COHERIQ_ADDRESS, __VA_ARGS__) };                \
    CoheriqCall *call =                                                                           \
        coheriq_call_begin ((CoheriqEngine *) self, index_of (OFFSET_OF (name)), arguments);      \
    CoheriqKernelsWalk walk = begin_watched (call, OFFSET_OF (name));                             \
    CoheriqEngine *engine = walk.current->engine;                                                 \
    GError **callers_error = error;                                                               \
    gboolean done;                                                                                \
                                                                                                  \
    error = &walk.error;                                                                          \
    done = _COHERIQ_RUN (walk.current->function, engine, TypeName, type, __VA_ARGS__);            \
    error = callers_error;                                                                        \
                                                                                                  \
    if (!done && coheriq_kernels_walk_hand_on (&walk, error))                                     \
      done =                                                                                      \
          _COHERIQ_RUN (watched_##name, coheriq_engine_get_next (engine, G_OBJECT_TYPE (engine)), \
                        TypeName, type, __VA_ARGS__);                                             \
                                                                                                  \
    coheriq_call_end (call, !done);                                                               \
    return done;                                                                                  \
  }

#define DETAILS(TypeName, prefix, type, name, ...)                             \
  { _COHERIQ_SIGNATURE (type, name, __VA_ARGS__), G_CALLBACK (watched_##name), \
    OFFSET_OF (name) == OFFSET_OF (create_array) },

COHERIQ_KERNELS_ALL_CANDIDATES (_COHERIQ_ROW, (WATCHED, CoheriqKernelsDomain, ~))

const CoheriqSlotDetails coheriq_kernels_slot_details[] = { COHERIQ_KERNELS_ALL_CANDIDATES (
    _COHERIQ_ROW, (DETAILS, CoheriqKernelsDomain, ~)) };

/**
 * coheriq_kernels_count_hand_ons:
 * @engine: (nullable): count those of this engine alone
 * @candidate: (nullable): count those of this candidate alone
 *
 * Counts the calls that engines have handed on in this process, or would have but for
 * `COHERIQ_STRICT`.
 *
 * Returns: the count
 *
 * Since: 1.0
 */
guint64
coheriq_kernels_count_hand_ons (const char *engine, const char *candidate)
{
  guint64 total = 0;

  for (Cause *cause = __atomic_load_n (&causes, __ATOMIC_ACQUIRE); cause != NULL;
       cause = cause->next)
    if ((engine == NULL || g_str_equal (engine, cause->engine)) &&
        (candidate == NULL || g_str_equal (candidate, cause->candidate)))
      total += __atomic_load_n (&cause->count, __ATOMIC_RELAXED);

  return total;
}

/**
 * coheriq_kernels_get_last_engine:
 *
 * Gets the engine that answered this thread's latest call. Where a layer passed the call down, it
 * is the engine at the bottom.
 *
 * Returns: (transfer none) (nullable): that entry of the lineage, or %NULL before any call
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_kernels_get_last_engine (void)
{
  return last_engine;
}
