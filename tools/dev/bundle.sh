# shellcheck shell=bash disable=SC2154
# bundle DIR: write a self-contained folder that runs on a machine without GLib
if [ $# != 1 ]; then
  usage >&2
  exit 2
fi

build bundle >&2
"$build_dir/tools/bin/python3" "$root/tools/bundle/bundle.py" -- "$build_dir" "$1"
