# Without the option the targets are still there, for `./dev docs`, but are not built or installed.
wants_reference = get_option('documentation')
assert(have_introspection or not wants_reference, 'The documentation is made from introspection data')

gi_docgen = find_program('gi-docgen', required: wants_reference)
if not have_introspection or not gi_docgen.found()
  subdir_done()
endif

references = []
foreach name, arguments : {'coheriq-1': [coheriq_gir[0], '--guides'], 'coheriq-kernels-1': [kernels_gir[0]]}
  references += custom_target(
    name + '-reference',
    output: name,
    command: [python, files('reference/generate.py'), gi_docgen, meson.project_version(), arguments[0], '@OUTPUT@', arguments.get(1, [])],
    build_always_stale: true,
    build_by_default: wants_reference,
    install: wants_reference,
    install_dir: get_option('datadir') / 'doc',
  )
endforeach

alias_target('reference', references)
