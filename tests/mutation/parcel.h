/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A domain whose results are anything but one array of floats. */

#include <coheriq/coheriq.h>

typedef struct
{
  guint64 n_bytes;
  double shares[2];
  gboolean is_even;
} ParcelSummary;

typedef struct
{
  guint64 shape[2];
  float elements[6];
} ParcelMatrix;

/* clang-format off */
#define PARCEL_CANDIDATES(X, D)                                                                    \
  X (D, guint64, digest, (guint8 *, data), (gsize, n))                                             \
  X (D, GBytes *, reverse, (guint8 *, data), (gsize, n))                                           \
  X (D, char *, describe, (guint8 *, data), (gsize, n))                                            \
  X (D, GHashTable *, count, (guint8 *, data), (gsize, n))                                         \
  X (D, gboolean, summarize, (guint8 *, data), (gsize, n), (ParcelSummary *, summary))             \
  X (D, gboolean, fold, (guint8 *, data), (gsize, n), (ParcelMatrix *, matrix))                    \
  X (D, gboolean, validate, (guint8 *, data), (gsize, n), (GError **, error))                      \
  X (D, gboolean, sort, (guint8 *, data), (gsize, n))                                              \
  X (D, gsize, find_largest, (guint8 *, data), (gsize, n))
/* clang-format on */

#define PARCEL_TYPE_DOMAIN (parcel_domain_get_type ())
G_DECLARE_DERIVABLE_TYPE (ParcelDomain, parcel_domain, PARCEL, DOMAIN, CoheriqDomain)

struct _ParcelDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (ParcelDomain, PARCEL_CANDIDATES)
};

COHERIQ_DECLARE_CANDIDATES (ParcelDomain, parcel, PARCEL_CANDIDATES)
