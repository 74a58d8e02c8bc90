# shellcheck shell=bash disable=SC2154
# distcheck [OPTION…]: try each way to install, as a new user would; options go to pytest
build test bundle distcheck
need_conda
# Most of the time goes into compiling, and nothing here reads debug information.
export CFLAGS="${CFLAGS:-} -g0"
cd "$root/tests/adoption/distcheck" || exit
PYTHONDONTWRITEBYTECODE=1 "$build_dir/tools/bin/python3" -m pytest -v -p no:cacheprovider \
  --confcutdir "$root/tests" --tb=short --durations=8 "$@"
