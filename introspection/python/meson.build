have_python = false
python_option = get_option('python').require(
  run_command(python, '-c', 'import sys; sys.exit(sys.version_info < (3, 11))', check: false).returncode() == 0,
  error_message: 'the Python package needs Python 3.11 or later',
)
if not python_option.allowed()
  subdir_done()
endif

py = import('python').find_installation(python.full_path(), pure: false, required: python_option)
python_dep = py.found() ? py.dependency(required: python_option) : py
if not python_dep.found() or not cc.has_header('Python.h', dependencies: python_dep, required: python_option)
  subdir_done()
endif

have_python = true

# On Debian, Meson's choice under /usr/local is a folder that Python does not search.
python_searched_dir = get_option('python.platlibdir') != '' ? '' : run_command(
  python,
  '-c',
  'import site, sys; print(*[d for d in site.getsitepackages() if d.startswith(sys.argv[1])][:1])',
  get_option('prefix') / 'lib',
  check: true,
).stdout().strip()
python_install_dirs = {}
foreach folder : ['', 'coheriq', 'coheriq/_overrides', 'coheriq/_site', 'coheriq/adopted', 'coheriq/adopted/engines', 'gi/overrides']
  python_install_dirs += {
    folder: python_searched_dir != '' ? python_searched_dir / folder : py.get_install_dir(subdir: folder),
  }
endforeach

python_site_dir = get_option('prefix') / python_install_dirs['']
python_build_dir = meson.current_build_dir()
python_dirs += python_build_dir

subdir('coheriq')
if have_introspection
  subdir('overrides')
endif
subdir('bootstrap')

runtime_targets += fs.copyfile('pytest_coheriq.py')
install_data('pytest_coheriq.py', install_dir: python_install_dirs[''], install_tag: 'python-runtime')

# Metadata of the package, through which pytest finds its plugin. A wheel has its own.
python_metadata = [
  configure_file(input: 'METADATA.in', output: 'METADATA', configuration: {'VERSION': meson.project_version()}),
  configure_file(input: 'entry_points.txt.in', output: 'entry_points.txt', configuration: {'MODULE': 'pytest_coheriq'}),
]
python_metadata_dir = 'coheriq_gobject-@0@.dist-info'.format(meson.project_version())
run_command('mkdir', '-p', python_build_dir / python_metadata_dir, check: true)
run_command('ln', '-sf', '../METADATA', '../entry_points.txt', python_build_dir / python_metadata_dir, check: true)
install_data(python_metadata, install_dir: python_site_dir / python_metadata_dir, install_tag: 'python-metadata')
