project(
  'coheriq',
  'c',
  version: '1.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['buildtype=debugoptimized', 'c_std=gnu11', 'warning_level=2'],
)

fs = import('fs')
gnome = import('gnome')
pkgconfig = import('pkgconfig')
cc = meson.get_compiler('c')

# Engines state which of these they were written for, so it changes only when they must.
kernels_domain_version = '1.1'
kernels_oldest_version = '1.0'

libdir = get_option('prefix') / get_option('libdir')
engines_subdir = 'coheriq-1' / 'engines'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="coheriq-1"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

gio_dep = dependency('gio-2.0', version: '>= 2.74')
gmodule_dep = dependency('gmodule-no-export-2.0')
jansson_dep = dependency('jansson', version: '>= 2.14')
threads_dep = dependency('threads')
dl_dep = dependency('dl')
m_dep = cc.find_library('m', required: false)

# Only the tests that play a host link libpeas. The library looks for it when it runs.
peas_names = {'auto': ['libpeas-2', 'libpeas-1.0'], '1': ['libpeas-1.0'], '2': ['libpeas-2']}
peas_dep = dependency('', required: false)
foreach name : peas_names[get_option('libpeas')]
  if not peas_dep.found()
    peas_dep = dependency(name, required: false)
  endif
endforeach

# A distribution's PyGObject serves its own interpreter, which need not be the first on PATH.
python_names = get_option('interpreter') != '' ? [get_option('interpreter')] : ['python3', '/usr/bin/python3']
python = find_program(python_names)
foreach name : python_names
  candidate = find_program(name, required: false)
  if candidate.found() and run_command(candidate, '-c', 'import gi', check: false).returncode() == 0
    python = candidate
    break
  endif
endforeach

# Where the build tree keeps what its programs look for. Each part adds its own folders, and both
# the tests and `./dev run` get them.
program_dirs = [meson.current_build_dir() / 'tools' / 'bin']
library_dirs = []
typelib_dirs = []
python_dirs = []
# What a test may need without linking it: programs, plugins and typelibs.
runtime_targets = []

subdir('coheriq')
subdir('engines')
subdir('introspection')
subdir('introspection/python')
subdir('introspection/vapi')
subdir('examples')
subdir('tools')
subdir('po')
subdir('data')
subdir('docs')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif

summary({'engines': built_engines, 'introspection': have_introspection}, list_sep: ', ')
