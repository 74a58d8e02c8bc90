# shellcheck shell=bash disable=SC2154
# races: run the tests that race threads, under ThreadSanitizer
need_packages build test
build_tree "$build_dir/races" -Db_sanitize=thread -Db_lundef=false -Doptimization=1 \
  -Dauto_features=disabled -Dsimd=enabled
test_tree "$build_dir/races" --suite races
