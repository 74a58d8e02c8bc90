subdir('kernels')

cpu_host = executable('test-host', 'test-host.c', dependencies: [kernels_dep, m_dep, openblas_dep, fftw_deps])
cpu_options = test_options + {'depends': [runtime_targets, shared_engines], 'suite': 'kernels'}

# Five threads make uneven shares, and six a grid of tiles.
foreach name, setup : {
  'cpu': ['5', '', blas_is_private, ['-m', 'slow', '-s', '/long']],
  'cpu-shared': ['6', meson.current_build_dir(), false, ['-p', '/dense-linear', '-p', '/fft']],
}
  env = test_env
  env.set('COHERIQ_KERNELS_ENGINE', 'cpu')
  env.set('COHERIQ_STRICT', '1')
  env.set('COHERIQ_NUM_THREADS', setup[0])
  env.set('COHERIQ_PLUGIN_PATH', setup[1])

  test('conformance-' + name, conformance, args: setup[3], env: env, kwargs: cpu_options)
  test('host-' + name, cpu_host, args: setup[2] ? 'private' : 'shared', env: env, kwargs: cpu_options)
endforeach

foreach name, folder : {'blas': '/dense-linear', 'fftw': '/fft'}
  env = test_env
  env.set('COHERIQ_KERNELS_ENGINE', name)
  env.set('COHERIQ_STRICT', '1')
  env.set('COHERIQ_NUM_THREADS', '1')
  test('conformance-' + name, conformance, args: ['-p', folder], env: env, kwargs: cpu_options)
endforeach

env = test_env
env.set('COHERIQ_KERNELS_ENGINE', 'fftw')
env.set('COHERIQ_STRICT', '1')
env.set('COHERIQ_SIMD', 'baseline')
test('conformance-fftw-baseline', conformance, args: ['-p', '/fft'], env: env, kwargs: cpu_options)

test(
  'wisdom',
  python,
  args: [pytest_args, files('test_wisdom.py')],
  env: test_env,
  kwargs: cpu_options + {'depends': [runtime_targets, conformance]},
)
