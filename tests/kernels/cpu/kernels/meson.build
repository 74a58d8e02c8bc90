# The two engines as they are built against the shared libraries, and with a limit on OpenBLAS's
# lengths that small arrays pass. With the parent folder on the search path they shadow the others.
shared_engines = [
  shared_module('coheriq-blas', blas_sources, c_args: '-DMAX_EXTENT=100', dependencies: [engine_dep, address_space_dep, openblas_dep, threads_dep]),
  shared_module('coheriq-fftw', fftw_sources, link_whole: fftw_kernels, dependencies: [engine_dep, address_space_dep, fftw_deps, threads_dep]),
]

foreach name : ['blas', 'fftw']
  configure_file(
    input: meson.project_source_root() / 'engines' / name / name + '.plugin.in',
    output: name + '.plugin',
    configuration: engine_plugin_options['configuration'],
  )
endforeach
