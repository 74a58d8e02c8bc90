/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

int rank;
int n_ranks;
Traffic traffic;

int
MPI_Iallgather (const void *sent,
                int n_sent,
                MPI_Datatype sent_type,
                void *received,
                int n_received,
                MPI_Datatype received_type,
                MPI_Comm comm,
                MPI_Request *request)
{
  traffic.n_handshakes++;
  return PMPI_Iallgather (sent, n_sent, sent_type, received, n_received, received_type, comm,
                          request);
}

int
MPI_Allgatherv (const void *sent,
                int n_sent,
                MPI_Datatype sent_type,
                void *received,
                const int counts[],
                const int offsets[],
                MPI_Datatype received_type,
                MPI_Comm comm)
{
  traffic.n_gathers++;
  return PMPI_Allgatherv (sent, n_sent, sent_type, received, counts, offsets, received_type, comm);
}

int
MPI_Isend (const void *data,
           int count,
           MPI_Datatype type,
           int to,
           int tag,
           MPI_Comm comm,
           MPI_Request *request)
{
  traffic.n_bytes_sent += count;
  return PMPI_Isend (data, count, type, to, tag, comm, request);
}

int
MPI_Finalize (void)
{
  int is_main;

  MPI_Is_thread_main (&is_main);
  if (!is_main)
    g_print ("finalized on the wrong thread\n");

  return PMPI_Finalize ();
}

void
find_rank (void)
{
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &n_ranks);
}

float *
map_rows (Array *array, CoheriqKernelsAccess access, gsize first, gsize n, Mapping *mapping)
{
  g_autoptr (GError) error = NULL;

  coheriq_kernels_array_map (array, access, first, n, mapping, &error);
  g_assert_no_error (error);
  return mapping->data;
}

float *
map_own (Array *array, CoheriqKernelsAccess access, Mapping *mapping, gsize *first, gsize *n)
{
  coheriq_kernels_array_get_local_rows (array, first, n);
  return map_rows (array, access, *first, *n, mapping);
}

Array *
new_ramp (gsize n_rows, gsize n_columns)
{
  g_autoptr (GError) error = NULL;
  gsize width = MAX (n_columns, 1);
  Array *array = coheriq_kernels_array_new (FLOAT32, n_columns > 0 ? 2 : 1, n_rows, width, &error);
  g_auto (Mapping) mapping = { 0 };
  float *data;
  gsize first;
  gsize n;

  g_assert_no_error (error);
  data = map_own (array, OVERWRITE, &mapping, &first, &n);
  for (gsize i = 0; i < n * width; i++)
    data[i] = (float) ((first * width + i) % 1000);

  return array;
}

double
sum_of (Array *array)
{
  g_autoptr (GError) error = NULL;
  double sum;

  coheriq_kernels_sum (array, &sum, NULL, &error);
  g_assert_no_error (error);
  return sum;
}
