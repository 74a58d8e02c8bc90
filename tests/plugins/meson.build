subdir('toy')

toy_env = test_env
toy_env.set('COHERIQ_PLUGIN_PATH', meson.current_build_dir())
toy_test_options = test_options + {'depends': runtime_targets + toy_targets, 'env': toy_env}
