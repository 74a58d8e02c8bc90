/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Macros that make a typed domain from one list of candidates:
 *
 *   #define HELLO_CANDIDATES(X, D)                \
 *     X (D, int, add, (int, a), (int, b))         \
 *     X (D, gboolean, open, (const char *, path), (GError **, error))
 *
 * A row has the return type, the name, and up to twelve (type, name) parameters. With the prefix
 * `hello`, the row `add` gives:
 *
 *   HelloDomainClass.add       the slot, which engines override
 *   hello_add ()               the public function, which runs the active engine's implementation
 *   hello_domain_add ()        the invoker, which runs the first one at or after a lineage entry
 *   hello_domain_real_add ()   the reference: a static function that the library writes
 *
 * A row with a `GError **` reports through it that first use failed to activate an engine, and
 * returns zero. Any other row then stops the process.
 *
 * The macros work in C and in C++. With COHERIQ_VERSION_MAX_ALLOWED at 1.0 they make a domain that
 * also runs on that version, but has no signatures and cannot be watched. */

#include <coheriq/core/coheriq-call.h>
#include <coheriq/core/coheriq-domain.h>
#include <coheriq/core/coheriq-preprocessor.h>

/* clang-format off */

/**
 * COHERIQ_DECLARE_SLOTS:
 * @TypeName: the domain's type, in camel case
 * @CANDIDATES: the list of candidates
 *
 * Declares a virtual function for each candidate, inside the domain's class structure.
 */
#define COHERIQ_DECLARE_SLOTS(TypeName, CANDIDATES) \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_SLOT, TypeName, ~))

/**
 * COHERIQ_DECLARE_CANDIDATES:
 * @TypeName: the domain's type, in camel case
 * @prefix: the library's function prefix; that of the type is `prefix_domain`
 * @CANDIDATES: the list of candidates
 *
 * Declares the public function and the invoker of each candidate.
 */
#define COHERIQ_DECLARE_CANDIDATES(TypeName, prefix, CANDIDATES) \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_FUNCTION, TypeName, prefix)) \
  COHERIQ_DECLARE_INVOKERS (TypeName, prefix, CANDIDATES)

/**
 * COHERIQ_DECLARE_INVOKERS:
 * @TypeName: the domain's type, in camel case
 * @prefix: the library's function prefix
 * @CANDIDATES: the list of candidates
 *
 * Declares the invokers alone, for a domain that writes its own public functions.
 */
#define COHERIQ_DECLARE_INVOKERS(TypeName, prefix, CANDIDATES) \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_INVOKER, TypeName, prefix))

/**
 * COHERIQ_FOR_EACH_CANDIDATE:
 * @CANDIDATES: the list of candidates
 * @M: a macro that takes a return type, a name, `(self, parameters…)` and `(arguments…)`
 * @TypeName: the domain's type, in camel case
 *
 * Expands @M for each candidate, for an engine that treats them all alike. Each argument comes
 * after a comma, so `f (next COHERIQ_ARGUMENTS args)` passes a call on.
 */
#define COHERIQ_FOR_EACH_CANDIDATE(CANDIDATES, M, TypeName) \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_APPLY, TypeName, M))

/**
 * COHERIQ_ARGUMENTS:
 * @...: the arguments that `COHERIQ_FOR_EACH_CANDIDATE()` gives
 *
 * Takes the parentheses off them.
 */
#define COHERIQ_ARGUMENTS(...) __VA_ARGS__

/**
 * COHERIQ_DEFINE_DOMAIN:
 * @TypeName: the domain's type, in camel case
 * @prefix: the library's function prefix
 * @CANDIDATES: the list of candidates
 * @name: the domain's name
 * @env_prefix: the start of its `_ENGINE` variable, or %NULL to read none
 * @version: its version, or %NULL
 *
 * Defines the domain's type, public functions and invokers. The domain is materialized when its
 * type is first needed.
 */
