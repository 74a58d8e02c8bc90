# shellcheck shell=bash disable=SC2154,SC2016
# lint [--fix] [PATH…]: run clang-format, clang-tidy, ruff, mypy and shellcheck
fix=false
if [ "${1:-}" = --fix ]; then
  fix=true
  shift
fi

cd "$root" || exit
build test lint
venv=$build_dir/lint-venv
need_venv "$venv" tools/lint-requirements.txt

files=$(git ls-files --cached --others --exclude-standard -- "$@" | sort -u |
  while read -r file; do [ ! -f "$file" ] || echo "$file"; done)
failed=()

# Runs a command on the files that match a pattern: check NAME PATTERN [XARGS-OPTION…] COMMAND…
check() {
  local name=$1 pattern=$2
  shift 2
  echo "Running $name"
  { grep -P "$pattern" <<< "$files" || true; } | xargs -r -d '\n' "$@" || failed+=("$name")
}

if $fix; then
  check clang-format '\.[ch]$' clang-format -i
  check ruff '\.pyi?$' "$venv/bin/ruff" check --quiet --fix-only
  check ruff '\.pyi?$' "$venv/bin/ruff" format --quiet
  exit
fi

check clang-format '\.[ch]$' clang-format --dry-run --Werror
check "ruff format" '\.pyi?$' "$venv/bin/ruff" format --quiet --diff
check "ruff check" '\.pyi?$' "$venv/bin/ruff" check --quiet
check mypy '^(?!tests/).*\.pyi?$' "$venv/bin/mypy" --cache-dir "$build_dir/mypy"
check shellcheck '^dev$|^\.ci/run$|\.sh$' shellcheck --external-sources
check clang-tidy '\.c$' -n 4 -P "$(nproc)" sh -c \
  'out=$(clang-tidy --quiet --extra-arg=-Wno-unknown-warning-option -p "$0" "$@" 2>&1) ||
   { echo "$out"; exit 1; }' "$build_dir"

if [ ${#failed[@]} -gt 0 ]; then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
