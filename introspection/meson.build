have_introspection = (
  get_option('introspection')
    .require(find_program('g-ir-scanner', required: false).found(), error_message: 'g-ir-scanner is missing')
    .require(dependency('gobject-introspection-1.0', required: false).found(), error_message: 'gobject-introspection-1.0 is missing')
    .allowed()
)
if not have_introspection
  subdir_done()
endif

gir_options = {
  'nsversion': '1',
  'fatal_warnings': true,
  'extra_args': ['--warn-all', '--quiet'],
  'include_directories': public_include,
  'install': true,
  # The default, but in a form that meson-python can place in a wheel.
  'install_dir_typelib': get_option('libdir') / 'girepository-1.0',
}

coheriq_gir = gnome.generate_gir(
  libcoheriq,
  sources: core_headers + core_sources + select_headers + select_sources,
  namespace: 'Coheriq',
  identifier_prefix: 'Coheriq',
  symbol_prefix: 'coheriq',
  header: 'coheriq/coheriq.h',
  export_packages: 'coheriq-1',
  includes: 'Gio-2.0',
  kwargs: gir_options,
)

kernels_gir = gnome.generate_gir(
  libcoheriq_kernels,
  sources: kernels_headers + kernels_sources,
  namespace: 'CoheriqKernels',
  identifier_prefix: 'CoheriqKernels',
  symbol_prefix: 'coheriq_kernels',
  header: 'coheriq/coheriq-kernels.h',
  export_packages: 'coheriq-kernels-1',
  includes: coheriq_gir[0],
  kwargs: gir_options,
)

typelib_dirs += meson.current_build_dir()
runtime_targets += [coheriq_gir[1], kernels_gir[1]]
