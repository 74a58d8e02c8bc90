libhello = shared_library('hello', 'hello.c', dependencies: coheriq_dep)
hello_dep = declare_dependency(link_with: libhello, include_directories: '.', dependencies: coheriq_dep)

runtime_targets += [
  executable('hello', 'main.c', dependencies: hello_dep),
  shared_module('loud', 'loud.c', dependencies: hello_dep),
  shared_module('polite', 'polite.c', dependencies: hello_dep),
]

foreach file : ['hello.domain', 'loud.plugin', 'polite.plugin', 'herald.plugin']
  runtime_targets += fs.copyfile(file)
endforeach

# Makes this folder the domain's own on the build tree's search path.
run_command('ln', '-sfn', meson.current_build_dir(), build_engines_dir / 'hello', check: true)
program_dirs += meson.current_build_dir()
library_dirs += meson.current_build_dir()
built_examples += 'hello'
