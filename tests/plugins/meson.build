subdir('toy')

toy_env = test_env
toy_env.set('COHERIQ_PLUGIN_PATH', meson.current_build_dir())
toy_test_options = test_options + {'depends': runtime_targets + toy_targets, 'env': toy_env}

if peas_dep.found()
  peas_args = '-DPEAS_API=' + peas_dep.version().split('.')[0]
  peas_host = executable('host', 'host.c', dependencies: [toy_dep, peas_dep], c_args: peas_args)
  runtime_targets += peas_host
  test_options += {'depends': runtime_targets}
endif
