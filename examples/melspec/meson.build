decoder_deps = []
have_decoders = true
# libsndfile is itself built on FLAC, mpg123 and Ogg, so those add nothing to an installation.
foreach name, version : {
  'sndfile': '>= 1.1',
  'flac': '>= 1.3',
  'libmpg123': '>= 1.27',
  'ogg': '>= 1.3',
  'samplerate': '>= 0.1.9',
}
  decoder_deps += dependency(name, version: version, required: get_option('examples'))
  have_decoders = have_decoders and decoder_deps[-1].found()
endforeach

if have_decoders and picture_dep.found()
  # All but the command line, for other programs that show the same.
  melspec_deps = [kernels_dep, picture_dep, m_dep]
  melspec_dep = declare_dependency(
    link_with: static_library(
      'mel',
      'audio.c',
      'decode-flac.c',
      'decode-mpeg.c',
      'decode-ogg.c',
      'decode-sndfile.c',
      'input.c',
      'mel.c',
      'mixer.c',
      dependencies: [melspec_deps, decoder_deps],
    ),
    include_directories: '.',
    dependencies: melspec_deps,
  )

  runtime_targets += executable('melspec', 'main.c', dependencies: melspec_dep)
  program_dirs += meson.current_build_dir()
  built_examples += 'melspec'
endif
