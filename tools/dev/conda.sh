# shellcheck shell=bash disable=SC2154
# conda [OPTION…]: run the Python tests on conda-forge's newest Python, PyGObject, NumPy and GLib
need_packages build test
need_conda

# The environment's libraries and tools come first, and the system has the compiler.
export PATH=$conda_dir/bin:$PATH
export PKG_CONFIG_PATH=$conda_dir/lib/pkgconfig:$conda_dir/share/pkgconfig
export LDFLAGS="-Wl,-rpath,$conda_dir/lib ${LDFLAGS:-}"
export XDG_DATA_DIRS=$conda_dir/share

# Speed does not matter here, and the other engines have no code that depends on Python.
tree=$build_dir/conda-build
[ -f "$tree/build.ninja" ] ||
  meson setup -Doptimization=0 -Ddebug=false -Dinterpreter="$conda_dir/bin/python3" \
    -D{python,introspection}=enabled -D{blas,fftw,vulkan,mpi,vapi}=disabled "$tree" "$root"

# Left to rebuild, `meson test` builds only what these tests need.
status=0
meson test -C "$tree" --print-errorlogs --suite python "$@" || status=$?
python3 "$root/tools/count-tests.py" "$tree/meson-logs/testlog.json"
exit "$status"
