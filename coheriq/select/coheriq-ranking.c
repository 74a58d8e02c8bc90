/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which one engine is best: by the geometric mean of its times, one for each class. */

#include "config.h"

#include "coheriq-ranking-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-names-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* MYLIB_ENGINE goes with MYLIB_WORKLOAD. */
static char *
get_variable (CoheriqPassport *self)
{
  const char *variable = self->variable;

  return variable != NULL
             ? g_strdup_printf ("%.*sWORKLOAD", (int) (strlen (variable) - strlen ("ENGINE")),
                                variable)
             : NULL;
}

/**
 * coheriq_passport_list_judged_classes:
 * @self: a passport
 *
 * Lists the classes by which [const@AUTO] judges: those that the user names in the domain's
 * variable
 * `<prefix>_WORKLOAD`, with commas between them, or else all that were timed.
 *
 * Returns: (transfer full): their names
 *
 * Since: 1.0
 */
GStrv
coheriq_passport_list_judged_classes (CoheriqPassport *self)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autofree char *variable = NULL;
  g_auto (GStrv) named = NULL;
  gboolean has_any = FALSE;
  const char *text;

  g_return_val_if_fail (COHERIQ_IS_PASSPORT (self), NULL);

  variable = get_variable (self);
  text = variable != NULL ? coheriq_getenv (variable) : NULL;
  named = g_strsplit (text != NULL ? text : "", ",", -1);

  for (GStrv name = named; *name != NULL; name++)
    if (*g_strstrip (*name) != '\0')
      {
        g_strv_builder_add (names, *name);
        has_any = TRUE;
      }

  for (guint i = 0; !has_any && i < self->classes->len; i++)
    g_strv_builder_add (names, self->classes->pdata[i]);

  return g_strv_builder_end (names);
}

/* Fails unless @name is in the set of @known classes. @variable is where it came from, or NULL. */
gboolean
coheriq_check_class (
    const char *domain, GPtrArray *known, const char *name, const char *variable, GError **error)
{
  g_autoptr (GPtrArray) names = NULL;
  g_autofree char *shown = NULL;
  g_autofree char *offer = NULL;
  g_autofree char *from = NULL;

  if (coheriq_set_has (known, name))
    return TRUE;

  names = g_ptr_array_copy (known, NULL, NULL);
  g_ptr_array_add (names, NULL);
  shown = coheriq_name_for_display (name);
  offer = coheriq_names_offer ((const char *const *) names->pdata, shown);
  from = variable != NULL ? g_strdup_printf (_ (" (from %s)"), variable) : g_strdup ("");

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("No class “%s” in domain “%s”%s. Classes: %s"), shown, domain, from, offer);
  return FALSE;
}

static double
get_time (const CoheriqTarget *target, const CoheriqMeasurement *model)
{
  for (guint i = 0; i < target->rows->len; i++)
    {
      const CoheriqMeasurement *row = target->rows->pdata[i];

      if (row->class_name == model->class_name && row->size == model->size)
        return row->ms;
    }

  return 0;
}

/* Returns the reference's row at the largest typical size at which all the others have a time. */
static const CoheriqMeasurement *
find_judged_row (CoheriqPassport *self, const char *class_name)
{
  const GPtrArray *rows = ((const CoheriqTarget *) self->targets->pdata[0])->rows;
  const CoheriqMeasurement *found = NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      const CoheriqMeasurement *row = rows->pdata[i];
      gboolean is_common = row->is_judged;

      if (!g_str_equal (row->class_name, class_name))
        continue;

      for (guint j = 1; j < self->targets->len && is_common; j++)
        {
          const CoheriqTarget *other = self->targets->pdata[j];

          is_common = !coheriq_target_may_win (other) || get_time (other, row) > 0 ||
                      (other->entry->classes->len > 0 &&
                       !coheriq_set_has (other->entry->classes, class_name));
        }

      if (found == NULL || (is_common && row->size > found->size))
        found = row;
    }

  return found;
}

