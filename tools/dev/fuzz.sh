# shellcheck shell=bash disable=SC2154
# fuzz [SECONDS]: run libFuzzer on each parser, for 10 seconds by default
need_packages build test fuzz
tree=$build_dir/fuzz
CC=clang build_tree "$tree" -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 \
  -Dc_args=-fsanitize=fuzzer-no-link -Dauto_features=disabled

export G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1
export XDG_CACHE_HOME=$tree/home XDG_DATA_HOME=$tree/home

for seeds in "$root"/tests/abuse/fuzz/seeds/*; do
  target=$(basename "$seeds")
  mkdir -p "$tree/corpus/$target"
  echo -n "Fuzzing $target: "
  if ! "$tree/tests/abuse/fuzz/fuzz-$target" -seed=1 -timeout=30 -max_total_time="${1:-10}" \
    -artifact_prefix="$tree/" "$tree/corpus/$target" "$seeds" > "$tree/$target.log" 2>&1; then
    grep -v "^#[0-9]" "$tree/$target.log"
    exit 1
  fi
  tail -n 1 "$tree/$target.log"
done
