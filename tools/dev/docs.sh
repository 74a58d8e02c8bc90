# shellcheck shell=bash disable=SC2154
# docs: build the API reference into _build/docs, with warnings as errors
build docs
ninja -C "$build_dir" reference
echo "Open $build_dir/docs/coheriq-1/index.html"
