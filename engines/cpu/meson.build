if 'blas' in built_engines and 'fftw' in built_engines
  configure_file(input: 'cpu.plugin.in', output: 'cpu.plugin', kwargs: engine_plugin_options)
  run_command('ln', '-sf', stub.full_path(), meson.current_build_dir() / 'libcpu.so', check: true)
  install_symlink('libcpu.so', pointing_to: '../../libcoheriq-stub.so', install_dir: engine_install_dir)
  built_engines += 'cpu'
endif
