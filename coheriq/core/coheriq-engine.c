/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-circuit-private.h"
#include "coheriq-engine-private.h"
#include "coheriq-error.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqEngine:
 *
 * One entry of a lineage: an engine, or a domain's reference.
 *
 * Coheriq makes the instances, one for each engine of the lineage, and calls each engine's code on
 * that engine's own instance. An engine therefore never chains up to its parent class to reach a
 * base: it calls [method@Engine.get_next] for the next implementation, and [method@Engine.get_base]
 * for a base's state.
 *
 * The instances of an active lineage live as long as the process.
 *
 * Since: 1.0
 */

/**
 * CoheriqEngineClass::check:
 * @self: an engine
 * @error: return location for the reason
 *
 * Tells whether the engine can run here. The checks of a lineage run in its order, before any
 * engine is activated, and also when the lineage is only inspected. A check may set properties of
 * later entries.
 *
 * Returns: whether it can run
 */

/**
 * CoheriqEngineClass::activate:
 * @self: an engine
 * @error: return location for an error
 *
 * Takes the engine's resources. A lineage is activated from the reference up, so the engine's bases
 * are ready. One that fails must leave nothing behind.
 *
 * Returns: whether it is ready
 */

/**
 * CoheriqEngineClass::deactivate:
 * @self: an engine
 *
 * Gives back what [vfunc@Engine.activate] took, because an engine earlier in the lineage failed to
 * activate. An engine that became active is never deactivated, not even at exit.
 */

/**
 * CoheriqEngineClass::find_circuits:
 * @self: an engine
 * @circuits: where to append a [class@Circuit] for each, the default one first
 * @error: return location for the reason that there are none
 *
 * Lists the hardware that the engine can run on. It may be called before [vfunc@Engine.check]. An
 * engine that runs on the host alone needs none.
 *
 * Returns: whether the search worked
 */

typedef struct
{
  const CoheriqEngineRecord *record;
  CoheriqEngine *next;
  char *circuit;
  gboolean is_activating;

  /* For each slot of the class structure, the first implementation at or after this entry. */
  const CoheriqImplementation **table;
  CoheriqImplementation *own;
  const CoheriqWatchedEntry *watched;
} CoheriqEnginePrivate;

