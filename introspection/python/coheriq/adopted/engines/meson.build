engine_modules = [
  '__init__.py',
  'librosa_cpu.py',
  'librosa_vulkan.py',
  'numpy_fft_cpu.py',
  'numpy_fft_ducc.py',
  'numpy_fft_mkl.py',
  'numpy_fft_vulkan.py',
  'scipy_fft_cpu.py',
  'scipy_fft_ducc.py',
  'scipy_fft_mkl.py',
  'scipy_fft_vulkan.py',
  'scipy_signal_cpu.py',
  'scipy_signal_vulkan.py',
]

install_data(engine_modules, install_dir: python_install_dirs['coheriq/adopted/engines'], install_tag: 'python-runtime')
foreach file : engine_modules
  package_copies += fs.copyfile(file)
endforeach
