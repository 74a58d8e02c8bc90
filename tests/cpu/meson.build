cpu_support_dep = declare_dependency(
  link_with: static_library('cpu-support', 'calls.c', 'support.c', dependencies: kernels_dep),
  dependencies: [kernels_dep, m_dep, threads_dep],
)

memory_test = executable('test-memory', 'test-memory.c', dependencies: cpu_support_dep)
test('memory-sharing', memory_test, args: ['-r', '/sharing'], env: test_env, suite: ['cpu', 'races'], kwargs: test_options)
# A sanitizer has an allocator of its own, with other amounts.
if not is_sanitized
  # Meson would have malloc () fill the gigabytes that this test reserves and never touches.
  amount_env = test_env
  amount_env.set('MALLOC_PERTURB_', '0')
  test('memory-amount', memory_test, args: ['-r', '/amount'], env: amount_env, suite: 'cpu', kwargs: test_options)
endif

cancel_test = executable('test-cancel', 'test-cancel.c', dependencies: [cpu_support_dep, dl_dep], export_dynamic: true)
foreach engine : ['reference', 'cpu']
  if engine == 'reference' or engine in built_engines
    env = test_env
    env.set('COHERIQ_KERNELS_ENGINE', engine)
    env.set('COHERIQ_NUM_THREADS', '2')
    test('cancel-' + engine, cancel_test, env: env, suite: 'cpu', kwargs: test_options)
  endif
endforeach

# Its argument is any engine's name. A sanitizer reserves more address space than any limit allows.
address_space_test = executable('test-address-space', 'test-address-space.c', dependencies: cpu_support_dep)
foreach engine : ['reference', 'simd', 'blas', 'fftw', 'cpu']
  if not is_sanitized and (engine == 'reference' or engine in built_engines)
    env = test_env
    env.set('COHERIQ_NUM_THREADS', engine == 'cpu' ? '4' : '2')
    suite = engine == 'cpu' ? 'cpu' : ['cpu', 'slow']
    test('address-space-' + engine, address_space_test, args: engine, env: env, suite: suite, kwargs: test_options)
  endif
endforeach

if 'simd' not in built_engines
  subdir_done()
endif

simd_tests = {}
foreach name : ['edges', 'jobs', 'ranges', 'workers']
  simd_tests += {
    name: executable(
      'test-' + name,
      f'test-@name@.c',
      dependencies: cpu_support_dep,
    ),
  }
endforeach

test('jobs', simd_tests['jobs'], env: test_env, suite: ['cpu', 'races'], kwargs: test_options)
test('workers', simd_tests['workers'], env: test_env, suite: 'cpu', kwargs: test_options)

simd_env = test_env
simd_env.set('COHERIQ_KERNELS_ENGINE', 'simd')
simd_env.set('COHERIQ_STRICT', '1')
simd_options = test_options

# Each instruction set that this machine can run, with thread counts.
simd_runs = {'baseline': ['4']}
foreach name, features : {'avx2': ['avx2', 'fma'], 'avx512': ['avx512f', 'avx512dq']}
  probe = 'int main (void) { return !__builtin_cpu_supports ("@0@") || !__builtin_cpu_supports ("@1@"); }'
  if name in simd_sets and meson.can_run_host_binaries()
    if cc.run(probe.format(features[0], features[1]), name: name + ' on this processor').returncode() == 0
      simd_runs += {name: is_sanitized ? ['3'] : ['1', '2', '3']}
    endif
  endif
endforeach

# With sanitizers, the emulated vectors take minutes to compile, and the longest arrays to check.
if not is_sanitized
  subdir('portable/kernels')
  simd_runs += {'baseline': ['1', '4'], 'portable': ['2'], 'wide': ['7']}
  simd_options += {'depends': runtime_targets + portable_module}

  test('conformance-slow', conformance, args: ['-m', 'slow', '-p', '/long', '-p', '/threads'], env: simd_env, suite: 'cpu', kwargs: test_options)
endif

simd_cases = []
foreach class : ['elementwise-map', 'reduction', 'scan', 'stencil', 'all-pairs', 'divergent']
  simd_cases += ['-p', '/' + class]
endforeach

foreach name, thread_counts : simd_runs
  env = simd_env
  env.set('COHERIQ_SIMD', name)
  if name not in simd_sets
    env.set('COHERIQ_PLUGIN_PATH', meson.current_build_dir() / 'portable')
  endif

  foreach n_threads : thread_counts
    threads_env = env
    threads_env.set('COHERIQ_NUM_THREADS', n_threads)
    test(f'conformance-@name@-@n_threads@', conformance, args: simd_cases, env: threads_env, suite: 'cpu', kwargs: simd_options)
  endforeach

  test('edges-' + name, simd_tests['edges'], env: env, suite: 'cpu', kwargs: simd_options)
  test('ranges-' + name, simd_tests['ranges'], env: env, suite: 'cpu', kwargs: simd_options)
endforeach

# A builder who asks for AVX everywhere gets it, and link-time optimization leaves no code to read.
if 'avx512' in simd_sets and cc.get_define('__AVX__') == '' and not get_option('b_lto') and not is_sanitized
  test('objects', python, args: [pytest_args, files('test_objects.py')], env: test_env, suite: 'cpu', kwargs: test_options)
endif
