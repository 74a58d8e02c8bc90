mpirun = find_program('mpirun', required: false)

if 'mpi' in built_engines and mpirun.found()
  # These programs define some MPI functions, to count the engine's calls of them.
  rank_options = {'dependencies': [kernels_dep, mpi_dep.as_system(), m_dep], 'export_dynamic': true}
  rank_support = files('spy.c', 'support.c')
  rank_programs = [
    conformance,
    executable('test-ranks', 'test-ranks.c', 'kernels.c', 'mappings.c', rank_support, kwargs: rank_options),
    executable('scenario', 'scenario.c', rank_support, kwargs: rank_options),
    executable('bench-ranks', '../bench/mpi.c', dependencies: [kernels_dep, m_dep]),
  ]

  if 'vulkan' in built_engines
    # For the fake loader.
    rank_programs += vulkan_test_options['depends']
  endif

  mpi_env = test_env
  mpi_env.set('BUILT_ENGINES', ' '.join(built_engines))
  mpi_env.set('IS_SANITIZED', is_sanitized ? '1' : '')
  mpi_tests = ['kernels', 'job']
  if 'heat' in built_examples
    mpi_tests += 'examples'
  endif
  if have_python and not is_sanitized
    mpi_tests += 'python'
  endif

  foreach name : mpi_tests
    test(
      'mpi-' + name,
      python,
      args: [pytest_args, files('test_mpi_@0@.py'.format(name))],
      env: mpi_env,
      suite: 'mpi',
      # Ranks that wait for a core keep the others waiting.
      is_parallel: name != 'kernels',
      kwargs: test_options + {'depends': [runtime_targets, rank_programs]},
    )
  endforeach

  if 'cpu' in built_engines and not is_sanitized
    alone_env = test_env
    foreach name, value : {'pml': 'ob1', 'btl': 'self', 'plm': 'isolated', 'oob_tcp_if_include': 'lo'}
      alone_env.set('OMPI_MCA_' + name, value)
    endforeach
    test('address-space-mpi', address_space_test, args: 'mpi+cpu', env: alone_env, suite: ['mpi', 'slow'], kwargs: test_options)
  endif

  # Over TCP a message moves only while its ranks are in MPI, and large ones go another way.
  tcp_env = mpi_env
  tcp_env.set('MPI_TRANSPORT', 'tcp')
  foreach name : mpi_tests
    test(
      'mpi-tcp-' + name,
      python,
      args: [pytest_args, files('test_mpi_@0@.py'.format(name))],
      env: tcp_env,
      suite: ['mpi', 'slow'],
      is_parallel: false,
      kwargs: test_options + {'depends': [runtime_targets, rank_programs]},
    )
  endforeach
endif
