if 'simd' not in built_engines
  subdir_done()
endif

simd_env = test_env
simd_env.set('COHERIQ_KERNELS_ENGINE', 'simd')
simd_env.set('COHERIQ_STRICT', '1')
test('conformance-simd', conformance, env: simd_env, suite: 'cpu', kwargs: test_options)