#define COHERIQ_DEFINE_DOMAIN(TypeName, prefix, CANDIDATES, name, env_prefix, version) \
  COHERIQ_DEFINE_DOMAIN_WITH_CODE (TypeName, prefix, CANDIDATES, name, env_prefix, version, {}, {})

/**
 * COHERIQ_DEFINE_DOMAIN_WITH_CODE:
 * @TypeName: the domain's type, in camel case
 * @prefix: the library's function prefix
 * @CANDIDATES: the list of candidates
 * @name: the domain's name
 * @env_prefix: the start of its `_ENGINE` variable, or %NULL to read none
 * @version: its version, or %NULL
 * @type_code: code for the type function, as in `G_DEFINE_TYPE_WITH_CODE()`
 * @class_code: code for the class initializer, which has `klass`
 *
 * Like `COHERIQ_DEFINE_DOMAIN()`, for a reference with private data, interfaces or virtual
 * functions of [class@Engine].
 */
#define COHERIQ_DEFINE_DOMAIN_WITH_CODE(TypeName, prefix, CANDIDATES, name, env_prefix, version, \
                                        type_code, class_code)                                   \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_DISPATCH, TypeName, prefix))                               \
  _COHERIQ_DEFINE_DETAILS (TypeName, prefix, CANDIDATES)                                         \
                                                                                                 \
  static const CoheriqSlot prefix##_domain_slots_[] = {                                          \
    CANDIDATES (_COHERIQ_ROW, (_COHERIQ_SLOT_ENTRY, TypeName, prefix))                           \
  };                                                                                             \
                                                                                                 \
  static void prefix##_domain_type_init_ (GType g_define_type_id);                               \
                                                                                                 \
  G_DEFINE_TYPE_WITH_CODE (TypeName, prefix##_domain, COHERIQ_TYPE_DOMAIN,                       \
                           prefix##_domain_type_init_ (g_define_type_id))                        \
                                                                                                 \
  static void                                                                                    \
  prefix##_domain_type_init_ (GType g_define_type_id)                                            \
  {                                                                                              \
    type_code;                                                                                   \
    _COHERIQ_DEFINE (prefix, g_define_type_id, name, env_prefix, version);                       \
  }                                                                                              \
                                                                                                 \
  static void                                                                                    \
  prefix##_domain_class_init (TypeName##Class *klass)                                            \
  {                                                                                              \
    CANDIDATES (_COHERIQ_ROW, (_COHERIQ_INSTALL, TypeName, prefix))                              \
    class_code;                                                                                  \
  }                                                                                              \
                                                                                                 \
  static void                                                                                    \
  prefix##_domain_init (TypeName *self G_GNUC_UNUSED)                                            \
  {                                                                                              \
  }

#define _COHERIQ_SLOT(TypeName, prefix, type, name, ...) \
  type (*name) (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__));

#define _COHERIQ_FUNCTION(TypeName, prefix, type, name, ...) \
  COHERIQ_AVAILABLE_IN_1_0 type prefix##_##name (_COHERIQ_PARAMS (__VA_ARGS__));

#define _COHERIQ_INVOKER(TypeName, prefix, type, name, ...) \
  COHERIQ_AVAILABLE_IN_1_0 type                             \
  prefix##_domain_##name (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__));

#define _COHERIQ_APPLY(TypeName, M, type, name, ...)                   \
  M (type, name, (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__)), \
     (_COHERIQ_MORE_ARGS (__VA_ARGS__)))

