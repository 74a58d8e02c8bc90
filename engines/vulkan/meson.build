# The loader is opened at run time, so only its headers are needed here.
vulkan_dep = dependency('vulkan', version: '>= 1.3.204', required: get_option('vulkan'))
glslc = find_program('glslc', required: get_option('vulkan'))
if not vulkan_dep.found() or not glslc.found()
  subdir_done()
endif

vulkan_headers_dep = vulkan_dep.partial_dependency(compile_args: true, includes: true)

subdir('shaders')

runtime_targets += shared_module(
  'coheriq-vulkan',
  'api.c',
  'array.c',
  'cache.c',
  'commands.c',
  'dense.c',
  'device.c',
  'divergent.c',
  'elementwise.c',
  'engine.c',
  'fft.c',
  'instance.c',
  'job.c',
  'memory.c',
  'options.c',
  'pairs.c',
  'pipelines.c',
  'queue.c',
  'reduction.c',
  'scan.c',
  'stencil.c',
  'tally.c',
  vulkan_shaders,
  dependencies: [engine_dep, vulkan_headers_dep, dl_dep, threads_dep],
  kwargs: engine_module_options,
)

configure_file(input: 'vulkan.plugin.in', output: 'vulkan.plugin', kwargs: engine_plugin_options)
built_engines += 'vulkan'
