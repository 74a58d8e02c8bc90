/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The mpi engine: a layer that splits arrays by rows over the ranks of an MPI job, and gives each
 * rank's work to the rest of the lineage. It has no bases, and never hands a call on. */

#include "call.h"
#include "host.h"
#include "lifetime.h"

COHERIQ_DEFINE_ENGINE (mpi, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "mpi")
COHERIQ_DEFINE_PLUGIN (mpi)

/* Later entries are activated first, so the ranks have to talk here to share out their hosts. An
 * inspection starts nothing: MPI can start only once, and the program may mean to do that. */
static gboolean
mpi_check (CoheriqEngine *self, GError **error)
{
  CoheriqEngine *next = COHERIQ_ENGINE (mpi_next (self));
  const Signature signature = { "enable_engine" };
  g_autoptr (GError) cause = NULL;

  if (!coheriq_engine_is_activating (self))
    return job_check_alive (NULL, error);

  if (!lifetime_begin (error))
    return FALSE;
  if (job.size == 1)
    return TRUE;

  handshake (&signature, NULL);
  host_share (next);

  /* A rank that lacks a device must not get an error, and go on alone with another engine. */
  if (!coheriq_engine_check_lineage (next, &cause))
    {
      handshake_after_failure (signature.name, cause);
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  handshake (&signature, NULL);
  return TRUE;
}

/* An array of one row is not split. If one rank held it, that rank could not tell a mapping of its
 * own rows from a mapping of all, of which the first must not communicate and the second must. */
gboolean
distribute_create_array (CoheriqKernelsDomain *self,
                         CoheriqKernelsDtype dtype,
                         guint n_dims,
                         gsize n_rows,
                         gsize n_columns,
                         CoheriqKernelsArray **array,
                         GError **error)
{
  Call call = { { "Array", .n_counts = 4, .counts = { dtype, n_dims, n_rows, n_columns } } };
  gboolean is_split = n_rows > 1;

  if (call_begin (&call, self) &&
      coheriq_kernels_domain_create_array (call.next, dtype, n_dims,
                                           is_split ? block_of (n_rows, job.rank).n : n_rows,
                                           n_columns, array, &call.error) &&
      is_split)
    *array = array_new_split (*array, n_rows);

  return call_end (&call, error);
}

gboolean
distribute_synchronize (CoheriqKernelsDomain *self, GError **error)
{
  Call call = { { "synchronize" } };

  if (call_begin (&call, self) && coheriq_kernels_domain_synchronize (call.next, &call.error))
    handshake (&call.signature, NULL);

  return call_end (&call, error);
}

gboolean
distribute_is_root (CoheriqKernelsDomain *self, gboolean *is_root, GError **error)
{
  *is_root = job.rank == 0;

  return TRUE;
}

static void
mpi_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  job.exit_status = g_value_get_int (value);
}

static void
mpi_class_init (CoheriqKernelsDomainClass *klass)
{
  /* For a process that finalizes MPI before it exits, as mpi4py does, to say that it has failed. */
  G_OBJECT_CLASS (klass)->set_property = mpi_set_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_int ("exit-status", NULL, NULL, 0, 255, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  COHERIQ_ENGINE_CLASS (klass)->check = mpi_check;

#define INSTALL(type, name, parameters, arguments) klass->name = distribute_##name;
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, INSTALL, CoheriqKernelsDomain)
#undef INSTALL
}
