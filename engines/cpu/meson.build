if 'blas' in built_engines and 'fftw' in built_engines
  runtime_targets += fs.copyfile('cpu.plugin', install: true, install_dir: engine_install_dir)
  built_engines += 'cpu'
endif
