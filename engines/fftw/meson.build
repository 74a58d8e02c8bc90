fftw_option = get_option('fftw').require('simd' in built_engines, error_message: 'its base is the simd engine')
fftw_deps = []
fftw_headers = []
fftw_archives = []

foreach name : ['fftw3f', 'fftw3']
  # 3.3.9 is the first that can run on another library's threads.
  library = dependency(name, version: '>= 3.3.9', required: fftw_option)
  if not library.found()
    subdir_done()
  endif

  folder = library.get_variable(pkgconfig: 'libdir', default_value: libdir)
  threaded = cc.find_library(name + '_threads', dirs: folder, required: fftw_option)
  if not threaded.found()
    subdir_done()
  endif

  fftw_deps += [threaded, library]
  fftw_headers += library.partial_dependency(compile_args: true)
  fftw_archives += [folder / 'lib@0@_threads.a'.format(name), folder / 'lib@0@.a'.format(name)]
endforeach

# docs/cpu.md says why a private copy is better, where there is one that a plugin can link.
fftw_is_private = get_option('private_libraries') and cc.links(
  'int fftw_init_threads (void), fftwf_init_threads (void); int (*functions[]) (void) = { fftw_init_threads, fftwf_init_threads };',
  args: ['-shared', '-fPIC', '-Wl,-z,defs,-z,text,--exclude-libs,ALL', fftw_archives, '-lm', '-pthread'],
  name: 'a private FFTW',
)

fftw_sources = files('engine.c', 'memory.c', 'rows.c', 'wisdom.c')
fftw_part_options = {'dependencies': [engine_dep, fftw_headers, threads_dep], 'gnu_symbol_visibility': 'hidden', 'pic': true}
fftw_kernels = []
foreach precision : [32, 64]
  fftw_kernels += static_library(
    'fftw-kernels-@0@'.format(precision),
    'bank.c',
    'lane-plan.c',
    'lines.c',
    'long.c',
    'plan.c',
    'short-time.c',
    'single.c',
    'transform.c',
    c_args: ['-DPRECISION=@0@'.format(precision), simd_args],
    kwargs: fftw_part_options,
  )

  foreach name, set : simd_sets
    fftw_kernels += static_library(
      'fftw-lanes-@0@-@1@'.format(name, precision),
      'vector/loops.c',
      c_args: [
        set[1],
        cc.get_supported_arguments('-fno-fast-math', '-ffp-contract=fast'),
        '-DSIMD_WIDTH=@0@'.format(set[0]),
        '-DSIMD_PRECISION=@0@'.format(precision),
        '-DPRECISION=@0@'.format(precision),
        '-DTABLE=lane_loops_@0@_@1@'.format(name, precision),
      ],
      kwargs: fftw_part_options,
    )
  endforeach
endforeach

runtime_targets += shared_module(
  'coheriq-fftw',
  fftw_sources,
  link_whole: fftw_kernels,
  link_args: fftw_is_private ? ['-Wl,--exclude-libs,ALL', fftw_archives] : [],
  dependencies: [engine_dep, address_space_dep, threads_dep, fftw_is_private ? [] : fftw_deps],
  kwargs: engine_module_options,
)
configure_file(input: 'fftw.plugin.in', output: 'fftw.plugin', kwargs: engine_plugin_options)
built_engines += 'fftw'
