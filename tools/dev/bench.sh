# shellcheck shell=bash disable=SC2154
# bench [OPTION…] [ROW…]: measure against NumPy, SciPy and Numba; see --help
build bench >&2

# PyGObject comes from the system, and so must not be hidden.
venv=$build_dir/bench-venv
need_venv "$venv" "$root/tests/bench/requirements.txt" --system-site-packages

export PYTHONDONTWRITEBYTECODE=1
export PYTHONPATH=$root/tests/bench:$root/tests/examples${PYTHONPATH:+:$PYTHONPATH}
export G_TEST_BUILDDIR=$build_dir/tests
exec "$build_dir/tools/run" "$venv/bin/python3" -m harness "$@"
