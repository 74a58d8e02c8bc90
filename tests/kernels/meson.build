subdir('conformance')

reference_env = test_env
reference_env.set('COHERIQ_KERNELS_ENGINE', 'reference')
test('conformance-reference', conformance, args: ['-m', 'slow'], env: reference_env, suite: 'kernels', kwargs: test_options)
