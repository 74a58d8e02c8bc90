# shellcheck shell=bash disable=SC2154
# wheel DIR [PYTHON]: write the two manylinux wheels, for the build's Python or another
if [ $# != 1 ] && [ $# != 2 ]; then
  usage >&2
  exit 2
fi

build wheel >&2
venv=$build_dir/wheel-venv
need_venv "$venv" "$root/tools/wheel-requirements.txt"

# Only the extension modules depend on the interpreter, so its tree has nothing else that is optional.
extension_tree=$build_dir
if [ $# = 2 ]; then
  interpreter=$("$2" -c 'import sys; print(sys.executable)')
  extension_tree=$build_dir/wheel-$("$2" -c 'import sysconfig; print(sysconfig.get_config_var("SOABI"))')
  build_tree "$extension_tree" -Doptimization=3 -Ddebug=false -Dauto_features=disabled \
    -Dtests=false -Dpython=enabled -Dinterpreter="$interpreter" >&2
fi

PATH=$venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1 \
  python "$root/tools/bundle/wheels.py" -- "$build_dir" "$extension_tree" "$1"
