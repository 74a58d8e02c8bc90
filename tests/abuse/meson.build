if have_introspection
  test('properties', python, args: [pytest_args, files('test_properties.py')], env: test_env, suite: 'abuse', kwargs: test_options)
endif

if not is_sanitized
  scale = executable('scale', 'scale.c', dependencies: core_support_dep)
  test(
    'scale',
    python,
    args: [pytest_args, files('test_scale.py')],
    env: test_env,
    suite: ['abuse', 'slow'],
    kwargs: test_options + {'depends': scale},
  )
endif

subdir('fuzz')
