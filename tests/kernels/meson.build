subdir('conformance')

reference_env = test_env
reference_env.set('COHERIQ_KERNELS_ENGINE', 'reference')
test('conformance-reference', conformance, args: ['-m', 'slow'], env: reference_env, suite: 'kernels', kwargs: test_options)

test('formula', executable('test-formula', 'test-formula.c', dependencies: [kernels_dep, m_dep]), env: reference_env, suite: 'kernels', kwargs: test_options)

# This folder has the domain's name, so its parent serves as a search path.
boxed_env = test_env
boxed_env.set('COHERIQ_PLUGIN_PATH', meson.current_build_dir() / '..')
boxed_options = test_options + {
  'suite': 'kernels',
  'depends': [runtime_targets, shared_module('boxed', 'boxed.c', dependencies: kernels_dep), fs.copyfile('boxed.plugin')],
}

hand_on = executable('test-hand-on', 'test-hand-on.c', 'engines.c', dependencies: kernels_dep)
test('hand-on', hand_on, env: boxed_env, kwargs: boxed_options)

foreach engine, selection : {'boxed': [], 'boxed+cpu': ['-p', '/dense-linear', '-p', '/fft']}
  if engine == 'boxed' or 'cpu' in built_engines
    env = boxed_env
    env.set('COHERIQ_KERNELS_ENGINE', engine)
    test('conformance-' + engine, conformance, args: selection, env: env, kwargs: boxed_options)
  endif
endforeach

if have_introspection and not is_sanitized
  test('reference', python, args: [pytest_args, files('test_reference.py')], env: reference_env, suite: 'kernels', kwargs: test_options)
endif

if 'cpu' in built_engines
  subdir('cpu')
endif
