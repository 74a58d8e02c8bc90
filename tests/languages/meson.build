if not have_introspection or 'hello' not in built_examples
  subdir_done()
endif

test('annotations', python, args: [pytest_args, files('test_annotations.py')], env: test_env, suite: 'languages', kwargs: test_options)

if find_program('gjs', required: false).found()
  test('gjs', python, args: [pytest_args, files('test_gjs.py')], env: test_env, suite: 'languages', kwargs: test_options)
endif

if have_vala
  test('vala', python, args: [pytest_args, files('test_vala.py')], env: test_env, suite: 'languages', kwargs: test_options)
  test(
    'vala-kernels',
    executable('test-kernels', 'test-kernels.vala', c_args: '-w', dependencies: [kernels_dep, kernels_vapi, coheriq_vapi, gio_dep]),
    env: test_env,
    suite: 'languages',
    kwargs: test_options,
  )
endif
