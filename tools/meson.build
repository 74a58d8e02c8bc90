subdir('bin')

build_paths = {
  'PATH': program_dirs,
  'LD_LIBRARY_PATH': library_dirs,
  'GI_TYPELIB_PATH': typelib_dirs,
  'GI_GIR_PATH': typelib_dirs,
  'PYTHONPATH': python_dirs,
  'PKG_CONFIG_PATH': [meson.global_build_root() / 'meson-uninstalled'],
}

exports = []
foreach variable, dirs : build_paths
  if dirs.length() > 0
    quoted = '\'' + ':'.join(dirs).replace('\'', '\'\\\'\'') + '\''
    exports += 'export @0@=@1@"${@0@:+:$@0@}"'.format(variable, quoted)
  endif
endforeach

configure_file(input: 'run.in', output: 'run', configuration: {'EXPORTS': '\n'.join(exports)})
