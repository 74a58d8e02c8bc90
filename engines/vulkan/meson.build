# The loader is opened at run time, so only its headers are needed here.
vulkan_dep = dependency('vulkan', version: '>= 1.3.204', required: get_option('vulkan'))
glslc = find_program('glslc', required: get_option('vulkan'))
if not vulkan_dep.found() or not glslc.found()
  subdir_done()
endif

vulkan_headers_dep = vulkan_dep.partial_dependency(compile_args: true, includes: true)

subdir('shaders')

# A test compiles every shader with these alone.
vulkan_compiler_sources = files(
  'api.c',
  'cache.c',
  'device.c',
  'instance.c',
  'linker.c',
  'options.c',
  'pipelines.c',
  'shaders.c',
)
vulkan_include = include_directories('.')

runtime_targets += shared_module(
  'coheriq-vulkan',
  'array.c',
  'batch.c',
  'commands.c',
  'dense.c',
  'divergent.c',
  'elementwise.c',
  'engine.c',
  'expression.c',
  'fft.c',
  'fft-bluestein.c',
  'fft-plan.c',
  'fft-pow2.c',
  'fft-radix.c',
  'fold.c',
  'job.c',
  'lifetime.c',
  'memory.c',
  'pairs.c',
  'pass.c',
  'product.c',
  'program.c',
  'queue.c',
  'recipe.c',
  'reduction.c',
  'scan.c',
  'short-time.c',
  'stencil.c',
  'tally.c',
  'transform.c',
  'transpose.c',
  vulkan_compiler_sources,
  vulkan_shaders,
  dependencies: [engine_dep, vulkan_headers_dep, dl_dep, threads_dep],
  kwargs: engine_module_options,
)

configure_file(input: 'vulkan.plugin.in', output: 'vulkan.plugin', kwargs: engine_plugin_options)
built_engines += 'vulkan'
