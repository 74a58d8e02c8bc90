/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

/* Asserts that @call returns zero and sets the variable `error` to COHERIQ_ERROR_@code, with a
 * message that matches the glob @pattern. It then clears the variable. */
#define assert_refused(call, code, pattern)                      \
  G_STMT_START                                                   \
  {                                                              \
    g_assert_false (call);                                       \
    g_assert_error (error, COHERIQ_ERROR, COHERIQ_ERROR_##code); \
    if (!g_pattern_match_simple (pattern, error->message))       \
      g_assert_cmpstr (error->message, ==, pattern);             \
    g_clear_error (&error);                                      \
  }                                                              \
  G_STMT_END

/* Asserts that @call returns non-zero and leaves the variable `error` unset. */
#define assert_works(call)       \
  G_STMT_START                   \
  {                              \
    gboolean worked_ = !!(call); \
    g_assert_no_error (error);   \
    g_assert_true (worked_);     \
  }                              \
  G_STMT_END

/* Asserts that @call returns a new string equal to @expected, and frees it. */
#define assert_gives(call, expected)        \
  G_STMT_START                              \
  {                                         \
    g_autofree char *given_ = (call);       \
    g_assert_cmpstr (given_, ==, expected); \
  }                                         \
  G_STMT_END

/* Adds a test that runs in a process of its own, since activation cannot be undone. */
void add_isolated_test (const char *path, GTestFunc func);

/* Lists of names are strings with spaces between the names. */

void define_domain (const char *name, const char *prefix, const char *candidates);

CoheriqEngineBuilder *start_engine (const char *domain,
                                    const char *name,
                                    const char *bases,
                                    const char *overrides);

gboolean define_engine (
    const char *domain, const char *name, const char *bases, const char *overrides, GError **error);

char *describe_lineage (const char *domain, const char *request);

char *list_available (const char *domain);

const char *get_owner (const char *domain, const char *candidate);
