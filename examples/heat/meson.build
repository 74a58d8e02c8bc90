if picture_dep.found()
  runtime_targets += executable('heat', 'main.c', 'plate.c', dependencies: [kernels_dep, picture_dep, m_dep])
  program_dirs += meson.current_build_dir()
  built_examples += 'heat'
endif
