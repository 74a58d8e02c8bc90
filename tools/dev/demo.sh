# shellcheck shell=bash disable=SC2154
# demo [FILE]: draw a recording's spectrogram under `reference` and `cpu`, and compare them
if [ "${1:-}" = -- ]; then
  shift
fi
if [ $# -gt 1 ] || [ "${1:-}" = --help ]; then
  usage >&2
  exit 2
fi

build demo >&2
exec "$build_dir/tools/run" python3 "$root/tools/demo.py" "$build_dir/demo" \
  "${1-/usr/share/sounds/freedesktop/stereo/alarm-clock-elapsed.oga}"
