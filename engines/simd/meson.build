if get_option('simd').disabled()
  subdir_done()
endif

# The width of each instruction set's vectors in bytes, and its flags.
simd_sets = {'baseline': [16, []]}
if host_machine.cpu_family() == 'x86_64'
  foreach name, set : {'avx2': [32, ['-mavx2', '-mfma']], 'avx512': [64, ['-mavx512f', '-mavx512dq', '-mfma']]}
    if cc.has_multi_arguments(set[1])
      simd_sets += {name: set}
    endif
  endforeach
endif

# Compensated sums and NaN need arithmetic as it is written, whatever the builder's own flags say.
simd_math_args = cc.get_supported_arguments('-fno-fast-math', '-ffp-contract=off', '-fno-math-errno')
simd_loops_source = files('vector/loops.c')

# The C library's vector functions. x86's are complete from glibc 2.35 on; without them, an
# expression calls the scalar ones.
mvec_dep = cc.find_library('mvec', required: false)
if not (mvec_dep.found() and cc.has_function('_ZGVeN8v_tanh', dependencies: mvec_dep))
  mvec_dep = dependency('', required: false)
endif

simd_libraries = []
simd_args = []

foreach name, set : simd_sets
  foreach precision : [32, 64]
    simd_libraries += static_library(
      'simd-@0@-@1@'.format(name, precision),
      simd_loops_source,
      c_args: [
        set[1],
        simd_math_args,
        mvec_dep.found() ? '-DSIMD_HAVE_MVEC' : [],
        '-DSIMD_WIDTH=@0@'.format(set[0]),
        '-DSIMD_PRECISION=@0@'.format(precision),
        '-DSIMD_TABLE=simd_loops_@0@_@1@'.format(name, precision),
      ],
      dependencies: mvec_dep,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
  simd_args += '-DSIMD_HAVE_' + name.to_upper()
endforeach

# The engines that are built on this one link it too.
address_space_dep = declare_dependency(
  link_with: static_library(
    'address-space',
    'address-space.c',
    dependencies: [engine_dep, threads_dep],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
)

# All that does not depend on which instruction sets are built.
simd_common = static_library(
  'simd-common',
  'divergent.c',
  'elementwise.c',
  'engine.c',
  'event.c',
  'expression/interpreter.c',
  'expression/map.c',
  'expression/program.c',
  'expression/reduce.c',
  'host.c',
  'kernels.c',
  'pairs.c',
  'pool.c',
  'reduction.c',
  'scan.c',
  'stencil.c',
  'transpose.c',
  c_args: [simd_math_args, cc.get_supported_arguments('-fno-plt')],
  dependencies: [engine_dep, address_space_dep, threads_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
simd_plugin_source = files('simd.plugin.in')
simd_include = include_directories('.')

simd_module = shared_module(
  'simd',
  'instructions.c',
  c_args: simd_args,
  link_whole: simd_common,
  link_with: simd_libraries,
  dependencies: [engine_dep, address_space_dep, threads_dep],
  kwargs: engine_module_options,
)
configure_file(input: simd_plugin_source, output: 'simd.plugin', kwargs: engine_plugin_options)

runtime_targets += simd_module
built_engines += 'simd'
