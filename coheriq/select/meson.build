select_headers = files(
  'coheriq-cpus.h',
  'coheriq-declarations.h',
  'coheriq-measurement.h',
  'coheriq-passport.h',
  'coheriq-probe.h',
  'coheriq-result.h',
  'coheriq-workload.h',
)

select_sources = files(
  'coheriq-auto.c',
  'coheriq-build.c',
  'coheriq-child.c',
  'coheriq-compare.c',
  'coheriq-cpus.c',
  'coheriq-declarations.c',
  'coheriq-exam.c',
  'coheriq-fields.c',
  'coheriq-helper.c',
  'coheriq-json-syntax.c',
  'coheriq-json.c',
  'coheriq-launch.c',
  'coheriq-machine.c',
  'coheriq-measurement.c',
  'coheriq-passport.c',
  'coheriq-policy.c',
  'coheriq-probe-async.c',
  'coheriq-probe.c',
  'coheriq-ranking.c',
  'coheriq-result.c',
  'coheriq-store.c',
  'coheriq-trial.c',
  'coheriq-turn.c',
  'coheriq-verify.c',
  'coheriq-workload.c',
)

install_headers(select_headers, subdir: headers_subdir / 'select')
