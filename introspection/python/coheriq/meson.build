package_sources = [
  '__init__.py',
  '__main__.py',
  '_activation.py',
  '_adoption.py',
  '_array.py',
  '_bundled.py',
  '_callers.py',
  '_candidate.py',
  '_classes.py',
  '_command.pyi',
  '_core.py',
  '_declining.py',
  '_domain.py',
  '_engine.py',
  '_engine_class.py',
  '_entry_points.py',
  '_errors.py',
  '_excerpt.py',
  '_formulas.py',
  '_fusing.py',
  '_gi.py',
  '_glib.py',
  '_helper.py',
  '_helper_main.py',
  '_imports.py',
  '_in_place.py',
  '_kernels.pyi',
  '_kernels_hooks.py',
  '_lazy.py',
  '_lookup.py',
  '_names.py',
  '_native.pyi',
  '_operands.py',
  '_origin.py',
  '_patching.py',
  '_pickling.py',
  '_protocols.py',
  '_remote.py',
  '_replay.py',
  '_results.py',
  '_rows.py',
  '_settling.py',
  '_sharing.py',
  '_signatures.py',
  '_source.py',
  '_storing.py',
  '_subclasses.py',
  '_threadpool.py',
  '_tracer.py',
  '_typelibs.py',
  '_vfuncs.py',
  '_workload.py',
  'kernels.py',
  'py.typed',
]

install_data(package_sources, install_dir: python_install_dirs['coheriq'], install_tag: 'python-runtime')
package_copies = []
foreach file : package_sources
  package_copies += fs.copyfile(file)
endforeach

subdir('_site')
subdir('adopted')

# Compiling takes longer than the rest of the import, and a user may be unable to store the result.
runtime_targets += custom_target(
  output: 'compiled.stamp',
  input: package_copies,
  command: [python, '-m', 'compileall', '-qf', meson.current_build_dir()],
  capture: true,
  build_by_default: true,
)
runtime_targets += package_copies

package_dir = python_site_dir / 'coheriq'
meson.add_install_script(
  python,
  '-c',
  'import compileall, os, sys; compileall.compile_dir(os.getenv("DESTDIR", "") + sys.argv[1], ddir=sys.argv[1], quiet=2)',
  package_dir,
  install_tag: 'python-bytecode',
)

libdir_from_package = run_command(relative_path, libdir, package_dir, check: true).stdout()

configure_file(
  input: '_installation.py.in',
  output: '_installation.py',
  configuration: {'VERSION': meson.project_version(), 'LIBRARY_DIR': '../../../coheriq', 'TYPELIB_DIR': '../..'},
)
install_data(
  configure_file(
    input: '_installation.py.in',
    output: '_installation.py.installed',
    configuration: {
      'VERSION': meson.project_version(),
      'LIBRARY_DIR': libdir_from_package,
      'TYPELIB_DIR': libdir_from_package / 'girepository-1.0',
    },
  ),
  rename: '_installation.py',
  install_dir: python_install_dirs['coheriq'],
  install_tag: 'python-runtime',
)

foreach name, extension : {
  '_native': {
    'sources': files(
      '../extension/adopted.c',
      '../extension/bridge.c',
      '../extension/builders.c',
      '../extension/forwarder.c',
      '../extension/interrupt.c',
      '../extension/native.c',
      '../extension/recording.c',
      '../extension/registry.c',
      '../extension/selection.c',
      '../extension/source.c',
      '../extension/tree.c',
      '../extension/watcher.c',
      '../extension/workload.c',
    ),
    'dependency': coheriq_dep,
  },
  '_kernels': {
    'sources': files(
      '../extension/buffer.c',
      '../extension/direct.c',
      '../extension/formula.c',
      '../extension/interrupt.c',
      '../extension/kernels.c',
      '../extension/loan.c',
      '../extension/process.c',
      '../extension/storage.c',
    ),
    'dependency': kernels_dep,
  },
  '_command': {'sources': files('../extension/command.c'), 'dependency': command_dep},
}
  runtime_targets += py.extension_module(
    name,
    extension['sources'],
    dependencies: [python_dep, extension['dependency']],
    install: true,
    install_dir: python_install_dirs['coheriq'],
    install_rpath: '$ORIGIN' / libdir_from_package,
  )
endforeach
