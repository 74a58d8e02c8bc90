/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A domain with two classes, whose engines say how long they take instead of taking it. */

#include <coheriq/coheriq.h>

/* clang-format off */
#define SAMPLE_CANDIDATES(X, D)                                                               \
  X (D, gboolean, map, (const double *, x), (double *, out), (gsize, n), (GError **, error))  \
  X (D, gboolean, fold, (const double *, x), (double *, out), (gsize, n), (GError **, error))
/* clang-format on */

#define SAMPLE_TYPE_DOMAIN (sample_domain_get_type ())
G_DECLARE_DERIVABLE_TYPE (SampleDomain, sample_domain, SAMPLE, DOMAIN, CoheriqDomain)

struct _SampleDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (SampleDomain, SAMPLE_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (SampleDomain, sample, SAMPLE_CANDIDATES)

/* The clock that sample-tool shows to a helper, in nanoseconds. */
extern double sample_clock;
/* The time that reading the next result has to wait. */
extern double sample_queued;

/* Where the active engine keeps its data, and the nanoseconds that it takes to move a byte. */
extern const char *sample_location;
extern double sample_transfer_cost;

void sample_compute_map (const double *x, double *out, gsize n);

void sample_compute_fold (const double *x, double *out, gsize n);
