adopted_sources = [
  '__init__.py',
  '_backend.py',
  '_convolution.py',
  '_definition.py',
  '_ducc.py',
  '_frames.py',
  '_kernels.py',
  '_librosa.py',
  '_mkl.py',
  '_numpy_fft.py',
  '_scipy_fft.py',
  '_scipy_signal.py',
  '_transforms.py',
  '_workloads.py',
  'librosa.py',
  'numpy_fft.py',
  'scipy_fft.py',
  'scipy_signal.py',
]

install_data(adopted_sources, install_dir: python_install_dirs['coheriq/adopted'], install_tag: 'python-runtime')
foreach file : adopted_sources
  package_copies += fs.copyfile(file)
endforeach

# A description makes the command start Python, which a sanitizer would report as leaks.
foreach domain : get_option('b_sanitize') == 'none' ? ['numpy.fft', 'scipy.fft', 'scipy.signal', 'librosa'] : []
  configure_file(
    input: 'adopted.domain.in',
    output: f'@domain@.domain',
    configuration: {'MODULE': domain.underscorify()},
    install_dir: get_option('libdir') / engines_subdir / domain,
    install_tag: 'python-runtime',
  )
  run_command('mkdir', '-p', build_engines_dir / domain, check: true)
  run_command('ln', '-sf', meson.current_build_dir() / f'@domain@.domain', build_engines_dir / domain, check: true)
endforeach

subdir('engines')
