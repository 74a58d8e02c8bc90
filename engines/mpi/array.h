/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The array that is split by rows. Any other array is "whole": the same on every rank. */

#pragma once

#include "mapping.h"

G_DECLARE_FINAL_TYPE (CoheriqMpiArray, coheriq_mpi_array, COHERIQ_MPI, ARRAY, CoheriqKernelsArray)

struct _CoheriqMpiArray
{
  CoheriqKernelsArray parent_instance;
  Split split;
};

static inline gboolean
array_is_split (CoheriqKernelsArray *array)
{
  return G_OBJECT_TYPE (array) == coheriq_mpi_array_get_type ();
}

static inline Split *
array_get_split (CoheriqKernelsArray *array)
{
  return &COHERIQ_MPI_ARRAY (array)->split;
}

CoheriqKernelsArray *array_new_split (CoheriqKernelsArray *local, gsize n_rows);
