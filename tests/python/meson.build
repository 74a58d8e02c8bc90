python_options = test_options + {'suite': 'python'}
python_tests = []
slow_python_tests = []

if 'hello' in built_examples
  python_tests += 'absence'
endif

if have_python and not is_sanitized
  python_tests += ['imports', 'domains', 'functions', 'classes', 'discovery', 'tools', 'selection', 'kernels']
  python_tests += ['signatures', 'declining', 'results', 'stand_in']
  python_tests += 'adopting'
  python_tests += ['axes', 'formulas']
  python_tests += 'record'
  slow_python_tests += ['compare', 'compare_domains']
  slow_python_tests += 'pickling'

  if have_introspection
    python_tests += 'interrupt'
  endif

  if 'simd' in built_engines
    slow_python_tests += 'threadpool'
  endif

  # Numba lags behind the newest Python and NumPy.
  if run_command(python, '-c', 'import importlib.util as u, sys; sys.exit(not u.find_spec("numba"))', check: false).returncode() == 0
    slow_python_tests += 'numba'
  endif

  if have_introspection and 'hello' in built_examples
    python_tests += 'subclasses'
    python_depends = [runtime_targets, shared_module('late', 'late.c', dependencies: hello_dep)]

    # A C program gets the Python that libpeas was built for, which a conda environment's is not.
    python_prefix = run_command(python, '-c', 'import sys; print(sys.base_prefix, end="")', check: true).stdout()
    if peas_dep.found() and peas_dep.get_variable('prefix', default_value: python_prefix) == python_prefix
      python_tests += ['hosts', 'examples']
      python_depends += executable('host', 'host.c', dependencies: [kernels_dep, peas_dep], c_args: '-DPEAS_API=' + peas_dep.version().split('.')[0])
    endif
    python_options += {'depends': python_depends}
  endif

  if 'mpi' in built_engines or 'vulkan' in built_engines
    python_tests += 'placement'
    slow_python_tests += 'writes'
  endif
endif

python_env = test_env
python_env.set('BUILT_ENGINES', ' '.join(built_engines))

foreach name : python_tests + slow_python_tests
  suites = name in slow_python_tests ? ['python', 'slow'] : ['python']
  test(name, python, args: [pytest_args, files(f'test_@name@.py')], env: python_env, kwargs: python_options + {'suite': suites})
endforeach

if have_python and not is_sanitized and 'cpu' in built_engines
  cpu_env = python_env
  cpu_env.set('COHERIQ_KERNELS_ENGINE', 'cpu')
  test('formulas-on-cpu', python, args: [pytest_args, files('test_formulas.py', 'test_axes.py')], env: cpu_env, kwargs: python_options + {'suite': 'python'})
endif
