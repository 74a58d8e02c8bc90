if 'vulkan' not in built_engines
  subdir_done()
endif

splitting = executable('test-splitting', 'test-splitting.c', 'compare.c', dependencies: [kernels_dep, m_dep])
shapes = executable('test-shapes', 'test-shapes.c', 'compare.c', dependencies: [kernels_dep, m_dep])
accuracy = executable('test-accuracy', 'test-accuracy.c', 'compare.c', dependencies: [kernels_dep, m_dep])
vulkan_test_options = test_options + {
  'suite': 'vulkan',
  'depends': [
    runtime_targets,
    splitting,
    shapes,
    accuracy,
    executable('scenario', 'scenario.c', dependencies: kernels_dep),
    shared_module('fake-loader', 'fake-loader.c', dependencies: [gio_dep, vulkan_headers_dep]),
    shared_module(
      'faulty-loader',
      'faulty-loader.c',
      c_args: '-DREAL_LOADER="@0@"'.format(vulkan_dep.get_variable('libdir') / 'libvulkan.so.1'),
      dependencies: [gio_dep, vulkan_headers_dep, dl_dep],
    ),
    executable(
      'compile-shaders',
      'compile-shaders.c',
      vulkan_compiler_sources,
      vulkan_shaders,
      include_directories: vulkan_include,
      dependencies: [engine_dep, vulkan_headers_dep, dl_dep],
    ),
  ],
}

# Under the sanitizers the layer is several times as slow, and checks nothing more.
validate = is_sanitized ? '' : 'validate,'
vulkan_env = test_env
vulkan_env.set('COHERIQ_TEST_VALIDATE', validate)
# Newer validation layers follow a shader's accesses only when asked to.
vulkan_env.set('VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC', 'true')

# Mesa caches compiled shaders only if the folder is there.
run_command('mkdir', '-p', test_variables['XDG_CACHE_HOME'], check: true)

slow_vulkan_test_options = vulkan_test_options + {'suite': ['vulkan', 'slow']}

# Each is a program, its arguments, and what COHERIQ_VULKAN_DEBUG has besides `validate`. No call may
# be handed on, and any message from the validation layer is fatal.
quick_runs = {
  'conformance': [conformance, ['-s', '/fft', '-s', '/expression', '-s', '/reduction', '-s', '/dense-linear'], ''],
  'conformance-staged': [conformance, ['-p', '/arrays', '-p', '/errors', '-p', '/scan'], 'discrete'],
  'lowered-limits': [splitting, '/lowered', 'discrete,range=65536,groups=3,stall-scan'],
  'large-tiles': [splitting, ['/passes', '/depth'], 'discrete'],
  'least-device': [splitting, ['/lowered/teams', '/depth'], 'no-subgroups,shared=16384'],
}
slow_runs = {
  # Lavapipe takes more than a minute to compile the shaders of these.
  'conformance-compiled': [conformance, ['-p', '/fft', '-p', '/expression', '-p', '/reduction', '-p', '/dense-linear'], ''],
  'any-rank': [shapes, [], 'range=65536'],
  'conformance-long': [conformance, ['-m', 'slow', '-p', '/long'], ''],
  'conformance-large-tiles': [conformance, ['-p', '/dense-linear', '-p', '/fft'], 'discrete,groups=4'],
  'accuracy': [accuracy, [], ''],
  'real-limits': [splitting, '/real', ''],
  'shapes': [splitting, ['/any-length', '/shares', '/distances'], ''],
  'sliced': [splitting, '/sliced', 'discrete,slice=1'],
  'least-workgroups': [splitting, '/sliced', 'threads=64,shared=16384'],
}

foreach name, run : quick_runs + slow_runs
  env = test_env
  env.set('COHERIQ_KERNELS_ENGINE', 'vulkan')
  env.set('COHERIQ_STRICT', '1')
  env.set('COHERIQ_VULKAN_DEBUG', validate + run[2])
  options = name in slow_runs ? slow_vulkan_test_options : vulkan_test_options
  test('vulkan-' + name, run[0], args: run[1], env: env, kwargs: options)
endforeach

# Lavapipe's subgroup is one vector. The runs above have 8 lanes on most processors. The
# transforms, products and maps use no subgroups, and would take most of the time, in compiling.
foreach lanes : [4, 16]
  env = test_env
  env.set('COHERIQ_KERNELS_ENGINE', 'vulkan@llvmpipe')
  env.set('COHERIQ_STRICT', '1')
  env.set('LP_NATIVE_VECTOR_WIDTH', (32 * lanes).to_string())
  env.set('MESA_SHADER_CACHE_DISABLE', 'true')
  test('vulkan-subgroups-of-@0@'.format(lanes), conformance, args: ['-s', '/fft', '-s', '/dense-linear', '-s', '/expression'], env: env, kwargs: slow_vulkan_test_options)
endforeach

if not is_sanitized
  test('vulkan-address-space-sweep', address_space_test, args: 'vulkan', env: test_env, kwargs: slow_vulkan_test_options)
endif

quick_scripts = ['circuits', 'engine']
slow_scripts = ['real_gpus']
if not is_sanitized
  slow_scripts += ['address_space', 'report', 'spills']
endif
if have_introspection and not is_sanitized
  quick_scripts += ['benchmark', 'exit']
endif
if find_program('dpkg-query', required: false).found()
  quick_scripts += 'bundle_terms'
endif

foreach name : quick_scripts + slow_scripts
  test(
    'vulkan-' + name,
    python,
    args: [pytest_args, files('test_@0@.py'.format(name))],
    env: vulkan_env,
    kwargs: name in slow_scripts ? slow_vulkan_test_options : vulkan_test_options,
  )
endforeach
