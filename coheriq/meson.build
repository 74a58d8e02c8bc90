relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']
localedir_from_libdir = run_command(relative_path, get_option('prefix') / get_option('localedir'), libdir, check: true).stdout()
bindir_from_libdir = run_command(relative_path, get_option('prefix') / get_option('bindir'), libdir, check: true).stdout()

stub_from_libdir = 'coheriq-1' / 'libcoheriq-stub.so'

config = configuration_data()
config.set_quoted('COHERIQ_VERSION', meson.project_version())
config.set_quoted('COHERIQ_KERNELS_DOMAIN_VERSION', kernels_domain_version)
config.set_quoted('COHERIQ_KERNELS_OLDEST_VERSION', kernels_oldest_version)
config.set_quoted('COHERIQ_LIBDIR', libdir)
config.set_quoted('COHERIQ_BINDIR_FROM_LIBDIR', bindir_from_libdir)
config.set_quoted('COHERIQ_LOCALEDIR_FROM_LIBDIR', localedir_from_libdir)
config.set_quoted('COHERIQ_ENGINES_SUBDIR', engines_subdir)
config.set_quoted('COHERIQ_STUB_FROM_LIBDIR', stub_from_libdir)
config.set('COHERIQ_PEAS_VERSION', get_option('libpeas') == 'auto' ? 0 : get_option('libpeas').to_int())
config.set_quoted('G_LOG_DOMAIN', 'Coheriq')
configure_file(output: 'config.h', configuration: config)

public_include = include_directories('..')
private_include = include_directories('.')
headers_subdir = 'coheriq-1' / 'coheriq'

subdir('core')
subdir('select')
subdir('kernels')

# Types and fork handlers cannot be unregistered, so the libraries are never unloaded.
library_options = {
  # The file has its soname, since a wheel cannot hold a link to it.
  'soversion': '0',
  'include_directories': public_include,
  'gnu_symbol_visibility': 'hidden',
  'link_args': cc.get_supported_link_arguments('-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'),
  'install': true,
  'install_rpath': '$ORIGIN',
}

coheriq_dependencies = [gio_dep, gmodule_dep, jansson_dep, threads_dep, dl_dep, m_dep]
libcoheriq = shared_library(
  'coheriq-1',
  core_sources + select_sources,
  dependencies: coheriq_dependencies,
  kwargs: library_options,
)
coheriq_dep = declare_dependency(
  link_with: libcoheriq,
  include_directories: public_include,
  dependencies: gio_dep,
  variables: {'enginesdir': libdir / engines_subdir, 'stub': libdir / stub_from_libdir},
)

# Pairs of numbers that come from long doubles stall the processor if they are moved as vectors.
libchecks = static_library(
  'checks',
  check_sources,
  c_args: cc.get_supported_arguments('-fno-tree-slp-vectorize', '-fno-math-errno'),
  dependencies: [coheriq_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
)

libcoheriq_kernels = shared_library(
  'coheriq-kernels-1',
  kernels_sources + formula_sources + reference_sources + recording_sources,
  objects: libchecks.extract_all_objects(recursive: false),
  dependencies: [coheriq_dep, m_dep],
  kwargs: library_options,
)
kernels_dep = declare_dependency(link_with: libcoheriq_kernels, dependencies: coheriq_dep)

meson.override_dependency('coheriq-1', coheriq_dep)
meson.override_dependency('coheriq-kernels-1', kernels_dep)
install_headers('coheriq.h', 'coheriq-kernels.h', subdir: headers_subdir)
library_dirs += meson.current_build_dir()

# libcoheriq finds its engines beside itself. In the build tree, each domain there is a link.
build_engines_dir = meson.current_build_dir() / engines_subdir
run_command('mkdir', '-p', build_engines_dir, check: true)

pkgconfig.generate(
  libcoheriq,
  name: 'Coheriq',
  filebase: 'coheriq-1',
  description: 'Lets separately shipped engines accelerate a library',
  subdirs: 'coheriq-1',
  requires: gio_dep,
  # Meson reads girdir when it scans a library that depends on this one.
  variables: {'enginesdir': '${libdir}' / engines_subdir, 'stub': '${libdir}' / stub_from_libdir, 'girdir': '${prefix}' / get_option('datadir') / 'gir-1.0'},
  uninstalled_variables: {'enginesdir': build_engines_dir, 'stub': meson.current_build_dir() / stub_from_libdir, 'girdir': meson.project_build_root() / 'introspection'},
)
pkgconfig.generate(
  libcoheriq_kernels,
  name: 'Coheriq kernels',
  filebase: 'coheriq-kernels-1',
  description: 'Numerical kernels with CPU, Vulkan and MPI engines',
  subdirs: 'coheriq-1',
  requires: libcoheriq,
)

subdir('stub')
subdir('cli')
