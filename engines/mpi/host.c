/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host.h"

#include <sched.h>

/* Each core counts for a rank as one over the number of ranks that may run on it. That is right
 * whether the launcher has bound ranks to cores, to sockets or not at all. */
static guint
count_own_cores (MPI_Comm host)
{
  int n_users[CPU_SETSIZE];
  cpu_set_t allowed;
  double share = 0;

  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    {
      CPU_ZERO (&allowed);
      for (guint cpu = 0; cpu < MIN (g_get_num_processors (), CPU_SETSIZE); cpu++)
        CPU_SET (cpu, &allowed);
    }

  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    n_users[cpu] = CPU_ISSET (cpu, &allowed) != 0;
  MPI_Allreduce (MPI_IN_PLACE, n_users, CPU_SETSIZE, MPI_INT, MPI_SUM, host);

  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET (cpu, &allowed))
      share += 1.0 / n_users[cpu];

  return MAX (1, (guint) (share + 1e-6));
}

static void
limit_threads (CoheriqEngine *next, guint n_threads)
{
  CoheriqEngine *scheduler = coheriq_engine_get_base (next, COHERIQ_KERNELS_TYPE_SCHEDULER);
  guint limit;

  if (scheduler == NULL)
    return;

  g_object_get (scheduler, "max-threads", &limit, NULL);
  if (limit == 0 || n_threads < limit)
    g_object_set (scheduler, "max-threads", n_threads, NULL);
}

static gboolean
are_peers (CoheriqCircuit *a, CoheriqCircuit *b)
{
  return coheriq_circuit_get_kind (a) == coheriq_circuit_get_kind (b) &&
         coheriq_circuit_get_tier (a) == coheriq_circuit_get_tier (b);
}

/* Ranks take turns among the default circuit and its peers. All get as many rows, so one rank on a
 * software device or an integrated GPU would hold up the rest. An engine that has no circuits says
 * so in its own check. */
static void
choose_device (CoheriqEngine *entry, guint place)
{
  g_autoptr (GPtrArray) alike = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GListModel) circuits = NULL;
  g_autofree char *choice = NULL;
  CoheriqCircuit *chosen;

  g_object_get (entry, "circuit", &choice, NULL);
  if (choice != NULL || (circuits = coheriq_engine_list_circuits (entry, NULL)) == NULL)
    return;

  for (guint i = 0; i < g_list_model_get_n_items (circuits); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (circuits, i);

      if (i == 0 || are_peers (circuit, alike->pdata[0]))
        g_ptr_array_add (alike, g_steal_pointer (&circuit));
    }

  if (coheriq_circuit_get_kind (alike->pdata[0]) == COHERIQ_CIRCUIT_KIND_HOST)
    return;

  chosen = alike->pdata[place % alike->len];
  g_debug ("Rank %d takes the circuit “%s”", job.rank, coheriq_circuit_get_name (chosen));

  choice = g_strdup_printf ("%u", coheriq_circuit_get_index (chosen));
  g_object_set (entry, "circuit", choice, NULL);
}

/* Collective. Configures the lineage from @next on, before it is activated. */
void
host_share (CoheriqEngine *next)
{
  g_autoptr (GList) entries = coheriq_engine_get_lineage (next);
  MPI_Comm host;
  guint n_cores;
  int n_ranks;
  int place;

  MPI_Comm_split_type (job.comm, MPI_COMM_TYPE_SHARED, job.rank, MPI_INFO_NULL, &host);
  MPI_Comm_size (host, &n_ranks);
  MPI_Comm_rank (host, &place);
  n_cores = count_own_cores (host);
  MPI_Comm_free (&host);

  g_debug ("Rank %d is number %d of %d on its host, and has %u cores", job.rank, place, n_ranks,
           n_cores);
  if (n_ranks == 1)
    return;

  limit_threads (next, n_cores);
  for (GList *link = entries; link != NULL; link = link->next)
    choose_device (link->data, place);
}
