runtime_targets += [
  shared_module('whisper', 'whisper.vala', kwargs: hello_vala_options),
  fs.copyfile('whisper.plugin'),
]
