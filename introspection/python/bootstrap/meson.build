# libcoheriq finds this folder beside itself.
bootstrap_dir = get_option('libdir') / 'coheriq-1' / 'python'
run_command('ln', '-sfn', meson.current_build_dir(), build_engines_dir / '..' / 'python', check: true)

runtime_targets += fs.copyfile('coheriq_bootstrap.py')
install_data('coheriq_bootstrap.py', install_dir: bootstrap_dir, install_tag: 'python-runtime')

# The versions of libpeas call their Python loader differently, and warn about the other's name.
interpreter = run_command(python, '-c', 'import sys; print(sys.executable, end="")', check: true).stdout()
foreach folder, loader : {'libpeas-1': 'python3', 'libpeas-2': 'python'}
  start_plugin = configure_file(
    input: 'start.plugin.in',
    output: f'start.@folder@',
    configuration: {'LOADER': loader, 'INTERPRETER': interpreter},
  )
  install_data(
    start_plugin,
    'coheriq_start.py',
    rename: ['start.plugin', 'coheriq_start.py'],
    install_dir: bootstrap_dir / folder,
    install_tag: 'python-runtime',
  )

  build_folder = meson.current_build_dir() / folder
  run_command('mkdir', '-p', build_folder, check: true)
  run_command('ln', '-sf', f'../start.@folder@', build_folder / 'start.plugin', check: true)
  run_command('cp', files('coheriq_start.py'), build_folder, check: true)
endforeach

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
