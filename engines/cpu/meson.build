if 'blas' in built_engines and 'fftw' in built_engines
  configure_file(input: 'cpu.plugin', output: 'cpu.plugin', copy: true, install_dir: engine_install_dir)
  built_engines += 'cpu'
endif
