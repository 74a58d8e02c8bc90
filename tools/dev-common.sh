# shellcheck shell=bash disable=SC2154
# What the commands of ./dev share. They also have $root and $build_dir.

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo > /dev/null; then
    sudo "$@"
  else
    echo "Run this as root, and then try again: $*" >&2
    return 1
  fi
}

# Installs what is missing of the packages for the given steps.
need_packages() {
  local steps wanted installed missing
  steps=$(IFS='|' && echo "$*")
  wanted=$(awk -v steps="^($steps)\$" '$1 ~ steps { print $2 }' "$root"/tools/packages/*.txt | sort -u)

  if ! command -v dpkg-query > /dev/null || ! command -v apt-get > /dev/null; then
    echo "This system has no apt. It needs its own versions of these Debian packages:" >&2
    echo "$wanted" | xargs | fold -s >&2
    return
  fi

  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | awk '$1 == "installed" { print $2 }')
  mapfile -t missing < <(grep -vxFf <(echo "$installed") <<< "$wanted")
  [ ${#missing[@]} -gt 0 ] || return 0

  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2 || echo "Going on with the package lists as they are." >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${missing[@]}" >&2
  packages_changed=true
}

# Makes a virtual environment: need_venv FOLDER REQUIREMENTS [OPTION…]
need_venv() {
  local venv=$1 requirements=$2
  shift 2
  cmp -s "$requirements" "$venv/requirements.txt" && return
  # Given a link, venv empties the folder that it leads to, and then refuses to go on.
  [ ! -L "$venv" ] || rm "$venv"
  "$build_dir/tools/bin/python3" -m venv --clear "$@" "$venv"
  "$venv/bin/pip" install --quiet -r "$requirements" >&2
  cp "$requirements" "$venv/requirements.txt"
}

# Configures a tree if need be, and builds it: build_tree FOLDER [MESON-OPTION…]
build_tree() {
  local tree=$1
  shift
  if [ ! -f "$tree/build.ninja" ]; then
    meson setup "$@" "$tree" "$root"
  elif ${packages_changed:-false}; then
    meson setup --reconfigure "$tree" "$root"
  fi
  ninja -C "$tree"
}

# Installs the packages for building and for any further steps given, and builds into _build.
build() {
  need_packages build "$@"
  build_tree "$build_dir" -Doptimization=3
}

# Runs a built tree's tests, and ends with their count: test_tree FOLDER [MESON-TEST-OPTION…]
test_tree() {
  local tree=$1 status=0
  shift
  rm -f "$tree/meson-logs/testlog.json"
  meson test -C "$tree" --no-rebuild --print-errorlogs "$@" || status=$?
  "$tree/tools/bin/python3" "$root/tools/count-tests.py" "$tree/meson-logs/testlog.json"
  return "$status"
}

# Makes an environment of conda-forge's newest packages, and sets $conda_dir to its folder.
need_conda() {
  local requirements=$root/tools/conda-requirements.txt
  conda_dir=$build_dir/conda
  cmp -s "$requirements" "$conda_dir/requirements.txt" && return

  if ! command -v micromamba > /dev/null; then
    echo "This needs micromamba, which conda-forge has. Put it on PATH, and then try again." >&2
    return 1
  fi

  rm -rf "$conda_dir" "$build_dir/conda-build"
  micromamba create --yes --quiet --prefix "$conda_dir" --override-channels --channel conda-forge \
    --file "$requirements" >&2
  cp "$requirements" "$conda_dir/requirements.txt"
}
