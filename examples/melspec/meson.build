sndfile_dep = dependency('sndfile', required: get_option('examples'))

if sndfile_dep.found() and picture_dep.found()
  # All but the command line, for other programs that show the same.
  melspec_deps = [kernels_dep, picture_dep, m_dep]
  melspec_dep = declare_dependency(
    link_with: static_library('mel', 'audio.c', 'mel.c', dependencies: [melspec_deps, sndfile_dep]),
    include_directories: '.',
    dependencies: melspec_deps,
  )

  runtime_targets += executable('melspec', 'main.c', dependencies: melspec_dep)
  program_dirs += meson.current_build_dir()
  built_examples += 'melspec'
endif
