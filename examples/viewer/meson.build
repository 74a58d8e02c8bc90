adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('examples'))

if adwaita_dep.found() and 'melspec' in built_examples
  viewer_duration_dep = declare_dependency(sources: files('viewer-duration.c'), include_directories: '.', dependencies: gio_dep)

  runtime_targets += gnome.compile_schemas(build_by_default: true, depend_files: 'org.coheriq.Viewer.gschema.xml')
  runtime_targets += executable(
    'coheriq-viewer',
    'main.c',
    'viewer-chooser.c',
    'viewer-load.c',
    'viewer-passport.c',
    'viewer-window.c',
    gnome.compile_resources('viewer-resources', 'viewer.gresource.xml'),
    c_args: ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8'],
    dependencies: [adwaita_dep, melspec_dep, viewer_duration_dep],
  )
  program_dirs += meson.current_build_dir()
  built_examples += 'viewer'
endif
