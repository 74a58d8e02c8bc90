/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The heads, tails and row ends of the vector loops, at every length and alignment, and streaming.
 * Small whole numbers make every result exact, so it must equal the reference's. */

#include "support.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FILLER 0x55
/* Past the engine's largest idea of a cache, with an input and an output of this size. */
#define STREAMED_BYTES ((gsize) 17 << 20)

static CoheriqKernelsDomain *engines[2];

/* An array whose memory ends @gap numbers before a page that may not be touched. */
typedef struct
{
  Array *array;
  guint8 *pages;
  gsize size;
} Fenced;

typedef struct
{
  Dtype dtype;
  gsize n_rows;
  gsize n_columns;
  gsize gap;
} Layout;

static Fenced
fenced_new (Layout layout, guint n_dims, guint32 seed)
{
  gsize page = (gsize) sysconf (_SC_PAGESIZE);
  gsize part = coheriq_kernels_dtype_get_size (coheriq_kernels_dtype_get_real (layout.dtype));
  gsize n = layout.n_rows * layout.n_columns * coheriq_kernels_dtype_get_size (layout.dtype) / part;
  Fenced self = { .size = ((n + layout.gap) * part + page - 1) / page * page };
  guint8 *data;

  self.pages = mmap (NULL, self.size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert_true (self.pages != MAP_FAILED);
  self.pages += page;
  g_assert_no_errno (mprotect (self.pages, self.size, PROT_READ | PROT_WRITE));
  memset (self.pages, FILLER, self.size);

  data = self.pages + self.size - (n + layout.gap) * part;
  for (gsize i = 0; i < n; i++)
    {
      int value;

      seed = seed * 1664525 + 1013904223;
      value = 2 * (int) (seed >> 30) - 3;
      if (part == sizeof (float))
        ((float *) data)[i] = (float) value;
      else
        ((double *) data)[i] = value;
    }

  self.array = coheriq_kernels_array_new_borrowed (layout.dtype, n_dims, layout.n_rows,
                                                   layout.n_columns, data, TRUE, NULL, NULL, NULL);
  return self;
}

static void
fenced_clear (Fenced *self)
{
  gsize page = (gsize) sysconf (_SC_PAGESIZE);

  g_object_unref (self->array);
  munmap (self->pages - page, self->size + 2 * page);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fenced, fenced_clear)

/* Runs a kernel, whose arguments end with its output, on both engines. */
#define COMPARE(outs, kernel, ...)                                                                 \
  G_STMT_START                                                                                     \
  {                                                                                                \
    MUST (coheriq_kernels_domain_##kernel (engines[0], __VA_ARGS__, (outs##0).array, CHECKED));    \
    MUST (coheriq_kernels_domain_##kernel (engines[1], __VA_ARGS__, (outs##1).array, CHECKED));    \
    assert_same (#kernel, layout, memcmp ((outs##0).pages, (outs##1).pages, (outs##0).size) == 0); \
  }                                                                                                \
  G_STMT_END

static void
assert_same (const char *kernel, Layout layout, gboolean is_same)
{
  if (!is_same)
    g_error ("%s differs on %zu×%zu %s, %zu before a page", kernel, layout.n_rows, layout.n_columns,
             coheriq_kernels_dtype_get_name (layout.dtype), layout.gap);
}

static void
compare_reductions (Layout layout, Array *x, Array *y)
{
  gboolean is_real = coheriq_kernels_dtype_get_real (layout.dtype) == layout.dtype;
  double results[2][5] = { 0 };

  for (gsize e = 0; e < 2; e++)
    {
      double *to = results[e];

      MUST (coheriq_kernels_domain_sum (engines[e], x, &to[0], &to[1], CHECKED));
      MUST (coheriq_kernels_domain_dot (engines[e], x, y, &to[2], &to[3], CHECKED));
      MUST (!is_real || coheriq_kernels_domain_max (engines[e], x, &to[4], CHECKED));
    }

  for (gsize i = 0; i < G_N_ELEMENTS (results[0]); i++)
    assert_same ("a reduction", layout, results[0][i] == results[1][i]);
}

static void
compare_all (Layout layout)
{
  Dtype real = coheriq_kernels_dtype_get_real (layout.dtype);
  Layout input = { layout.dtype, layout.n_rows, layout.n_columns };
  Layout real_output = { real, layout.n_rows, layout.n_columns, layout.gap };
  g_auto (Fenced) x = fenced_new (input, 2, 1);
  g_auto (Fenced) y = fenced_new (input, 2, 2);
  g_auto (Fenced) row = fenced_new ((Layout){ layout.dtype, layout.n_columns, 1 }, 1, 3);
  g_auto (Fenced) real_row = fenced_new ((Layout){ real, layout.n_columns, 1 }, 1, 4);
  g_auto (Fenced) out0 = fenced_new (layout, 2, 5);
  g_auto (Fenced) out1 = fenced_new (layout, 2, 5);
  g_auto (Fenced) real0 = fenced_new (real_output, 2, 6);
  g_auto (Fenced) real1 = fenced_new (real_output, 2, 6);

  COMPARE (out, axpy, 2, x.array);
  COMPARE (out, axpb, 2, x.array, 1);
  COMPARE (out, multiply, x.array, y.array);
  COMPARE (out, multiply, x.array, row.array);
  COMPARE (out, multiply, x.array, real_row.array);
  COMPARE (real, abs2, x.array);
  COMPARE (out, laplacian, x.array, 2, 1);
  COMPARE (out, cumsum, x.array);
  compare_reductions (layout, x.array, y.array);
}

static void
test_widths (gconstpointer dtype)
{
  static const gsize heights[] = { 1, 2, 3, 19 };

  for (gsize width = 1; width <= 83; width++)
    for (gsize i = 0; i < G_N_ELEMENTS (heights); i++)
      compare_all ((Layout){ GPOINTER_TO_UINT (dtype), heights[i], width, (width + i) % 3 });
}

static void
test_alignments (gconstpointer dtype)
{
  for (gsize gap = 0; gap < 16; gap++)
    {
      compare_all ((Layout){ GPOINTER_TO_UINT (dtype), 3, 277, gap });
      compare_all ((Layout){ GPOINTER_TO_UINT (dtype), 4, 1024, gap });
    }
}

static void
test_tasks (gconstpointer dtype)
{
  compare_all ((Layout){ GPOINTER_TO_UINT (dtype), 3, 47111, 1 });
  compare_all ((Layout){ GPOINTER_TO_UINT (dtype), 47111, 3, 2 });
}

static void
test_streaming (gconstpointer data)
{
  Dtype dtype = GPOINTER_TO_UINT (data);
  gsize n_rows = STREAMED_BYTES / coheriq_kernels_dtype_get_size (dtype) / 4099;

  /* The odd gap puts the boundaries of vectors inside complex numbers. */
  compare_all ((Layout){ dtype, n_rows, 4099, dtype == COHERIQ_KERNELS_DTYPE_COMPLEX128 ? 1 : 4 });
}

static void
add_typed (const char *name, GTestDataFunc test)
{
  for (Dtype t = COHERIQ_KERNELS_DTYPE_FLOAT32; t <= COHERIQ_KERNELS_DTYPE_COMPLEX128; t++)
    {
      g_autofree char *path = g_strjoin ("/", name, coheriq_kernels_dtype_get_name (t), NULL);

      g_test_add_data_func (path, GUINT_TO_POINTER (t), test);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  engines[0] = get_entry ("simd");
  engines[1] = get_entry ("reference");

  add_typed ("/edges/widths", test_widths);
  add_typed ("/edges/alignments", test_alignments);
  add_typed ("/edges/tasks", test_tasks);
  add_typed ("/edges/streaming", test_streaming);

  return g_test_run ();
}
