select_headers = files('coheriq-declarations.h', 'coheriq-workload.h')

select_sources = files(
  'coheriq-auto.c',
  'coheriq-declarations.c',
  'coheriq-fields.c',
  'coheriq-workload.c',
)

install_headers(select_headers, subdir: headers_subdir / 'select')
