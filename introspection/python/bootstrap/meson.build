# libcoheriq finds this folder beside itself.
bootstrap_dir = get_option('libdir') / 'coheriq-1' / 'python'
run_command('ln', '-sfn', meson.current_build_dir(), build_engines_dir / '..' / 'python', check: true)

runtime_targets += fs.copyfile('coheriq_bootstrap.py')
install_data('coheriq_bootstrap.py', install_dir: bootstrap_dir, install_tag: 'python-runtime')

configure_file(
  input: 'bootstrap.plugin.in',
  output: 'bootstrap.plugin',
  configuration: {
    'LOADER': peas_dep.version().version_compare('>= 1.99') ? 'python' : 'python3',
    'INTERPRETER': run_command(python, '-c', 'import sys; print(sys.executable, end="")', check: true).stdout(),
  },
  install_dir: bootstrap_dir,
  install_tag: 'python-runtime',
)

configure_file(input: 'package-dir.in', output: 'package-dir', configuration: {'DIR': python_build_dir})
install_data(
  configure_file(
    input: 'package-dir.in',
    output: 'package-dir.installed',
    configuration: {
      'DIR': run_command(relative_path, python_site_dir, get_option('prefix') / bootstrap_dir, check: true).stdout(),
    },
  ),
  rename: 'package-dir',
  install_dir: bootstrap_dir,
  install_tag: 'python-runtime',
)
