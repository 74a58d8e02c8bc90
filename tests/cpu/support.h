/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsDtype Dtype;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)

/* Asserts that a call succeeds. It passes CHECKED as its error. */
#define CHECKED (&error_)
#define MUST(call)                    \
  G_STMT_START                        \
  {                                   \
    g_autoptr (GError) error_ = NULL; \
    gboolean succeeded_ = (call);     \
                                      \
    g_assert_no_error (error_);       \
    g_assert_true (succeeded_);       \
  }                                   \
  G_STMT_END

/* Runs a test in a process of its own, since an engine can be enabled only once. */
void add_isolated (const char *path, GTestFunc test);

/* Enables simd with COHERIQ_NUM_THREADS as @n_threads, which may be NULL. */
CoheriqKernelsScheduler *enable_simd (const char *n_threads);

CoheriqKernelsDomain *get_entry (const char *name);

/* The ids of the pool's threads, as text. */
GStrv list_workers (void);

guint count_workers (void);

/* Asserts that a job gets @n threads at the same time. */
void assert_threads_meet (CoheriqKernelsScheduler *scheduler, guint n);

/* Runs @test in a forked child, and asserts that it succeeds. */
void assert_in_child (void (*test) (gpointer data), gpointer data);

/* In bytes. */
gsize measure_address_space (void);
