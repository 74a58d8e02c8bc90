# Each shader is built for both precisions, and with and without subgroups if it uses them.
subgroup_shaders = ['ball', 'pairs', 'scan']
other_shaders = [
  'chirp',
  'expression',
  'fft',
  'fold',
  'frames',
  'gemm',
  'gemv',
  'gevm',
  'lines',
  'radix',
  'stencil',
  'transpose',
  'unpack',
]

# The linker needs this shader's functions apart and named. From SPIR-V 1.4 on, a shader would count
# as using every binding that it declares.
options_for_linking = ['-O0', '--target-spv=spv1.3']
spirv_targets = []
spirv_entries = ''

foreach name : subgroup_shaders + other_shaders
  foreach bits : name == 'ball' ? [32] : [32, 64]
    foreach subgroups : name in subgroup_shaders ? [0, 1] : [0]
      output = '@0@-@1@@2@.spv'.format(name, bits, subgroups == 1 ? '-subgroups' : '')
      spirv_entries += '<file>@0@</file>'.format(output)
      spirv_targets += custom_target(
        output,
        input: name + '.comp',
        output: output,
        depfile: output + '.d',
        command: [
          glslc,
          ['--target-env=vulkan1.2', '-Werror', '-MD', '-MF', '@DEPFILE@'],
          name == 'expression' ? options_for_linking : ['-O'],
          ['-DDOUBLE=@0@'.format(bits == 64 ? 1 : 0), '-DSUBGROUPS=@0@'.format(subgroups)],
          ['-o', '@OUTPUT@', '@INPUT@'],
        ],
      )
    endforeach
  endforeach
endforeach

vulkan_shaders = gnome.compile_resources(
  'shaders',
  configure_file(
    input: 'shaders.gresource.xml.in',
    output: 'shaders.gresource.xml',
    configuration: {'FILES': spirv_entries},
  ),
  c_name: 'vulkan_spirv',
  dependencies: spirv_targets,
)
