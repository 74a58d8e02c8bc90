# shellcheck shell=bash disable=SC2154
# run COMMAND…: run a command with the build's programs, libraries and packages on its paths
if [ $# = 0 ]; then
  usage >&2
  exit 2
fi

[ -x "$build_dir/coheriq/cli/coheriq" ] || build >&2
exec "$build_dir/tools/run" "$@"
