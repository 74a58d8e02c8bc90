if 'vulkan' not in built_engines
  subdir_done()
endif

splitting = executable('test-splitting', 'test-splitting.c', dependencies: [kernels_dep, m_dep])
vulkan_test_options = test_options + {
  'suite': 'vulkan',
  'depends': [
    runtime_targets,
    splitting,
    executable('scenario', 'scenario.c', dependencies: kernels_dep),
    shared_module('fake-loader', 'fake-loader.c', dependencies: [gio_dep, vulkan_headers_dep]),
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

any_length = []
foreach kernel, types : {'fft': 'complex', 'ifft': 'complex', 'rfft': 'float', 'spectrogram': 'float'}
  foreach bits : types == 'float' ? [32, 64] : [64, 128]
    any_length += ['-s', '/fft/@0@/@1@@2@/any-length'.format(kernel, types, bits)]
  endforeach
endforeach

# Each is a program, its arguments, and what COHERIQ_VULKAN_DEBUG has besides `validate`. No call may
# be handed on, and any message from the validation layer is fatal.
foreach name, run : {
  'conformance': [conformance, ['-m', 'slow', '-s', '/threads', any_length], ''],
  'conformance-staged': [conformance, ['-p', '/arrays', '-p', '/errors', '-p', '/scan'], 'discrete'],
  'conformance-large-tiles': [conformance, ['-p', '/dense-linear', '-p', '/fft', any_length], 'discrete,groups=4'],
  'lowered-limits': [splitting, '/lowered', 'discrete,range=65536,groups=3,stall-scan'],
  'large-tiles': [splitting, ['/passes', '/depth'], 'discrete'],
  'least-device': [splitting, ['/lowered/teams', '/depth'], 'no-subgroups,shared=16384'],
  'real-limits': [splitting, '/real', ''],
}
  env = test_env
  env.set('COHERIQ_KERNELS_ENGINE', 'vulkan')
  env.set('COHERIQ_STRICT', '1')
  env.set('COHERIQ_VULKAN_DEBUG', validate + run[2])
  test('vulkan-' + name, run[0], args: run[1], env: env, kwargs: vulkan_test_options)
endforeach

vulkan_scripts = ['circuits', 'engine']
if have_introspection and not is_sanitized
  vulkan_scripts += ['benchmark', 'exit']
endif
if find_program('dpkg-query', required: false).found()
  vulkan_scripts += 'bundle_terms'
endif

foreach name : vulkan_scripts
  test(
    'vulkan-' + name,
    python,
    args: [pytest_args, files('test_@0@.py'.format(name))],
    env: vulkan_env,
    kwargs: vulkan_test_options,
  )
endforeach
