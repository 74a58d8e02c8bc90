core_support_dep = declare_dependency(
  link_with: static_library('core-support', 'support.c', dependencies: coheriq_dep),
  include_directories: '.',
  dependencies: [toy_dep, threads_dep],
)

foreach name : ['definition', 'lineage', 'activation', 'typed', 'plugins', 'threads']
  program = executable('test-' + name, f'test-@name@.c', dependencies: core_support_dep)
  test(name, program, suite: name == 'threads' ? ['core', 'races'] : 'core', kwargs: toy_test_options)
endforeach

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
