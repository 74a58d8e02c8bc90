# In the build tree this folder is the kernels domain's, with each plugin in a folder of its own.
run_command('ln', '-sfn', meson.current_build_dir(), build_engines_dir / 'kernels', check: true)

engine_install_dir = get_option('libdir') / engines_subdir / 'kernels'

configure_file(
  input: 'kernels.domain.in',
  output: 'kernels.domain',
  configuration: {'VERSION': kernels_domain_version, 'OLDEST': kernels_oldest_version, 'LIBRARY': libcoheriq_kernels.full_path()},
)
install_data(
  configure_file(
    input: 'kernels.domain.in',
    output: 'kernels.domain.installed',
    configuration: {'VERSION': kernels_domain_version, 'OLDEST': kernels_oldest_version, 'LIBRARY': '../../../libcoheriq-kernels-1.so.0'},
  ),
  rename: 'kernels.domain',
  install_dir: engine_install_dir,
)

# Each engine's folder passes these to shared_module() and to configure_file(), and adds to
# built_engines and runtime_targets.
engine_dep = declare_dependency(compile_args: '-DG_LOG_DOMAIN="Coheriq"', dependencies: [kernels_dep, m_dep])
engine_module_options = {
  'gnu_symbol_visibility': 'hidden',
  'install': true,
  'install_dir': engine_install_dir,
  'install_rpath': '$ORIGIN/../../..',
}
engine_plugin_options = {
  'configuration': {'DOMAIN_VERSION': kernels_domain_version, 'VERSION': meson.project_version()},
  'install_dir': engine_install_dir,
}
built_engines = []

foreach engine : ['simd', 'blas', 'fftw', 'cpu', 'vulkan', 'mpi', 'routed']
  subdir(engine)
endforeach
