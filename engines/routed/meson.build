if get_option('routed').allowed()
  runtime_targets += shared_module(
    'routed',
    'routed.c',
    'routes.c',
    dependencies: engine_dep,
    kwargs: engine_module_options,
  )
  configure_file(input: 'routed.plugin.in', output: 'routed.plugin', kwargs: engine_plugin_options)
  built_engines += 'routed'
endif
