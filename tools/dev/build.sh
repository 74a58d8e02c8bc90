# shellcheck shell=bash
# build: install what is missing, and build into _build, optimized
build
