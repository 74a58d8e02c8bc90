runtime_targets += [
  shared_module('whisper', 'whisper.vala', dependencies: hello_vala_deps),
  fs.copyfile('whisper.plugin'),
]
