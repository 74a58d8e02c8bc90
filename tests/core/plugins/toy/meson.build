stalled_plugin = [
  shared_module('stalled', 'stalled.c', dependencies: toy_dep),
  fs.copyfile('stalled.plugin'),
]
