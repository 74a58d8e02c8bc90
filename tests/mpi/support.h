/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the programs that run as ranks share. */

#pragma once

#include <coheriq/coheriq-kernels.h>
#include <mpi.h>

#define READ COHERIQ_KERNELS_ACCESS_READ
#define WRITE COHERIQ_KERNELS_ACCESS_WRITE
#define OVERWRITE COHERIQ_KERNELS_ACCESS_OVERWRITE
#define FLOAT32 COHERIQ_KERNELS_DTYPE_FLOAT32

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsMapping Mapping;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Mapping, coheriq_kernels_mapping_clear)

/* Runs a kernel that gives an array, for what it writes. */
#define RUN(kernel, ...)                                                         \
  G_STMT_START                                                                   \
  {                                                                              \
    g_autoptr (GError) error_ = NULL;                                            \
    g_autoptr (Array) result_ = coheriq_kernels_##kernel (__VA_ARGS__, &error_); \
    g_assert_no_error (error_);                                                  \
    g_assert_nonnull (result_);                                                  \
  }                                                                              \
  G_STMT_END

extern int rank;
extern int n_ranks;

/* What this rank has sent, as MPI's profiling interface shows it. */
typedef struct
{
  guint n_handshakes;
  guint n_gathers;
  gsize n_bytes_sent;
} Traffic;

extern Traffic traffic;

/* The engine “spy”, which goes after mpi. It has two fast devices, a slow one and a software one.
 * Its kernels honour the thread's cancellable, however short they are. */
typedef struct
{
  /* Rows of output, or pairs, or points, that it was asked for. */
  guint64 work;
  /* Whether its check fails, and whether its kernels do. */
  gboolean is_absent;
  gboolean is_broken;
} Spy;

extern Spy spy;

void spy_install (void);

void find_rank (void);

/* A vector if @n_columns is 0. Element i holds i mod 1000, and each rank fills its own rows. */
Array *new_ramp (gsize n_rows, gsize n_columns);

float *map_own (
    Array *array, CoheriqKernelsAccess access, Mapping *mapping, gsize *first, gsize *n);

float *map_rows (Array *array, CoheriqKernelsAccess access, gsize first, gsize n, Mapping *mapping);

double sum_of (Array *array);

void add_mapping_tests (void);

void add_kernel_tests (void);
