# SPDX-License-Identifier: LGPL-2.1-or-later
"""Starts ranks on this machine alone, for the tests and the benchmark."""

import os
import subprocess
import tempfile

ENGINES = os.environ.get("BUILT_ENGINES", "").split()
IS_SANITIZED = bool(os.environ.get("IS_SANITIZED"))
FASTEST = next((name for name in ("cpu", "simd") if name in ENGINES), None)

OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Shared memory, or TCP as between hosts; loopback alone, and no remote shell.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self," + os.environ.get("MPI_TRANSPORT", "vader"),
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    # There may be more ranks than cores.
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # The launcher would give ranks a second or two to die.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def layered(*names):
    return "+".join(["mpi", *filter(None, names)])


def launch(n_ranks, engine, *command, options=(), timeout=200, cwd=None, **variables):
    """Runs a command under mpirun, or by itself if n_ranks is None. A hang raises an exception."""
    launcher = [] if n_ranks is None else ["mpirun", "-n", str(n_ranks), *options]

    # Launchers that start at the same moment race to make a folder that they would share.
    with tempfile.TemporaryDirectory(prefix="mpi") as session:
        env = os.environ | OPEN_MPI | {"TMPDIR": session, "COHERIQ_KERNELS_ENGINE": engine}
        env["OMPI_MCA_btl_vader_backing_directory"] = session
        env.pop("COHERIQ_NUM_THREADS", None)
        if IS_SANITIZED and engine.startswith("mpi"):
            # Only whole stacks tell whose a leak is, since Open MPI unloads its components.
            env["LSAN_OPTIONS"] += ":fast_unwind_on_malloc=0"

        with subprocess.Popen(
            [*launcher, *map(str, command)],
            env=env | variables,
            cwd=cwd,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            try:
                output = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                # Unlike a kill, this lets mpirun take its ranks with it.
                process.terminate()
                raise

    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def succeed(*arguments, **keywords):
    result = launch(*arguments, **keywords)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr
    return result
