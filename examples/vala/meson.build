if not have_vala
  subdir_done()
endif

hello_vapi = gnome.generate_vapi('hello', sources: hello_gir[0], packages: ['gio-2.0', coheriq_vapi], gir_dirs: gir_dirs)
# Nothing can be done about the warnings in the C that valac writes.
hello_vala_options = {'c_args': '-w', 'dependencies': [hello_dep, hello_vapi, coheriq_vapi, gio_dep]}

runtime_targets += executable('hello-vala', 'main.vala', kwargs: hello_vala_options)

# With this folder in COHERIQ_PLUGIN_PATH, that one is the domain's.
subdir('hello')

program_dirs += meson.current_build_dir()
built_examples += 'vala'
