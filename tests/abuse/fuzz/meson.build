# `./dev fuzz` builds with Clang's instrumentation, and libFuzzer then drives each target. In any
# other build a target replays its seeds.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

# The targets call private functions, so they take the library's objects. They take all, since
# nothing refers to the one that installs `auto`.
fuzz_library = static_library(
  'fuzz',
  objects: libcoheriq.extract_all_objects(recursive: true),
  dependencies: coheriq_dependencies,
)

foreach target : ['formula', 'names', 'passport', 'plugin-file', 'recording', 'replies', 'versions']
  program = executable(
    'fuzz-' + target,
    [target + '.c', 'fuzz.c', is_fuzzing ? [] : 'replay.c'],
    include_directories: public_include,
    link_whole: target == 'formula' ? [] : fuzz_library,
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [],
    dependencies: target == 'formula' ? kernels_dep : coheriq_dependencies,
  )
  if not is_fuzzing
    test('fuzz-' + target, program, args: meson.current_source_dir() / 'seeds' / target, env: test_env, suite: 'abuse', kwargs: test_options)
  endif
endforeach
