core_support_dep = declare_dependency(
  link_with: static_library('core-support', 'support.c', dependencies: coheriq_dep),
  include_directories: '.',
  dependencies: [toy_dep, threads_dep],
)

foreach name : ['definition', 'lineage', 'activation', 'typed', 'plugins', 'threads']
  program = executable('test-' + name, f'test-@name@.c', dependencies: core_support_dep)
  test(name, program, suite: name == 'threads' ? ['core', 'races'] : 'core', kwargs: toy_test_options)
endforeach

test_async = executable('test-async', 'test-async.c', dependencies: [core_support_dep, kernels_dep])
test('async', test_async, args: ['-p', '/async/quick'], suite: ['core', 'races'], kwargs: toy_test_options)
test('async-auto', test_async, args: ['-p', '/async/slow'], suite: ['core', 'slow'], kwargs: toy_test_options)

subdir('plugins/toy')
test(
  'fork',
  executable('test-fork', 'test-fork.c', dependencies: [core_support_dep, kernels_dep], export_dynamic: true),
  suite: ['core', 'races'],
  kwargs: toy_test_options + {'depends': toy_test_options['depends'] + stalled_plugin},
)

watched = executable('watched', 'watch/watched.c', dependencies: [toy_dep, kernels_dep])
test(
  'watch',
  python,
  args: [pytest_args, files('watch/test_watch.py')],
  suite: 'core',
  kwargs: toy_test_options + {'depends': toy_test_options['depends'] + watched},
)

test('circles', python, args: [pytest_args, files('test_circles.py')], env: test_env, suite: 'core', kwargs: test_options)

# Its programs are linked without a sanitizer's library. The target gives clang-tidy the flags.
executable('shapes', 'languages/shapes.c', dependencies: kernels_dep, build_by_default: false)
if not is_sanitized
  test('languages', python, args: [pytest_args, files('languages/test_languages.py')], env: test_env, suite: 'core', kwargs: test_options)
endif

if have_introspection
  test('introspection', python, args: [pytest_args, files('test_introspection.py')], suite: 'core', kwargs: toy_test_options)
endif

# The bound is for optimized code, where dispatch ends in a tail call.
if 'hello' in built_examples and get_option('optimization') in ['2', '3'] and not is_sanitized
  dispatch_calls = executable(
    'dispatch-calls',
    'dispatch/calls.c',
    link_with: shared_library('plain', 'dispatch/plain.c'),
    dependencies: hello_dep,
  )
  test(
    'dispatch',
    python,
    args: [pytest_args, files('dispatch/test_dispatch.py')],
    env: test_env,
    suite: 'core',
    kwargs: test_options + {'depends': runtime_targets + dispatch_calls},
  )
endif
