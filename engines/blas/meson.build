openblas_dep = dependency(
  'openblas',
  required: get_option('blas').require('simd' in built_engines, error_message: 'its base is the simd engine'),
)
if not openblas_dep.found()
  subdir_done()
endif

blas_sources = files('engine.c', 'library.c', 'product.c', 'small.c')
blas_library_dep = openblas_dep

# docs/cpu.md says why a private copy is better, where there is one that a plugin can link.
openblas_archive = openblas_dep.get_variable(pkgconfig: 'libdir', default_value: '') / 'libopenblas.a'
blas_is_private = get_option('private_libraries') and fs.is_file(openblas_archive) and cc.links(
  'void cblas_sgemm (void); void (*function) (void) = cblas_sgemm;',
  args: ['-shared', '-fPIC', '-Wl,-z,defs,-z,text,--exclude-libs,ALL,--wrap=unused', openblas_archive, '-lm', '-pthread'],
  name: 'a private OpenBLAS',
)
if blas_is_private
  blas_library_dep = declare_dependency(
    sources: files('environment.c'),
    link_args: ['-Wl,--exclude-libs,ALL,--wrap=getenv', openblas_archive],
    dependencies: openblas_dep.partial_dependency(compile_args: true),
  )
endif

# A file named libblas.so would be taken for the BLAS itself.
runtime_targets += shared_module(
  'coheriq-blas',
  blas_sources,
  c_args: cc.get_supported_arguments('-fno-plt'),
  dependencies: [engine_dep, address_space_dep, blas_library_dep, threads_dep],
  kwargs: engine_module_options,
)
configure_file(input: 'blas.plugin.in', output: 'blas.plugin', kwargs: engine_plugin_options)
built_engines += 'blas'