enum
{
  PROP_CIRCUIT = 1
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (CoheriqEngine, coheriq_engine, G_TYPE_OBJECT)

static inline CoheriqEnginePrivate *
private_of (CoheriqEngine *self)
{
  return coheriq_engine_get_instance_private (self);
}

static inline gboolean
is_lineage_entry (CoheriqEngine *self)
{
  return COHERIQ_IS_ENGINE (self) && private_of (self)->record != NULL;
}

/* An engine that lists no circuits uses those of its nearest ancestor that does. */
static CoheriqEngine *
get_circuit_provider (CoheriqEngine *self)
{
  const CoheriqEngineRecord *record = private_of (self)->record;

  for (guint i = 0; record != NULL && i < record->lineage->len; i++)
    {
      const CoheriqEngineRecord *ancestor = record->lineage->pdata[i];

      if (coheriq_engine_record_get_own_slot (
              ancestor, G_STRUCT_OFFSET (CoheriqEngineClass, find_circuits)) != NULL)
        return coheriq_engine_get_base (self, ancestor->type);
    }

  return NULL;
}

static char **
get_circuit_field (CoheriqEngine *self)
{
  CoheriqEngine *provider = get_circuit_provider (self);

  return &private_of (provider != NULL ? provider : self)->circuit;
}

static void
coheriq_engine_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_CIRCUIT)
    g_value_set_string (value, *get_circuit_field (COHERIQ_ENGINE (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
coheriq_engine_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_CIRCUIT)
    {
      char **field = get_circuit_field (COHERIQ_ENGINE (object));

      g_free (*field);
      *field = g_value_dup_string (value);
    }
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
coheriq_engine_finalize (GObject *object)
{
  CoheriqEnginePrivate *priv = private_of (COHERIQ_ENGINE (object));

  g_free (priv->circuit);
  g_free (priv->table);
  g_free (priv->own);
  g_clear_object (&priv->next);

  G_OBJECT_CLASS (coheriq_engine_parent_class)->finalize (object);
}

static void
coheriq_engine_class_init (CoheriqEngineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = coheriq_engine_get_property;
  object_class->set_property = coheriq_engine_set_property;
  object_class->finalize = coheriq_engine_finalize;

  /**
   * CoheriqEngine:circuit:
   *
   * The index, or a part of the name, of the circuit to run on; %NULL for the default one. An
   * engine shares it with the base whose circuits it inherits. It has no effect after activation.
   */
  g_object_class_install_property (
      object_class, PROP_CIRCUIT,
      g_param_spec_string ("circuit", NULL, NULL, NULL,
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
coheriq_engine_init (CoheriqEngine *self)
{
}

static void
build_table (CoheriqEngine *self)
{
  CoheriqEnginePrivate *priv = private_of (self);
  const CoheriqDomainRecord *domain = priv->record->domain;
  CoheriqImplementation *own;
  GTypeQuery query;

  g_type_query (domain->type, &query);
  priv->table = priv->next != NULL ? g_memdup2 (private_of (priv->next)->table, query.class_size)
                                   : g_malloc0 (query.class_size);
  priv->own = own = g_new0 (CoheriqImplementation, domain->candidates->len);

  for (guint i = 0; i < domain->candidates->len; i++)
    {
      const CoheriqCandidate *candidate = domain->candidates->pdata[i];
      gsize word = candidate->class_offset / sizeof (gpointer);

      if (candidate->class_offset == 0 ||
          !coheriq_engine_record_overrides (priv->record, candidate))
        continue;

      own->function =
          G_STRUCT_MEMBER (GCallback, G_OBJECT_GET_CLASS (self), candidate->class_offset);
      own->engine = self;
      own->next = priv->table[word];
      priv->table[word] = own++;
    }
}

/* Makes the lineage entry for @record that comes just before @next, which it takes over. */
CoheriqEngine *
coheriq_engine_new (const CoheriqEngineRecord *record, CoheriqEngine *next)
{
  CoheriqEngine *self = g_object_new (record->type, NULL);

  private_of (self)->record = record;
  private_of (self)->next = next;
  build_table (self);

  return self;
}

const CoheriqEngineRecord *
coheriq_engine_get_record (CoheriqEngine *self)
{
  return private_of (self)->record;
}

/* Returns NULL unless the lineage is active and has a watcher. */
const CoheriqWatchedEntry *
coheriq_engine_get_watched (CoheriqEngine *self)
{
  return __atomic_load_n (&private_of (self)->watched, __ATOMIC_ACQUIRE);
}

void
coheriq_engine_set_watched (CoheriqEngine *self, const CoheriqWatchedEntry *watched)
{
  __atomic_store_n (&private_of (self)->watched, watched, __ATOMIC_RELEASE);
}

/* Changes what an invoker runs when it is called on @self. */
void
coheriq_engine_set_implementation (CoheriqEngine *self,
                                   gsize class_offset,
                                   const CoheriqImplementation *implementation)
{
  private_of (self)->table[class_offset / sizeof (gpointer)] = implementation;
}

/* Makes the domain's public functions run what its invokers run on @head. */
void
coheriq_engine_publish (CoheriqEngine *head)
{
  const GPtrArray *candidates = private_of (head)->record->domain->candidates;

  for (guint i = 0; i < candidates->len; i++)
    {
      const CoheriqCandidate *candidate = candidates->pdata[i];
      const CoheriqImplementation *winner;

      if (candidate->current == NULL)
        continue;

      winner = coheriq_engine_get_implementation (head, candidate->class_offset);
      __atomic_store_n (&candidate->current->engine, winner->engine, __ATOMIC_RELAXED);
      __atomic_store_n (&candidate->current->function, winner->function, __ATOMIC_RELEASE);
    }
}

gboolean
coheriq_engine_has_chosen_circuit (CoheriqEngine *self)
{
  return private_of (self)->circuit != NULL;
}

void
coheriq_engine_set_activating (CoheriqEngine *self, gboolean is_activating)
{
  private_of (self)->is_activating = is_activating;
}

/**
 * coheriq_engine_is_activating:
 * @self: an engine
 *
 * Tells [vfunc@Engine.check] whether its lineage is being activated, or only inspected. A check
 * that must do something lasting to configure later entries, such as joining other processes, does
 * it only in the first case.
 *
 * Returns: whether the lineage is being activated
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_is_activating (CoheriqEngine *self)
{
  g_return_val_if_fail (is_lineage_entry (self), FALSE);

  return private_of (self)->is_activating;
}

static GQuark
declared_overrides_quark (void)
{
  return g_quark_from_static_string ("coheriq-declared-overrides");
}

/**
 * coheriq_engine_class_override:
 * @klass: an engine's class, during its initialization
 * @candidate: a candidate's name
 *
 * Declares that the engine overrides @candidate. That is needed only where the engine's slot
 * holds the same pointer as its parent's, since any other slot counts as an override.
 *
 * Since: 1.0
 */
void
coheriq_engine_class_override (CoheriqEngineClass *klass, const char *candidate)
{
  GPtrArray *names;

  g_return_if_fail (COHERIQ_IS_ENGINE_CLASS (klass));
  g_return_if_fail (candidate != NULL);

  names = g_type_get_qdata (G_TYPE_FROM_CLASS (klass), declared_overrides_quark ());
  if (names == NULL)
    {
      names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      g_type_set_qdata (G_TYPE_FROM_CLASS (klass), declared_overrides_quark (), names);
    }

  g_ptr_array_add (names, g_strdup (candidate));
}

const char *const *
coheriq_engine_type_get_declared_overrides (GType type)
{
  GPtrArray *names = g_type_get_qdata (type, declared_overrides_quark ());

  return names != NULL ? (const char *const *) names->pdata : NULL;
}

/**
 * coheriq_engine_get_name:
 * @self: an engine
 *
 * Gets the engine's name, which is [const@REFERENCE] for the reference.
 *
 * Returns: the name
 *
 * Since: 1.0
 */
const char *
coheriq_engine_get_name (CoheriqEngine *self)
{
  g_return_val_if_fail (is_lineage_entry (self), NULL);

  return private_of (self)->record->name;
}

/**
 * coheriq_engine_get_info:
 * @self: an engine
 *
 * Gets the engine's description, which says where it came from.
 *
 * Returns: (transfer none): the description
 *
 * Since: 1.0
 */
CoheriqEngineInfo *
coheriq_engine_get_info (CoheriqEngine *self)
{
  g_return_val_if_fail (is_lineage_entry (self), NULL);

  return private_of (self)->record->info;
}

/**
 * coheriq_engine_get_lineage:
 * @self: an engine
 *
 * Gets the entries of the lineage from @self on. The last one is the reference.
 *
 * Returns: (transfer container) (element-type CoheriqEngine): the entries
 *
 * Since: 1.0
 */
GList *
coheriq_engine_get_lineage (CoheriqEngine *self)
{
  GList *entries = NULL;

  g_return_val_if_fail (is_lineage_entry (self), NULL);

  for (; self != NULL; self = private_of (self)->next)
    entries = g_list_prepend (entries, self);

  return g_list_reverse (entries);
}

/**
 * coheriq_engine_get_next:
 * @self: an engine
 * @defining_type: the type whose code is asking
 *
 * Gets the entry after @defining_type in the lineage, as Python's `super()` would. A candidate's
 * invoker, called on it, runs the next implementation of that candidate.
 *
 * Returns: (transfer none) (nullable): the entry, or %NULL after the reference
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_engine_get_next (CoheriqEngine *self, GType defining_type)
{
  if (G_UNLIKELY (G_OBJECT_TYPE (self) != defining_type))
    self = coheriq_engine_get_base (self, defining_type);

  g_return_val_if_fail (self != NULL, NULL);

  return private_of (self)->next;
}

/**
 * coheriq_engine_get_base:
 * @self: an engine
 * @type: an engine's type, or an interface
 *
 * Finds, from @self on, the entry that holds the state of @type: the first one that is a @type
 * other than by inheriting from another engine. Every engine of a diamond gets the same one.
 *
 * Returns: (transfer none) (nullable): the entry, or %NULL if the lineage has none
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_engine_get_base (CoheriqEngine *self, GType type)
{
  g_return_val_if_fail (is_lineage_entry (self), NULL);

  for (; self != NULL; self = private_of (self)->next)
    {
      const CoheriqEngineRecord *record = private_of (self)->record;

      if (g_type_is_a (record->type, type) &&
          (record->parent == NULL || !g_type_is_a (record->parent->type, type)))
        break;
    }

  return self;
}

/**
 * coheriq_engine_get_base_by_name:
 * @self: an engine
 * @name: an engine's name
 *
 * Finds the entry called @name, from @self on.
 *
 * Returns: (transfer none) (nullable): the entry, or %NULL if the lineage has none
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_engine_get_base_by_name (CoheriqEngine *self, const char *name)
{
  g_return_val_if_fail (is_lineage_entry (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  while (self != NULL && !g_str_equal (private_of (self)->record->name, name))
    self = private_of (self)->next;

  return self;
}

/**
 * coheriq_engine_get_owner:
 * @self: an engine
 * @candidate: a candidate's name
 *
 * Finds the first entry, from @self on, that itself overrides @candidate; failing that, the
 * reference.
 *
 * Returns: (transfer none) (nullable): the entry, or %NULL if the domain has no such candidate
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_engine_get_owner (CoheriqEngine *self, const char *candidate)
{
  const CoheriqCandidate *found;

  g_return_val_if_fail (is_lineage_entry (self), NULL);
  g_return_val_if_fail (candidate != NULL, NULL);

  found = g_hash_table_lookup (private_of (self)->record->domain->candidates_by_name, candidate);
  if (found == NULL)
    return NULL;

  while (!coheriq_engine_record_overrides (private_of (self)->record, found))
    self = private_of (self)->next;

  return self;
}

/* Gets the first implementation, from @self on, of the typed candidate whose slot is at
 * @class_offset. Invokers call it, so it makes no check that costs anything. */
const CoheriqImplementation *
coheriq_engine_get_implementation (CoheriqEngine *self, gsize class_offset)
{
  const CoheriqImplementation **table = private_of (self)->table;

  if (G_UNLIKELY (table == NULL))
    g_error ("This %s is in no lineage. Engines are made by enabling them, not by g_object_new ()",
             G_OBJECT_TYPE_NAME (self));

  return table[class_offset / sizeof (gpointer)];
}

/**
 * coheriq_engine_list_circuits:
 * @self: an engine
 * @error: return location for the reason that there are none
 *
 * Lists the circuits that the engine can run on, the default one first: its own, those of its
 * nearest base that has any, or else the host.
 *
 * Returns: (transfer full): a list of at least one [class@Circuit]
 *
 * Since: 1.0
 */
GListModel *
coheriq_engine_list_circuits (CoheriqEngine *self, GError **error)
{
  g_autoptr (GListStore) circuits = g_list_store_new (COHERIQ_TYPE_CIRCUIT);
  g_autoptr (GError) cause = NULL;
  CoheriqEngine *provider;

  g_return_val_if_fail (is_lineage_entry (self), NULL);

  provider = get_circuit_provider (self);
  if (provider == NULL)
    {
      g_autoptr (CoheriqCircuit) host =
          coheriq_circuit_new (0, "cpu", COHERIQ_CIRCUIT_KIND_HOST, NULL);

      g_list_store_append (circuits, host);
    }
  else if (!COHERIQ_ENGINE_GET_CLASS (provider)->find_circuits (provider, circuits, &cause) ||
           g_list_model_get_n_items (G_LIST_MODEL (circuits)) == 0)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                           cause != NULL ? cause->message : _ ("It finds no hardware to run on"));
      return NULL;
    }

  return G_LIST_MODEL (g_steal_pointer (&circuits));
}

/**
 * coheriq_engine_select_circuit:
 * @self: an engine
 * @error: return location for an error
 *
 * Gets the circuit that [property@Engine:circuit] names.
 *
 * Returns: (transfer full): the circuit
 *
 * Since: 1.0
 */
CoheriqCircuit *
coheriq_engine_select_circuit (CoheriqEngine *self, GError **error)
{
  g_autoptr (GListModel) circuits = coheriq_engine_list_circuits (self, error);

  return circuits != NULL ? coheriq_circuit_pick (circuits, *get_circuit_field (self), error)
                          : NULL;
}