static CoheriqMeasurement *
make_place (const CoheriqTarget *target, const GPtrArray *judged, gboolean needs_all_classes)
{
  const CoheriqMeasurement *summary = target->summary;
  CoheriqMeasurement *place = coheriq_measurement_new (summary);
  double logs = 0;

  for (guint i = 0; i < judged->len; i++)
    logs += log (get_time (target, judged->pdata[i]));

  place->ms = judged->len > 0 ? exp (logs / judged->len) : 0;
  place->status = summary->status;
  if (judged->len == 1)
    {
      place->class_name = ((const CoheriqMeasurement *) judged->pdata[0])->class_name;
      place->size = ((const CoheriqMeasurement *) judged->pdata[0])->size;
    }
  place->reason = coheriq_measurement_explain (summary);

  if (place->reason == NULL)
    place->reason = g_strdup (target->exclusion);
  if (place->reason == NULL && needs_all_classes && target->entry->classes->len > 0)
    place->reason = g_strdup (_ ("It has been checked in some classes only"));
  if (place->reason == NULL && place->ms == 0 && judged->len > 0)
    place->reason = g_strdup (_ ("It has no time in one of the classes"));

  return place;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const CoheriqMeasurement *first = *(CoheriqMeasurement *const *) a;
  const CoheriqMeasurement *second = *(CoheriqMeasurement *const *) b;
  double first_ms = first->ms > 0 ? first->ms : INFINITY;
  double second_ms = second->ms > 0 ? second->ms : INFINITY;

  if ((first->reason != NULL) != (second->reason != NULL))
    return first->reason != NULL ? 1 : -1;

  return (first_ms > second_ms) - (first_ms < second_ms);
}

/* Among those that tie with the fastest, the reference comes first, then the host's engines, and a
 * single engine before the hybrid. */
static int
get_precedence (CoheriqPassport *self, const CoheriqMeasurement *place)
{
  return (g_str_equal (place->engine, COHERIQ_REFERENCE) ? 4 : 0) + (place->is_host ? 2 : 0) +
         (place->engine != self->hybrid ? 1 : 0);
}

static void
settle_tie (CoheriqPassport *self, GPtrArray *places)
{
  double limit = ((const CoheriqMeasurement *) places->pdata[0])->ms * COHERIQ_TIE;
  guint winner = 0;

  for (guint i = 1; i < places->len; i++)
    {
      const CoheriqMeasurement *best = places->pdata[winner];
      const CoheriqMeasurement *place = places->pdata[i];

      if (place->reason == NULL && place->ms <= limit &&
          get_precedence (self, place) > get_precedence (self, best))
        winner = i;
    }

  g_ptr_array_insert (places, 0, g_ptr_array_steal_index (places, winner));
}

/* Returns a place for each target, the choice first. The @n_classes must be known ones. */
static GPtrArray *
rank (CoheriqPassport *self,
      const char *const *classes,
      guint n_classes,
      gboolean needs_all_classes)
{
  GPtrArray *places = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) judged = g_ptr_array_new ();

  for (guint i = 0; i < n_classes; i++)
    g_ptr_array_add (judged, (gpointer) find_judged_row (self, classes[i]));

  for (guint i = 0; i < self->targets->len; i++)
    g_ptr_array_add (places, make_place (self->targets->pdata[i], judged, needs_all_classes));

  g_ptr_array_sort (places, compare_places);
  if (places->len > 0)
    settle_tie (self, places);

  return places;
}

static guint
count_shared (GPtrArray *set, const GPtrArray *names)
{
  guint n = 0;

  for (guint i = 0; i < names->len; i++)
    n += coheriq_set_has (set, names->pdata[i]) ? 1 : 0;

  return n;
}

static const CoheriqEntry *
find_entry (CoheriqPassport *self, const char *engine)
{
  guint i = 0;

  while (((const CoheriqEntry *) self->entries->pdata[i])->name != engine)
    i++;

  return self->entries->pdata[i];
}

/* Tells whether one is a base of the other, or both override a candidate that they do not inherit
 * from a common base. */
static gboolean
clash (CoheriqPassport *self, const CoheriqEntry *a, const CoheriqEntry *b)
{
  g_autoptr (GPtrArray) inherited = g_ptr_array_new ();

  for (guint i = 0; i < self->entries->len; i++)
    {
      const CoheriqEntry *base = self->entries->pdata[i];

      if (!coheriq_set_has (a->lineage, base->name) || !coheriq_set_has (b->lineage, base->name))
        continue;
      if (base == a || base == b)
        return TRUE;
      coheriq_set_add_all (inherited, base->overrides);
    }

  return count_shared (a->overrides, b->overrides) > inherited->len;
}

/* Returns the request that joins the winners of the classes, or NULL if it would be nothing new.
 * The best of them overall comes first. One is left out if it clashes with a better one, or if it
 * overrides a container, since the others' functions would then get data that they do not expect.
 */
