if have_python and have_introspection and 'cpu' in built_engines
  test('guides', python, args: [pytest_args, files('test_guides.py')], env: test_env, suite: 'guides', kwargs: test_options)
endif
