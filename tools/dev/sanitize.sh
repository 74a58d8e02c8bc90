# shellcheck shell=bash disable=SC2154
# sanitize [OPTION…]: run the tests of the C code under ASan and UBSan, with warnings as errors
need_packages build test
# Line numbers are enough for a report. Tracking variables makes the vector code slow to compile.
build_tree "$build_dir/sanitize" -Db_sanitize=address,undefined -Db_lundef=false \
  -Doptimization=1 -Dc_args=-g1 -Dwerror=true -Dintrospection=disabled -Dpython=disabled
test_tree "$build_dir/sanitize" "$@"
