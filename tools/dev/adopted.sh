# shellcheck shell=bash disable=SC2154
# adopted [OPTION…]: judge the adopted domains with recent NumPy, SciPy and librosa, and their suites
build test

venv=$build_dir/adopted-venv
need_venv "$venv" "$root/tests/adopted/requirements.txt"

export G_TEST_BUILDDIR=$build_dir/tests
exec "$build_dir/tools/run" "$venv/bin/python3" -m pytest -p no:cacheprovider -q -rsP -n logical \
  --rootdir "$root/tests" "$root/tests/adopted" "$@"
