/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Making and freeing a GObject takes longer than a small kernel. So the array of a small loan is
 * kept when the loan ends, without its owner, and serves the next loan of the same layout. NumPy
 * reuses the addresses of small arrays, so even temporaries find one. */

#include "loan.h"

#define IDLE_BITS 8
#define MAX_IDLE_ELEMENTS 4096

/* The first fields of NumPy's dtype and array, which are part of the ABI of both NumPy 1 and 2.
 * Reading them spares the build NumPy's headers, and a call the cost of the buffer protocol. */
typedef struct
{
  PyObject ob_base;
  PyTypeObject *scalar_type;
  char kind;
  char letter;
  char byte_order;
} NumpyDtype;

typedef struct
{
  PyObject ob_base;
  char *data;
  int rank;
  Py_ssize_t *lengths;
  Py_ssize_t *strides;
  PyObject *base;
  NumpyDtype *dtype;
  int flags;
} NumpyArray;

#define NUMPY_C_CONTIGUOUS 0x1
#define NUMPY_WRITEABLE 0x400
#define NUMPY_SWAPPED (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<')

PyTypeObject *ndarray_type;

static Loan *idle[1 << IDLE_BITS];

static gboolean
read_layout (const NumpyArray *source, Layout *layout)
{
  /* In the order of CoheriqKernelsDtype. */
  static const char letters[] = { 'f', 'd', 'F', 'D' };
  guint dtype = 0;

  while (dtype < sizeof letters && letters[dtype] != source->dtype->letter)
    dtype++;

  if (dtype == sizeof letters || source->dtype->byte_order == NUMPY_SWAPPED ||
      !(source->flags & NUMPY_C_CONTIGUOUS) || source->rank > COHERIQ_KERNELS_MAX_RANK)
    return FALSE;

  layout->data = source->data;
  layout->dtype = dtype;
  layout->is_writable = (source->flags & NUMPY_WRITEABLE) != 0;
  layout->rank = (guint) source->rank;
  for (guint i = 0; i < layout->rank; i++)
    layout->lengths[i] = (gsize) source->lengths[i];

  return TRUE;
}

static gboolean
layout_equal (const Layout *a, const Layout *b)
{
  if (a->data != b->data || a->dtype != b->dtype || a->is_writable != b->is_writable ||
      a->rank != b->rank)
    return FALSE;

  for (guint i = 0; i < a->rank; i++)
    if (a->lengths[i] != b->lengths[i])
      return FALSE;

  return TRUE;
}

static Loan **
find_slot (const Layout *layout)
{
  guint64 hash = GPOINTER_TO_SIZE (layout->data) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return &idle[hash >> (64 - IDLE_BITS)];
}

/* An engine may drop its last reference on any thread, and at any time. */
static void
loan_free (gpointer data)
{
  g_autofree Loan *self = data;

  if (self->owner != NULL && Py_IsInitialized ())
    {
      PyGILState_STATE state = PyGILState_Ensure ();

      Py_DECREF (self->owner);
      PyGILState_Release (state);
    }
}

static Loan *
loan_new (const Layout *layout)
{
  g_autofree Loan *self = g_new0 (Loan, 1);
  gsize n_columns = 1;

  for (guint i = 1; i < layout->rank; i++)
    n_columns *= layout->lengths[i];

  self->layout = *layout;
  self->array = coheriq_kernels_array_new_borrowed (
      layout->dtype, layout->rank < 2 ? 1 : 2, layout->rank > 0 ? layout->lengths[0] : 1, n_columns,
      layout->data, layout->is_writable, loan_free, self, NULL);
  if (self->array == NULL)
    return NULL;

  if (layout->rank == 0 || layout->rank > 2)
    coheriq_kernels_array_set_lengths (self->array, layout->lengths, layout->rank, NULL);

  return g_steal_pointer (&self);
}

Loan *
loan_begin (PyObject *ndarray)
{
  Layout layout;
  Loan **slot;
  Loan *self;

  if (!read_layout ((NumpyArray *) ndarray, &layout))
    return NULL;

  slot = find_slot (&layout);
  self = *slot != NULL && layout_equal (&(*slot)->layout, &layout) ? g_steal_pointer (slot)
                                                                   : loan_new (&layout);
  if (self != NULL)
    self->owner = Py_NewRef (ndarray);

  return self;
}

void
loan_end (Loan *self)
{
  Loan **slot = find_slot (&self->layout);
  Loan *displaced = *slot;
  PyObject *owner;

  /* An engine that has kept the array needs its owner kept too. */
  if (g_atomic_int_get (&((GObject *) self->array)->ref_count) > 1 ||
      coheriq_kernels_array_get_n_elements (self->array) > MAX_IDLE_ELEMENTS)
    {
      g_object_unref (self->array);
      return;
    }

  /* Freeing either object can run Python code, so the slot is filled first. */
  owner = g_steal_pointer (&self->owner);
  *slot = self;

  if (displaced != NULL)
    g_object_unref (displaced->array);
  Py_DECREF (owner);
}
