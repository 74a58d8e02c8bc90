# Coheriq can use this folder as it is. An application's own PeasEngine also needs a library for each
# plugin, so the build tree has a copy with links to Coheriq's stub.
foreach domain, modules : {
  'hello': ['hello_effusive', 'hello_excited', 'hello_fanfare', 'hello_fond'],
  'smooth': ['smooth_kernels'],
}
  run_command('cp', '-rsf', meson.current_source_dir() / domain, meson.current_build_dir(), check: true)
  foreach module : modules
    run_command('ln', '-sf', stub.full_path(), meson.current_build_dir() / domain / f'lib@module@.so', check: true)
  endforeach
endforeach
