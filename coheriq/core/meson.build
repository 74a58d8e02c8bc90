version_parts = meson.project_version().split('.')
version_header = configure_file(
  input: 'coheriq-version.h.in',
  output: 'coheriq-version.h',
  configuration: {'MAJOR': version_parts[0], 'MINOR': version_parts[1], 'MICRO': version_parts[2]},
)

core_headers = [version_header] + files(
  'coheriq-activation.h',
  'coheriq-circuit.h',
  'coheriq-discovery.h',
  'coheriq-domain-builder.h',
  'coheriq-domain-macros.h',
  'coheriq-domain.h',
  'coheriq-engine-builder.h',
  'coheriq-engine-info.h',
  'coheriq-engine-macros.h',
  'coheriq-engine.h',
  'coheriq-error.h',
  'coheriq-plugin.h',
  'coheriq-preprocessor.h',
  'coheriq-source.h',
)

core_sources = files(
  'coheriq-activation.c',
  'coheriq-c3.c',
  'coheriq-catalog.c',
  'coheriq-circuit.c',
  'coheriq-description.c',
  'coheriq-discovery.c',
  'coheriq-domain-builder.c',
  'coheriq-domain.c',
  'coheriq-engine-builder.c',
  'coheriq-engine-info.c',
  'coheriq-engine.c',
  'coheriq-error.c',
  'coheriq-key-file.c',
  'coheriq-lineage.c',
  'coheriq-loader.c',
  'coheriq-lock.c',
  'coheriq-module.c',
  'coheriq-names.c',
  'coheriq-paths.c',
  'coheriq-peas.c',
  'coheriq-plugin-file.c',
  'coheriq-plugin.c',
  'coheriq-registry.c',
  'coheriq-request.c',
  'coheriq-search-path.c',
  'coheriq-source-python.c',
  'coheriq-source.c',
  'coheriq-types.c',
  'coheriq-versions.c',
)

install_headers(core_headers, subdir: headers_subdir / 'core')
