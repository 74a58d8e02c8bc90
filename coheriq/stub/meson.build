# The loader takes $ORIGIN from the link, which for a bundled engine lies in the domain's folder.
stub = shared_module(
  'coheriq-stub',
  'stub.c',
  dependencies: coheriq_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'coheriq-1',
  install_rpath: '$ORIGIN/../../..',
  build_rpath: meson.current_build_dir() / '..',
)
run_command('ln', '-sf', stub.full_path(), build_engines_dir / '..', check: true)
runtime_targets += stub
