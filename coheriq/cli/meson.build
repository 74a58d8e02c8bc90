# A library, so that a language binding can offer the command inside its own interpreter.
command_library = static_library(
  'coheriq-command',
  'advice.c',
  'capture.c',
  'chart.c',
  'choice.c',
  'command.c',
  'compare.c',
  'engine-list.c',
  'figures.c',
  'helper.c',
  'inspect-domain.c',
  'inspect-engine.c',
  'inspect.c',
  'layout.c',
  'list.c',
  'new-project.c',
  'new-stubs.c',
  'new-template.c',
  'new.c',
  'output.c',
  'probe-recording.c',
  'probe.c',
  'program.c',
  'progress.c',
  'record.c',
  'run.c',
  'subcommand.c',
  'table.c',
  'verify.c',
  gnome.compile_resources('new-resources', 'new.gresource.xml', source_dir: 'templates', c_name: 'coheriq_new', extra_args: '--internal'),
  include_directories: private_include,
  dependencies: [coheriq_dep, jansson_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
)
command_dep = declare_dependency(link_with: command_library, dependencies: [coheriq_dep, jansson_dep])

libdir_from_bindir = run_command(relative_path, libdir, get_option('prefix') / get_option('bindir'), check: true).stdout()
coheriq_command = executable(
  'coheriq',
  'main.c',
  dependencies: command_dep,
  install: true,
  install_rpath: '$ORIGIN' / libdir_from_bindir,
)

meson.override_find_program('coheriq', coheriq_command)
program_dirs += meson.current_build_dir()
runtime_targets += coheriq_command
