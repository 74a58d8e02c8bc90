libtoy = shared_library('toy', 'toy.c', dependencies: [coheriq_dep, threads_dep])
toy_dep = declare_dependency(link_with: libtoy, include_directories: '.', dependencies: coheriq_dep)
toy_targets = [fs.copyfile('toy.domain'), fs.copyfile('diamond.plugin')]

foreach name, source : {'base': 'base.c', 'left': 'side.c', 'right': 'side.c', 'fickle': 'fickle.c'}
  toy_targets += shared_module(name, source, c_args: f'-DNAME="@name@"', dependencies: toy_dep)
  configure_file(
    input: 'engine.plugin.in',
    output: name + '.plugin',
    configuration: {'NAME': name, 'BASES': source == 'side.c' ? 'base' : ''},
  )
endforeach

# Tests write its plugin file, as they do the other broken ones.
toy_targets += shared_module('unlinked', 'unlinked.c', dependencies: toy_dep)
