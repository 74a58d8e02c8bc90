if not have_vala
  subdir_done()
endif

hello_vapi = gnome.generate_vapi('hello', sources: hello_gir[0], packages: ['gio-2.0', coheriq_vapi], gir_dirs: gir_dirs)
hello_vala_deps = [hello_dep, hello_vapi, coheriq_vapi, gio_dep]

runtime_targets += executable('hello-vala', 'main.vala', dependencies: hello_vala_deps)

# With this folder in COHERIQ_PLUGIN_PATH, that one is the domain's.
subdir('hello')

program_dirs += meson.current_build_dir()
built_examples += 'vala'
