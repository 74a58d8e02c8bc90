executable('bench-enable', 'enable.c', dependencies: kernels_dep)
executable('bench-ceiling', 'ceiling.c', c_args: ['-O3', '-ffp-contract=fast'], dependencies: [gio_dep, m_dep])

harness_env = test_env
harness_env.prepend('PYTHONPATH', meson.current_source_dir(), meson.current_source_dir() / '..' / 'examples')
test('harness', python, args: [pytest_args, files('test_harness.py')], env: harness_env, suite: 'bench', kwargs: test_options)