const char *
coheriq_ranking_find_hybrid (CoheriqPassport *passport)
{
  const char *const *classes = (const char *const *) passport->classes->pdata;
  g_autoptr (GPtrArray) overall = rank (passport, classes, passport->classes->len, TRUE);
  g_autoptr (GPtrArray) winners = g_ptr_array_new ();
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  g_autoptr (GString) request = g_string_new (NULL);

  for (guint i = 0; i < passport->classes->len; i++)
    {
      g_autoptr (GPtrArray) places = rank (passport, classes + i, 1, TRUE);

      coheriq_set_add (winners, ((const CoheriqMeasurement *) places->pdata[0])->request);
    }

  for (guint i = 0; i < overall->len; i++)
    {
      const CoheriqMeasurement *place = overall->pdata[i];
      const CoheriqEntry *entry = find_entry (passport, place->engine);
      gboolean joins = place->reason == NULL && coheriq_set_has (winners, place->request) &&
                       !entry->has_container && entry->overrides->len > 0;

      for (guint j = 0; j < parts->len && joins; j++)
        joins = !clash (passport, entry, find_entry (passport, parts->pdata[j]));
      if (!joins)
        continue;

      coheriq_set_add (parts, entry->name);
      g_string_append_printf (request, "%s%s", parts->len > 1 ? "+" : "", place->request);
    }

  /* An installed engine may join them already. */
  for (guint i = 0; i < overall->len; i++)
    {
      const CoheriqMeasurement *place = overall->pdata[i];

      if (place->reason == NULL &&
          count_shared (find_entry (passport, place->engine)->lineage, parts) == parts->len)
        return NULL;
    }

  return parts->len > 1 ? g_intern_string (request->str) : NULL;
}

/**
 * coheriq_passport_rank:
 * @self: a passport
 * @classes: (nullable) (array zero-terminated=1): the classes to judge by, or %NULL for those of
 *   [method@Passport.list_judged_classes]
 * @error: return location for an error, if a class is unknown
 *
 * Ranks each engine and circuit by the geometric mean of its times over @classes, each at its
 * typical size. Within 5% of the fastest, the reference wins, failing that the host, and
 * failing that a single engine before the hybrid of the classes' winners.
 *
 * The first item is the choice. Those that cannot be chosen come last, and have a
 * [property@Measurement:reason].
 *
 * Returns: (transfer full): a list of [class@Measurement], empty if the passport has no rows
 *
 * Since: 1.0
 */
GListModel *
coheriq_passport_rank (CoheriqPassport *self, const char *const *classes, GError **error)
{
  g_autoptr (GPtrArray) places = NULL;
  g_autofree char *variable = NULL;
  g_auto (GStrv) usual = NULL;
  guint n = 0;
  GListStore *list;

  g_return_val_if_fail (COHERIQ_IS_PASSPORT (self), NULL);

  if (classes == NULL || classes[0] == NULL)
    {
      usual = coheriq_passport_list_judged_classes (self);
      classes = (const char *const *) usual;
      variable = get_variable (self);
    }

  for (; classes[n] != NULL && self->classes->len > 0; n++)
    if (!coheriq_check_class (self->domain, self->classes, classes[n], variable, error))
      return NULL;

  places = rank (self, classes, n, usual != NULL);
  list = g_list_store_new (COHERIQ_TYPE_MEASUREMENT);
  g_list_store_splice (list, 0, 0, places->pdata, places->len);

  return G_LIST_MODEL (list);
}

/**
 * coheriq_passport_choose:
 * @self: a passport
 * @classes: (nullable) (array zero-terminated=1): the classes to judge by, or %NULL
 * @error: return location for an error, if a class is unknown
 *
 * Gets the winner of [method@Passport.rank], or the reference if there are no rows. With no
 * @classes, that is what [const@AUTO] stands for.
 *
 * Returns: (transfer full): a name for [func@enable_engine]
 *
 * Since: 1.0
 */
char *
coheriq_passport_choose (CoheriqPassport *self, const char *const *classes, GError **error)
{
  g_autoptr (GListModel) ranking = coheriq_passport_rank (self, classes, error);
  g_autoptr (CoheriqMeasurement) first = NULL;

  if (ranking == NULL)
    return NULL;

  first = g_list_model_get_item (ranking, 0);
  return g_strdup (first != NULL && first->reason == NULL ? first->request : COHERIQ_REFERENCE);
}
