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

# A hybrid has no code, so for an application's own PeasEngine its library is Coheriq's stub.
run_command('ln', '-sf', stub.full_path(), meson.current_build_dir() / 'libherald.so', check: true)

if have_introspection
  hello_gir = gnome.generate_gir(
    libhello,
    sources: ['hello.h', 'hello.c', 'hello-doc.c'],
    namespace: 'Hello',
    nsversion: '1',
    header: 'hello.h',
    includes: coheriq_gir[0],
    dependencies: coheriq_dep,
    extra_args: ['--warn-all', '--quiet'],
    fatal_warnings: true,
  )
  typelib_dirs += meson.current_build_dir()
  runtime_targets += hello_gir[1]
endif

# Makes this folder the domain's own on the build tree's search path.
run_command('ln', '-sfn', meson.current_build_dir(), build_engines_dir / 'hello', check: true)
program_dirs += meson.current_build_dir()
library_dirs += meson.current_build_dir()
built_examples += 'hello'
