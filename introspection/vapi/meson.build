have_vapi = (
  get_option('vapi')
    .require(have_introspection, error_message: 'it is made from introspection data, which is not built')
    .require(find_program('vapigen', required: false).found(), error_message: 'vapigen is missing')
    .allowed()
)
# Whether the examples and tests in Vala can be built.
have_vala = have_vapi and add_languages('vala', required: false, native: false)
if not have_vapi
  subdir_done()
endif

gir_dirs = [meson.project_build_root() / 'introspection']

coheriq_vapi = gnome.generate_vapi('coheriq-1', sources: coheriq_gir[0], packages: 'gio-2.0', install: true)
kernels_vapi = gnome.generate_vapi(
  'coheriq-kernels-1',
  sources: [kernels_gir[0], 'CoheriqKernels-1-custom.vala'],
  packages: ['gio-2.0', coheriq_vapi],
  gir_dirs: gir_dirs,
  metadata_dirs: meson.current_source_dir(),
  install: true,
)
