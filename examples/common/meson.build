# What the examples that draw have in common. They are built only if picture_dep is found.
pangocairo_dep = dependency('pangocairo', required: get_option('examples'))
picture_dep = pangocairo_dep

if pangocairo_dep.found()
  picture_dep = declare_dependency(
    link_with: static_library(
      'picture',
      'picture.c',
      'picture-colours.c',
      'picture-ticks.c',
      'save.c',
      dependencies: [gio_dep, pangocairo_dep, m_dep],
    ),
    include_directories: '.',
    dependencies: [gio_dep, pangocairo_dep, m_dep],
  )
endif
