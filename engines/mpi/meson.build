# Debian's mpi-c is whichever MPI the system has chosen.
mpi_dep = dependency('mpi-c', required: get_option('mpi').disabled() ? get_option('mpi') : false)
if not mpi_dep.found()
  mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'))
endif

if mpi_dep.found()
  runtime_targets += shared_module(
    # Not libmpi.so, which is MPI's own name.
    'coheriq-mpi',
    'array.c',
    'call.c',
    'combine.c',
    'dense.c',
    'elementwise.c',
    'engine.c',
    'expression.c',
    'fft.c',
    'frames.c',
    'handshake.c',
    'host.c',
    'init-thread.c',
    'job.c',
    'lifetime.c',
    'mapping.c',
    'memory.c',
    'pairs.c',
    'reduction.c',
    'rows.c',
    'signature.c',
    'stencil.c',
    'transpose.c',
    'watchdog.c',
    c_args: cc.has_function('on_exit') ? ['-DHAVE_ON_EXIT'] : [],
    dependencies: [engine_dep, mpi_dep.as_system(), threads_dep],
    kwargs: engine_module_options,
  )
  configure_file(input: 'mpi.plugin.in', output: 'mpi.plugin', kwargs: engine_plugin_options)
  built_engines += 'mpi'
endif
