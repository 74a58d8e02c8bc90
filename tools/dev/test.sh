# shellcheck shell=bash disable=SC2154
# test [OPTION…]: build, and run the tests; options go to `meson test`
build test
test_tree "$build_dir" "$@"
