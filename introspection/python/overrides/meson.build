override_sources = ['Coheriq.py', 'CoheriqKernels.py']

# PyGObject looks for gi/overrides in every folder on sys.path. A wheel leaves that copy out, since
# `import gi` would then succeed without PyGObject. The package points PyGObject to the other.
install_data(override_sources, install_dir: python_install_dirs['coheriq/_overrides'], install_tag: 'python-runtime')
run_command('mkdir', '-p', python_build_dir / 'gi', check: true)
run_command('ln', '-sfn', meson.current_build_dir(), python_build_dir / 'gi' / 'overrides', check: true)

foreach file : override_sources
  runtime_targets += fs.copyfile(file, install: true, install_dir: python_install_dirs['gi/overrides'], install_tag: 'python-overrides')
endforeach
