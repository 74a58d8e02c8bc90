libsample = shared_library('sample', 'sample.c', dependencies: coheriq_dep)
sample_dep = declare_dependency(link_with: libsample, dependencies: [coheriq_dep, dl_dep, m_dep])

select_fixtures = [
  executable('sample-tool', 'sample-tool.c', dependencies: sample_dep, export_dynamic: true),
  executable('own-helper', 'own-helper.c', dependencies: coheriq_dep),
  executable('kernel-calls', 'kernel-calls.c', dependencies: kernels_dep),
  shared_module('actor', 'actor.c', 'script.c', dependencies: sample_dep, gnu_symbol_visibility: 'hidden'),
  shared_module('stand-in', 'stand-in.c', 'script.c', dependencies: [kernels_dep, dl_dep], gnu_symbol_visibility: 'hidden'),
  shared_module('pack', 'pack.c', dependencies: coheriq_dep),
]

foreach name : ['probe', 'auto', 'passport', 'policy', 'verdicts', 'kernels'] + ('routed' in built_engines ? ['routed'] : [])
  test(
    name,
    python,
    args: [pytest_args, files(f'test_@name@.py')],
    env: test_env,
    # The sanitizers leave out the slow suite, and no other test runs `routed`.
    suite: name == 'routed' and not is_sanitized ? ['select', 'slow'] : 'select',
    # It is the longest, so it starts first.
    priority: name == 'routed' ? 1 : 0,
    kwargs: test_options + {'depends': runtime_targets + select_fixtures},
  )
endforeach

test('compare', executable('test-compare', 'test-compare.c', dependencies: coheriq_dep), env: test_env, suite: 'select', kwargs: test_options)

test(
  'cpu-quota',
  executable('test-cpu-quota', 'test-quota.c', '../../coheriq/select/coheriq-cpus.c', include_directories: [public_include, private_include], dependencies: gio_dep),
  env: test_env,
  suite: 'select',
  kwargs: test_options,
)
