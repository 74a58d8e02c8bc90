if get_option('trace').allowed()
  runtime_targets += shared_module(
    'trace',
    'trace.c',
    'trace-report.c',
    dependencies: [engine_dep, json_dep, threads_dep],
    kwargs: engine_module_options,
  )
  configure_file(input: 'trace.plugin.in', output: 'trace.plugin', kwargs: engine_plugin_options)
  built_engines += 'trace'
endif