#define _COHERIQ_SLOT_ENTRY(TypeName, prefix, type, name, ...) \
  { #name, G_STRUCT_OFFSET (TypeName##Class, name), &prefix##_##name##_current_ },

#define _COHERIQ_INSTALL(TypeName, prefix, type, name, ...) \
  klass->name = prefix##_domain_real_##name;

#ifdef __cplusplus

extern "C++" {
template <typename T> inline void _coheriq_find_error (T &, GError ***&) {}
inline void _coheriq_find_error (GError **&argument, GError ***&found) { found = &argument; }
template <typename T> inline T _coheriq_zero () { return T (); }
}

#define _COHERIQ_FIND_ERROR(type, name) _coheriq_find_error (name, error_argument_);
#define _COHERIQ_ZERO(type) (_coheriq_zero<type> ())

#else

#define _COHERIQ_FIND_ERROR(type, name) \
  error_argument_ = _Generic (name, GError **: &name, default: error_argument_);

/* Zero of any return type: a cast makes no structure, and a literal cannot be void. */
#define _COHERIQ_ZERO(type) \
  ((type) (__typeof__ (*_Generic ((type *) 0, void *: (int *) 0, default: (type *) 0))) { 0 })

#endif

#define _COHERIQ_RUN(function, engine, TypeName, type, ...)                 \
  ((type (*) (TypeName * _COHERIQ_MORE_PARAMS (__VA_ARGS__))) (function)) \
    ((TypeName *) (engine) _COHERIQ_MORE_ARGS (__VA_ARGS__))

/* Until the domain is settled, the published function is one that settles it and ignores its
 * instance, so the public function needs no test, and no torn pair does harm.
 * G_GNUC_EXTENSION lets a void function return a void expression in C. */
#define _COHERIQ_DISPATCH(TypeName, prefix, type, name, ...)                                    \
  static type prefix##_domain_real_##name (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__));   \
                                                                                                 \
  G_GNUC_EXTENSION __attribute__ ((cold)) static type                                            \
  prefix##_##name##_first_use_ (TypeName *self G_GNUC_UNUSED _COHERIQ_MORE_PARAMS (__VA_ARGS__)) \
  {                                                                                              \
    GError ***error_argument_ = NULL;                                                            \
                                                                                                 \
    _COHERIQ_EACH (_COHERIQ_FIND_ERROR, __VA_ARGS__)                                             \
                                                                                                 \
    if (error_argument_ == NULL)                                                                 \
      coheriq_use_domain_or_exit (_COHERIQ_DOMAIN_TYPE (prefix), #name);                         \
    else if (!coheriq_use_domain (_COHERIQ_DOMAIN_TYPE (prefix), #name, *error_argument_))       \
      return _COHERIQ_ZERO (type);                                                               \
                                                                                                 \
    return prefix##_##name (_COHERIQ_ARGS (__VA_ARGS__));                                        \
  }                                                                                              \
                                                                                                 \
  static CoheriqImplementation prefix##_##name##_current_ = {                                    \
    G_CALLBACK (prefix##_##name##_first_use_), NULL, NULL                                        \
  };                                                                                             \
                                                                                                 \
  G_GNUC_EXTENSION type                                                                          \
  prefix##_##name (_COHERIQ_PARAMS (__VA_ARGS__))                                                \
  {                                                                                              \
    CoheriqImplementation *pair_ = &prefix##_##name##_current_;                                  \
    GCallback function_ = __atomic_load_n (&pair_->function, __ATOMIC_ACQUIRE);                  \
    CoheriqEngine *engine_ = __atomic_load_n (&pair_->engine, __ATOMIC_RELAXED);                 \
                                                                                                 \
    return _COHERIQ_RUN (function_, engine_, TypeName, type, __VA_ARGS__);                       \
  }                                                                                              \
                                                                                                 \
  G_GNUC_EXTENSION type                                                                          \
  prefix##_domain_##name (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__))                     \
  {                                                                                              \
    const CoheriqImplementation *found_ = coheriq_engine_get_implementation (                    \
      (CoheriqEngine *) self, G_STRUCT_OFFSET (TypeName##Class, name));                          \
                                                                                                 \
    return _COHERIQ_RUN (found_->function, found_->engine, TypeName, type, __VA_ARGS__);         \
  }

#define _COHERIQ_ADDRESS(type, name) &name,

/* A row as the text of a C declaration. */
#define _COHERIQ_SIGNATURE(type, name, ...) \
  #type " " #name " (" _COHERIQ_STRING (_COHERIQ_PARAMS (__VA_ARGS__)) ")"

#if COHERIQ_VERSION_MAX_ALLOWED < COHERIQ_VERSION_1_1

#define _COHERIQ_DOMAIN_TYPE(prefix) prefix##_domain_get_type ()
#define _COHERIQ_DEFINE_DETAILS(TypeName, prefix, CANDIDATES)
#define _COHERIQ_DEFINE(prefix, ...) \
  coheriq_define_domain (__VA_ARGS__, prefix##_domain_slots_, G_N_ELEMENTS (prefix##_domain_slots_))

#else

#define _COHERIQ_DOMAIN_TYPE(prefix) coheriq_ensure_domain_type (prefix##_domain_get_type)

#define _COHERIQ_DEFINE(prefix, ...)                                                             \
  coheriq_define_domain_with_details (__VA_ARGS__, prefix##_domain_slots_,                       \
                                      prefix##_domain_details_,                                  \
                                      G_N_ELEMENTS (prefix##_domain_slots_))

#define _COHERIQ_DEFINE_DETAILS(TypeName, prefix, CANDIDATES)                                    \
  enum { CANDIDATES (_COHERIQ_ROW, (_COHERIQ_INDEX, TypeName, prefix)) prefix##_n_slots_ };      \
                                                                                                 \
  CANDIDATES (_COHERIQ_ROW, (_COHERIQ_WATCHED, TypeName, prefix))                                \
                                                                                                 \
  static const CoheriqSlotDetails prefix##_domain_details_[] = {                                 \
    CANDIDATES (_COHERIQ_ROW, (_COHERIQ_DETAILS_ENTRY, TypeName, prefix))                        \
  };

#define _COHERIQ_INDEX(TypeName, prefix, type, name, ...) prefix##_##name##_index_,

#define _COHERIQ_DETAILS_ENTRY(TypeName, prefix, type, name, ...) \
  { _COHERIQ_SIGNATURE (type, name, __VA_ARGS__), G_CALLBACK (prefix##_##name##_watched_), FALSE },

#ifndef __GI_SCANNER__

/* A watched call ends in a cleanup function, which runs after a result of any type is made. It has
 * an error of its own to tell failure by, for a caller that wants none. */
typedef struct
{
  CoheriqCall *call;
  GError **error;
  GError *own_error;
} _CoheriqWatch;

static inline void
_coheriq_watch_end (_CoheriqWatch *watch)
{
  coheriq_call_end (watch->call, watch->error != NULL && *watch->error != NULL);
  g_clear_error (&watch->own_error);
}

#endif

#define _COHERIQ_WATCHED(TypeName, prefix, type, name, ...)                                      \
  G_GNUC_EXTENSION static type                                                                   \
  prefix##_##name##_watched_ (TypeName *self _COHERIQ_MORE_PARAMS (__VA_ARGS__))                 \
  {                                                                                              \
    gconstpointer arguments_[] = { _COHERIQ_EACH (_COHERIQ_ADDRESS, __VA_ARGS__) NULL };         \
    __attribute__ ((cleanup (_coheriq_watch_end))) _CoheriqWatch watch_ = {                      \
      coheriq_call_begin ((CoheriqEngine *) self, prefix##_##name##_index_, arguments_), NULL, NULL\
    };                                                                                           \
    const CoheriqImplementation *found_ = coheriq_call_get_implementation (watch_.call);         \
    GError ***error_argument_ = NULL;                                                            \
                                                                                                 \
    _COHERIQ_EACH (_COHERIQ_FIND_ERROR, __VA_ARGS__)                                             \
                                                                                                 \
    if (error_argument_ != NULL && *error_argument_ == NULL)                                     \
      *error_argument_ = &watch_.own_error;                                                      \
    if (error_argument_ != NULL)                                                                 \
      watch_.error = *error_argument_;                                                           \
                                                                                                 \
    return _COHERIQ_RUN (found_->function, found_->engine, TypeName, type, __VA_ARGS__);         \
  }

#endif

/* clang-format on */
