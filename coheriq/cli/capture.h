/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What `record` and `compare` do alike: they run a program under a recorder. */

#pragma once

#include <coheriq/coheriq.h>
#include <jansson.h>

/* The texts of the three options. */
typedef struct
{
  char *calls;
  char *size;
  char *seconds;
} Limits;

/* clang-format off */
#define LIMIT_OPTIONS(limits)                                                                     \
  { "max-calls", 0, 0, G_OPTION_ARG_STRING, &(limits).calls,                                      \
    N_ ("Keep a sample past this many calls (10000)"), "N" },                                     \
  { "max-size", 0, 0, G_OPTION_ARG_STRING, &(limits).size,                                        \
    N_ ("Keep a sample past this many bytes, with K, M, G or T (512M)"), N_ ("SIZE") },           \
  { "max-time", 0, 0, G_OPTION_ARG_STRING, &(limits).seconds,                                     \
    N_ ("Keep a sample once the kept calls have taken this long (10)"), N_ ("SECONDS") }
/* clang-format on */

void limits_clear (Limits *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Limits, limits_clear)

CoheriqRecording *capture_run (char **program,
                               const char *path,
                               const char *const *domains,
                               const Limits *limits,
                               int *status);

void capture_print_summary (json_t *report, const char *const *domains, int status);
