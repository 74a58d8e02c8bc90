# These use the system's NumPy and SciPy. `./dev adopted` runs the folder with recent ones and librosa,
# and under `vulkan` too, which takes minutes on lavapipe.
if have_python and not is_sanitized and 'cpu' in built_engines
  adopted_options = test_options + {'env': python_env}
  test('adopted', python, args: [pytest_args, files('test_engines.py')], suite: 'adopted', kwargs: adopted_options)
  foreach name : ['same', 'suites', 'workloads']
    test(f'adopted-@name@', python, args: [pytest_args, files(f'test_@name@.py'), '-k', 'not vulkan'], suite: ['adopted', 'slow'], kwargs: adopted_options)
  endforeach
endif
