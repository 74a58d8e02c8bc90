# shellcheck shell=bash disable=SC2154
# abi [--refresh]: compare the C ABI and the Python API with the baselines in abi/, or refresh them
build test abi
"$build_dir/tools/bin/python3" "$root/abi/check.py" "$build_dir" "$@"
