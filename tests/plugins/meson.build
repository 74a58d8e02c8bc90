subdir('toy')

toy_env = test_env
toy_env.set('COHERIQ_PLUGIN_PATH', meson.current_build_dir())
toy_test_options = test_options + {'depends': runtime_targets + toy_targets, 'env': toy_env}

if peas_dep.found()
  peas_args = '-DPEAS_API=' + peas_dep.version().split('.')[0]
  peas_host = executable('host', 'host.c', dependencies: [toy_dep, peas_dep], c_args: peas_args)
  runtime_targets += peas_host
  test_options += {'depends': runtime_targets}

  hosting_fixtures = [
    shared_module('linked', 'linked.c', dependencies: [toy_dep, peas_dep], c_args: peas_args),
    shared_module('claimer', 'claimer.c', dependencies: coheriq_dep),
    # As version 1.0 built it.
    shared_module('released', 'toy/fickle.c', dependencies: toy_dep, c_args: '-DCOHERIQ_VERSION_MAX_ALLOWED=COHERIQ_VERSION_1_0'),
  ]
  hosting_env = test_env
  hosting_env.set('BUILT_ENGINES', ' '.join(built_engines))

  foreach name : ['hosting'] + (have_python and have_introspection and not is_sanitized and 'hello' in built_examples ? ['hosting_python'] : [])
    test(
      name,
      python,
      args: [pytest_args, files(f'test_@name@.py')],
      env: hosting_env,
      suite: 'plugins',
      kwargs: test_options + {'depends': runtime_targets + toy_targets + hosting_fixtures},
    )
  endforeach
endif
