portable_libraries = []
foreach name, width : {'portable': 16, 'wide': 64}
  foreach precision : [32, 64]
    portable_libraries += static_library(
      f'simd-@name@-@precision@',
      simd_loops_source,
      c_args: [
        simd_math_args,
        cc.get_supported_arguments('-Wno-psabi'),
        '-g1',
        '-DSIMD_PORTABLE',
        f'-DSIMD_WIDTH=@width@',
        f'-DSIMD_PRECISION=@precision@',
        f'-DSIMD_TABLE=simd_loops_@name@_@precision@',
      ],
      gnu_symbol_visibility: 'hidden',
      # Emulated vectors are slow to compile.
      override_options: ['optimization=1'],
      pic: true,
    )
  endforeach
endforeach

portable_module = shared_module(
  'simd',
  'instructions.c',
  include_directories: simd_include,
  link_whole: simd_common,
  link_with: portable_libraries,
  dependencies: [engine_dep, threads_dep],
)
configure_file(input: simd_plugin_source, output: 'simd.plugin', configuration: engine_plugin_options['configuration'])
